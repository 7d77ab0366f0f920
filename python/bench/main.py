"""Times the package against PyTorch on a GPU, checks every answer, and prints a Markdown table.

Usage: python3 python/bench/main.py
"""

import statistics
import time
from collections.abc import Callable
from typing import Any

import torch

import cprim
import cprim.torch

Call = Callable[[], Any]

VOCABULARY = 32_000
RUNS = 15


def host_us(call: Call) -> float:
    """The host's time for a call, from bursts that do not fill the GPU's queue."""
    times = []
    for _ in range(200):
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(64):
            call()
        times.append((time.perf_counter() - start) / 64)
    return statistics.median(times) * 1e6


def whole_us(call: Call) -> float:
    """From the call to the end of its work, on an idle GPU with a cold cache."""
    other = torch.zeros(256 << 20, dtype=torch.uint8, device="cuda")
    times = []
    for _ in range(RUNS):
        other.max()
        torch.cuda.synchronize()
        start = time.perf_counter()
        call()
        torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1e6


def random_tokens(*shape: int) -> torch.Tensor:
    return torch.randint(VOCABULARY, shape, dtype=torch.int32, device="cuda")


def compare(case: str, ours: Call, theirs: Call, target: float) -> None:
    torch.testing.assert_close(ours(), theirs(), rtol=0, atol=0)
    our_us, their_us = whole_us(ours), whole_us(theirs)
    speed = their_us / our_us
    verdict = "met" if speed >= target else "missed"
    print(f"| {case} | {our_us:,.1f} | {their_us:,.0f} | {speed:.2f} | {target}: {verdict} |")


def time_small_find() -> None:
    data = random_tokens(4096)
    key = data[4000:4008].clone()
    listed = key.tolist()
    for case, call, target in [
        ("`find`", lambda: cprim.find(data, key), 15),
        ("`find` with a list for its key", lambda: cprim.find(data, listed), None),
        ("`torch.ops.cprim.find`", lambda: torch.ops.cprim.find(data, key), None),
    ]:
        torch.testing.assert_close(int(call()), 4000, rtol=0, atol=0)
        us = host_us(call)
        verdict = f"{target} µs: {'met' if us <= target else 'missed'}" if target else "None"
        print(f"| The host's time for {case}, 4,096 tokens | {us:.1f} | | | {verdict} |")


def time_large_search() -> None:
    data = random_tokens(1 << 28)
    key = data[-8:].clone()

    def matches() -> torch.Tensor:
        return (data.unfold(0, 8, 1) == key).all(1)

    def first() -> torch.Tensor:
        found, position = matches().max(0)
        return torch.where(found, position, -1)

    compare("`find` of 8 tokens in 2^28", lambda: cprim.find(data, key), first, 10)
    compare("`count` of the same", lambda: cprim.count(data, key), lambda: matches().sum(), 10)


def time_searchsorted() -> None:
    for dtype in (torch.int32, torch.int64):
        items, values = torch.randint(2**31 - 1, (2, 1 << 24), dtype=dtype, device="cuda")
        items = items.sort().values
        compare(
            f"`searchsorted` of 2^24 random {str(dtype).removeprefix('torch.')} in 2^24",
            lambda items=items, values=values: cprim.searchsorted(items, values),
            lambda items=items, values=values: torch.searchsorted(items, values),
            2,
        )


def time_sorts() -> None:
    keys = torch.randint(-(2**63), 2**63 - 1, (10**8,), device="cuda")
    compare(
        "`sort` of 10^8 random int64", lambda: cprim.sort(keys), lambda: keys.sort().values, 1.7
    )
    compare(
        "`argsort` of the same",
        lambda: cprim.argsort(keys),
        lambda: keys.sort(stable=True).indices,
        1.7,
    )
    for spread, items in [("all distinct", keys), ("with 10^6 values", keys[keys % 10**6])]:
        compare(
            f"`unique_counts` of 10^8 int64, {spread}",
            lambda items=items: tuple(cprim.unique_counts(items)),
            lambda items=items: torch.unique(items, return_counts=True),
            1.5,
        )


def time_top_k() -> None:
    for k, shape, words in [(50, (256, 128_000), "256 rows of 128,000"), (100, (10**8,), "10^8")]:
        scores = torch.randn(shape, device="cuda")
        top = cprim.top_k(scores, k)
        # PyTorch may give any of equal items, so their positions are checked apart.
        torch.testing.assert_close(scores.gather(-1, top.positions), top.items, rtol=0, atol=0)
        compare(
            f"`top_k` of {k} in {words} floats",
            lambda scores=scores, k=k: cprim.top_k(scores, k).items,
            lambda scores=scores, k=k: scores.topk(k).values,
            2,
        )


def eager_suffix(tokens: torch.Tensor, lengths: torch.Tensor) -> tuple[torch.Tensor, ...]:
    """longest_suffix with its defaults, for rows of at least 5 tokens."""
    width = tokens.shape[1]
    places = torch.arange(width, device=tokens.device)
    ends = lengths[:, None]
    positions = torch.full_like(lengths, -1)
    found = torch.zeros_like(lengths)
    for n in range(2, 6):
        suffix = tokens.gather(1, ends - n + places[:n])
        matches = (tokens.unfold(1, n, 1) == suffix[:, None]).all(2)
        hit, first = (matches & (places[: width - n + 1] < ends - n)).max(1)
        positions = torch.where(hit, first, positions)
        found = torch.where(hit, n, found)
    following = (positions + found)[:, None] + places[:4]
    drafts = tokens.gather(1, following.clamp(0, width - 1))
    return positions, found, torch.where((following < ends) & (found[:, None] > 0), drafts, -1)


def time_longest_suffix() -> None:
    tokens = random_tokens(128, 32_768)
    lengths = torch.full((128,), 32_768, device="cuda")
    for row in range(128):
        if repeated := row % 7:
            tokens[row, -repeated:] = tokens[row, 250 * row :][:repeated]
    compare(
        "`longest_suffix`, 128 rows of 32,768, 2 to 5 tokens",
        lambda: tuple(cprim.longest_suffix(tokens, lengths)),
        lambda: eager_suffix(tokens, lengths),
        10,
    )


def main() -> None:
    torch.manual_seed(1)
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}\n")
    print("| Case | cprim, µs | PyTorch, µs | Times as fast | Target |")
    print("| --- | --- | --- | --- | --- |")
    time_small_find()
    time_large_search()
    time_searchsorted()
    time_longest_suffix()
    time_sorts()
    time_top_k()


if __name__ == "__main__":
    main()
