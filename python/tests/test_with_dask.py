"""Dask arrays, in this process and on a cluster of two worker processes, and the example."""

import csv
import doctest
import os
import runpy
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import dask
import dask.array as da
import numpy as np
import pytest
from distributed import Client, LocalCluster

import cprim
from chunkings import random_calls, random_chunking
from libraries import Library
from oracles import starts

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/decontaminate.py"


def in_chunks(items: np.ndarray, cuts: Any) -> da.Array:
    return da.from_array(items, chunks=(tuple(np.diff([0, *cuts, items.size]).tolist()),))


def check_calls(calls: list[Callable[[Any], Any]], data: da.Array, items: np.ndarray) -> None:
    lazy = [call(data) for call in calls]
    for call, declared, found in zip(calls, lazy, dask.compute(*lazy), strict=True):
        expected = call(items)
        np.testing.assert_array_equal(np.array(found), np.array(expected), repr(call), strict=True)
        for column in declared if isinstance(declared, tuple) else [declared]:
            assert (type(column), column.dtype) == (da.Array, np.int64)


@pytest.fixture
def in_this_process() -> Iterator[None]:
    with dask.config.set(scheduler="synchronous"):
        yield


@pytest.mark.usefixtures("in_this_process")
def test_random_chunkings(library: Library, rng: np.random.Generator) -> None:
    for _ in range(6):
        items, cuts = random_chunking(rng)
        data = in_chunks(items, cuts)
        data = data.map_blocks(lambda chunk: library.array(chunk), meta=items[:0])
        check_calls(random_calls(rng), data, items)


@pytest.mark.usefixtures("in_this_process")
def test_a_key_that_overlaps_itself_in_many_chunks() -> None:
    text = b"a" * 301 + b"ba" * 60 + b"aabaa" * 30 + b"aaba" * 30
    data = da.from_array(np.frombuffer(text, np.uint8), chunks=37)
    for key in (b"aa", b"a" * 9, b"a" * 50, b"abababa", b"aabaaabaa"):
        assert cprim.count(data, key).compute() == text.count(key)
    assert cprim.Keys([]).count(data).compute().tolist() == []
    assert cprim.Keys([]).find_all(data).which.compute().tolist() == []
    assert cprim.Motifs([]).find_all(data).mismatches.compute().tolist() == []


@pytest.mark.usefixtures("in_this_process")
def test_nothing_is_read_until_computed_and_then_once() -> None:
    def load(chunk: np.ndarray) -> np.ndarray:
        loaded.append(chunk[0])
        return chunk

    loaded: list[float] = []
    data = da.arange(9, chunks=3, dtype="f4").map_blocks(load, meta=np.empty(0, "f4"))
    position = cprim.find(data, [2, 3])
    assert loaded == []
    assert position.compute() == 2
    assert sorted(loaded) == [0, 3, 6]
    loaded.clear()
    (found,) = dask.compute(cprim.Keys([[7], [2, 3]]).find_all(data.astype("i4")))
    assert (found.positions.tolist(), found.which.tolist()) == ([2, 7], [1, 0])
    assert sorted(loaded) == [0, 3, 6]


@pytest.mark.usefixtures("in_this_process")
def test_a_chunk_that_is_not_aligned() -> None:
    data = da.zeros(8, chunks=4, dtype="i4")
    shifted = data.map_blocks(lambda _: np.frombuffer(bytes(17), "i4", offset=1))
    assert cprim.count(shifted, [0, 0, 0]).compute() == 2


@pytest.mark.usefixtures("in_this_process")
def test_refused() -> None:
    data, keys, motif = da.arange(9, chunks=4, dtype="u1"), cprim.Keys(["a"]), cprim.Motif("a")
    shrunk = data.map_blocks(lambda chunk: chunk[1:])
    for call, sentence in [
        (lambda: keys.count(data, overlapping=False), "Keys.count with overlapping=False"),
        (lambda: keys.find_all(data, overlapping=False), "Keys.find_all with overlapping=False"),
        (lambda: motif.count(data, overlapping=False), "Motif.count with overlapping=False"),
        (lambda: motif.find_all(data, False), "Motif.find_all with overlapping=False"),
        (lambda: cprim.Motifs(["a"]).count(data, False), "Motifs.count with overlapping=False"),
        (lambda: cprim.find(data[data > 2], 1), "compute_chunk_sizes"),
        (lambda: cprim.find(data[None], 1), "data has 2 dimensions"),
        (lambda: cprim.find(data, 300), "300, which uint8"),
        (lambda: cprim.find(data.astype("c8"), 1), "complex64"),
        (lambda: cprim.find_all(data, []), "key is empty"),
        (lambda: cprim.count(data.astype("i4"), 1, ignore_case=True), "needs uint8"),
        (lambda: cprim.sort(data), "take a Dask array"),
        (lambda: cprim.count(shrunk, 1).compute(), "as declared"),
        (lambda: cprim.count(data, 1, device=999).compute(), "device is 999"),
    ]:
        with pytest.raises((TypeError, ValueError), match=sentence):
            call()


@pytest.mark.usefixtures("in_this_process")
def test_the_manual_is_right(tmp_path: Path) -> None:
    page = doctest.DocTestParser().get_doctest((ROOT / "docs/dask.md").read_text(), {}, "", "", 0)
    failed, tried = doctest.DocTestRunner().run(page, clear_globs=False)
    assert (failed, tried > 0) == (0, True)
    np.save(tmp_path / "shard.npy", [1, 2, 1])
    assert page.globs["count_shards"](cprim.Keys([[1]]), [tmp_path / "shard.npy"] * 2) == [4]


# ---- On a cluster


@pytest.fixture(scope="module")
def client() -> Iterator[Client]:
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=2, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.mark.usefixtures("client")
def test_random_chunkings_on_a_cluster(rng: np.random.Generator) -> None:
    for _ in range(3):
        items, cuts = random_chunking(rng)
        check_calls(random_calls(rng), in_chunks(items, cuts), items)


def test_a_set_goes_to_each_worker_once_and_is_built_once(client: Client) -> None:
    def watch(dask_worker: Any) -> None:
        events = dask_worker.cprim_events = []

        def note(name: str) -> None:
            method = getattr(cprim.Keys, name)
            setattr(cprim.Keys, name, lambda *given: events.append(name) or method(*given))

        note("__setstate__")
        note("_build_table")

    client.amm.stop()  # or Dask may drop the copy of a worker that is idle
    client.run(watch)
    keys = cprim.Keys([[1, 2], [7]])
    for length in (400, 800):
        data = da.arange(length, chunks=19) % 10
        assert keys.count(data).compute().tolist() == [length // 10] * 2
    events = client.run(lambda dask_worker: dask_worker.cprim_events)
    assert list(events.values()) == [["__setstate__", "_build_table"]] * 2


def test_a_worker_is_killed_in_the_middle(
    client: Client, rng: np.random.Generator, tmp_path: Path
) -> None:
    def kill_own_worker_once(chunk: np.ndarray, block_id: tuple[int]) -> np.ndarray:
        if block_id == (7,) and not (tmp_path / "killed").exists():
            (tmp_path / "killed").write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return chunk

    before = set(client.run(os.getpid).values())
    items = rng.choice(np.frombuffer(b"abA", np.uint8), 600)
    data = da.from_array(items, chunks=50).map_blocks(kill_own_worker_once, meta=items[:0])
    check_calls(random_calls(rng), data, items)
    assert int((tmp_path / "killed").read_text()) in before


# ---- The example

END = 0


def make_corpus(rng: np.random.Generator, folder: Path) -> tuple[list[list[str]], list[int]]:
    """Writes shards and n-grams. Returns the rows of documents.csv, and the totals."""
    tokens = rng.integers(6, size=400, dtype=np.uint16)
    tokens[95:105] = 1  # across the end of a shard, an empty one and a short one
    ngrams = np.array([[1, 1, 1], [1, 1, 1], *rng.integers(1, 6, (9, 3))])
    cuts = [0, 99, 99, 100, 250]
    (folder / "shards").mkdir()
    for number, shard in enumerate(np.split(tokens, cuts[1:])):
        np.save(folder / f"shards/{number}.npy", shard)
    np.save(folder / "ngrams.npy", ngrams)
    found = [starts(tokens.tolist(), ngram) for ngram in ngrams.tolist()]
    by_document: dict[int, list[int]] = {}
    for position in sorted(position for positions in found for position in positions):
        by_document.setdefault(tokens[:position].tolist().count(END), []).append(position)
    rows = [["document", "matches", "shard", "offset"]]
    for document, positions in by_document.items():
        shard = np.searchsorted(cuts, positions[0], "right") - 1
        row = document, len(positions), f"{shard}.npy", positions[0] - cuts[shard]
        rows.append(list(map(str, row)))
    return rows, list(map(len, found))


def arguments_in(folder: Path) -> list[str]:
    return [str(folder / "shards"), str(folder / "ngrams.npy"), str(END), str(folder / "out")]


def read_output(folder: Path) -> tuple[list[list[str]], list[int]]:
    rows = list(csv.reader((folder / "out/documents.csv").read_text().splitlines()))
    return rows, np.load(folder / "out/totals.npy").tolist()


def test_the_example_starts_its_own_cluster(rng: np.random.Generator, tmp_path: Path) -> None:
    expected = make_corpus(rng, tmp_path)
    command = [sys.executable, EXAMPLE, *arguments_in(tmp_path)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    assert "5 of 5 shards" in done.stderr
    assert read_output(tmp_path) == expected


def test_the_example_on_a_given_cluster(
    client: Client, rng: np.random.Generator, tmp_path: Path
) -> None:
    expected = make_corpus(rng, tmp_path)
    main = runpy.run_path(str(EXAMPLE))["main"]
    arguments = [*arguments_in(tmp_path), "--scheduler", client.scheduler.address]
    main(arguments)
    assert read_output(tmp_path) == expected
    with pytest.raises(SystemExit, match="out exists"):
        main(arguments)


@pytest.mark.parametrize("is_seen_at_the_start", [True, False])
@pytest.mark.parametrize(
    ("damage", "sentence"),
    [
        (lambda path: os.truncate(path, path.stat().st_size - 1), "3.npy is cut short"),
        (lambda path: os.truncate(path, 0), "3.npy is cut short"),
        (lambda path: (path.unlink(), path.symlink_to("gone")), "3.npy: No such file"),
        (lambda path: np.save(path, np.ones(3, "i8")), "3.npy has (int64|changed)"),
    ],
    ids=["cut short", "empty", "missing", "another"],
)
def test_a_bad_shard_fails_the_job_by_its_name(
    client: Client,
    rng: np.random.Generator,
    tmp_path: Path,
    damage: Callable[[Path], object],
    sentence: str,
    is_seen_at_the_start: bool,
) -> None:
    make_corpus(rng, tmp_path)
    main = runpy.run_path(str(EXAMPLE))["main"]
    listed = main.__globals__["list_shards"](tmp_path / "shards")
    if not is_seen_at_the_start:
        main.__globals__["list_shards"] = lambda _: listed
    damage(tmp_path / "shards/3.npy")
    with pytest.raises(SystemExit, match=sentence):
        main([*arguments_in(tmp_path), "--scheduler", client.scheduler.address])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["ngrams.npy", "shards"]
