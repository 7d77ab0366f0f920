"""Times the calls on data in host memory, checks every answer, and prints a Markdown table.

Usage: python3 python/bench/host_data.py
"""

import pickle
import tracemalloc
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.testing import assert_array_equal

import cprim
from measure import print_header, print_row, seconds

VOCABULARY = 128_000
rng = np.random.default_rng(1)


def build(ngrams: np.ndarray) -> cprim.Keys:
    """With the first search, which builds the tables."""
    keys = cprim.Keys(ngrams)
    assert_array_equal(keys.find_all(ngrams[7]).which, [7])
    return keys


def time_keys(ngrams: np.ndarray) -> None:
    case = "`Keys` of 5 million 13-grams of int32"
    keys = build(ngrams)
    building = seconds(partial(build, ngrams), 3)
    print_row(f"{case}: built, with its tables", f"{building:.2f} s", "", "0.5 s", building <= 0.5)
    pickling = seconds(partial(pickle.dumps, keys), 3)
    print_row("The same: pickled", f"{pickling:.2f} s", "", "0.3 s", pickling <= 0.3)
    tracemalloc.start()
    build(ngrams)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    print_row(
        "The same: host memory at the build's peak",
        f"{peak / 1e6:.0f} MB",
        f"The keys: {ngrams.nbytes / 1e6:.0f} MB",
        "2 ×",
        peak <= 2 * ngrams.nbytes,
    )


def time_find_rows(ngrams: np.ndarray) -> None:
    tokens = torch.randint(VOCABULARY, (1 << 30,), dtype=torch.int32, device="cuda").cpu().numpy()
    offsets = np.cumsum([0, *rng.integers(20, 2000, tokens.size // 1000)])
    offsets = np.append(offsets[offsets < tokens.size - 20], tokens.size)
    expected = np.full(offsets.size - 1, -1)
    expected[::100] = rng.integers(len(ngrams), size=expected[::100].size)
    tokens[offsets[:-1:100, None] + np.arange(13)] = ngrams[expected[::100]]
    keys, rows = build(ngrams), cprim.Rows(tokens, offsets)

    torch.cuda.empty_cache()
    taken = torch.empty(torch.cuda.mem_get_info()[0] - (2 << 30), dtype=torch.uint8, device="cuda")
    assert_array_equal(keys.find_rows(rows).which, expected)
    assert_array_equal(keys.count(tokens), np.bincount(expected[::100], minlength=len(ngrams)))
    ours, counting = (
        seconds(call, 5) for call in (lambda: keys.find_rows(rows), lambda: keys.count(tokens))
    )
    del taken
    torch.cuda.empty_cache()
    print_row(
        "Its `find_rows` on 4 GiB, with 2 GiB of the GPU free",
        f"{ours * 1e3:.0f} ms",
        f"`count`: {counting * 1e3:.0f} ms",
        "1.5 ×",
        ours <= 1.5 * counting,
    )


def compare_searchsorted(items: np.ndarray, values: Any) -> tuple[float, float]:
    """Our time and NumPy's, in µs."""
    calls = [partial(search, items, values) for search in (cprim.searchsorted, np.searchsorted)]
    assert_array_equal(*(call() for call in calls))
    runs = 3 if max(items.size, np.size(values)) > 100_000 else 31
    ours, theirs = (seconds(call, runs) * 1e6 for call in calls)
    return ours, theirs


def time_searchsorted() -> None:
    def report(case: str, ours: float, theirs: float) -> None:
        beside = f"NumPy: {theirs:,.0f} µs"
        print_row(case, f"{ours:,.0f} µs", beside, "2 × + 50 µs", ours <= 2 * theirs + 50)

    data = np.arange(0, 3 << 27, 3)
    values = rng.integers(data[-1], size=1000)
    report("`searchsorted` of 1,000 values in 2^27 int64", *compare_searchsorted(data, values))
    times = {}
    for length in (16, 1 << 10, 1 << 16, 1 << 21):
        items, scale = data[:length], 2**60 // length
        for count in (1, 1000, 1 << 18, 1 << 20):
            values = rng.integers(items[-1], size=count)
            for kind, case in {
                "random int64": (items, values),
                "ascending int64": (items, np.sort(values)),
                "listed integers": (items, values.tolist()),
                "int64 in int32": (items.astype(np.int32), values),
                "int64 in uint64": (items.astype(np.uint64), values),
                "floats in int64": (items, values + 0.5),
                "floats in int64 past 2^53": (items * scale, values * float(scale)),
                "float64 in float32": (items.astype(np.float32), values + 0.5),
            }.items():
                times[f"{count:,} {kind}, {length:,} items"] = compare_searchsorted(*case)
    worst = max(times, key=lambda case: times[case][0] / (2 * times[case][1] + 50))
    report(f"The worst of {len(times)} sizes and types: {worst}", *times[worst])


def main() -> None:
    torch.manual_seed(1)
    print_header()
    ngrams = rng.integers(VOCABULARY, size=(5_000_000, 13), dtype=np.int32)
    time_keys(ngrams)
    time_find_rows(ngrams)
    time_searchsorted()


if __name__ == "__main__":
    main()
