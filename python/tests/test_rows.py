"""find_rows and longest_suffix, against plain loops."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pytest

import cprim
import oracles
from libraries import Library

PICKS = [np.s_[:], np.s_[::2], np.s_[:, 5:], np.s_[:, :4], np.s_[:, ::2], np.s_[:1], np.s_[:, :1]]
EMPTY = [np.s_[:0], np.s_[:, :0]]
REVERSED = [np.s_[::-1], np.s_[:, ::-1]]


def layouts(library: Library, items: np.ndarray) -> list[tuple[list[list[int]], object]]:
    matrix = library.array(items)
    picks = PICKS + EMPTY + (REVERSED if library.reverses else [])
    return [(items[pick].tolist(), matrix[pick]) for pick in picks] + [(items.T.tolist(), matrix.T)]


def test_find_rows(library: Library, rng: np.random.Generator) -> None:
    for rows, matrix in layouts(library, rng.integers(0, 3, (21, 30), dtype=np.int16)):
        for key in ([], [1], [2, 0, 1]):
            expected = [oracles.first(row, key) for row in rows]
            assert library.read(cprim.find_rows(matrix, key)) == expected


def test_a_match_does_not_cross_rows(library: Library) -> None:
    matrix = library.array(np.array([[0, 1], [2, 0], [1, 2]]))
    assert library.read(cprim.find_rows(matrix, matrix[2])) == [-1, -1, 0]


@pytest.mark.parametrize("latest", [False, True])
def test_longest_suffix(library: Library, rng: np.random.Generator, latest: bool) -> None:
    for rows, matrix in layouts(library, rng.integers(0, 3, (9, 40), dtype=np.int32)):
        lengths = rng.integers(-9, 45, len(rows))
        expected = [
            oracles.longest_suffix(row[: max(length, 0)], 2, 5, 4, latest)
            for row, length in zip(rows, lengths, strict=True)
        ]
        for given in (
            lengths.tolist(),
            library.array(lengths),
            library.array(lengths.astype("i4")),
            library.array(lengths.astype("i1")),
        ):
            found = cprim.longest_suffix(matrix, given, latest=latest)
            assert list(zip(*map(library.read, found), strict=True)) == expected
            assert found.drafts.dtype == matrix.dtype
            assert tuple(found.drafts.shape) == (len(rows), 4)


@pytest.mark.parametrize(("draft", "drafts"), [(0, []), (7, [9, 1, 2, 7, 1, 2, -1])])
def test_whole_rows(library: Library, draft: int, drafts: list[int]) -> None:
    tokens = library.array(np.array([[1, 2, 9, 1, 2, 7, 1, 2]]))
    found = cprim.longest_suffix(tokens, shortest=1, longest=3, draft=draft)
    assert library.read(found.positions) == [0]
    assert library.read(found.lengths) == [2]
    assert library.read(found.drafts) == [drafts]


def test_huge_lengths_are_clamped(library: Library) -> None:
    tokens = library.array(np.array([[1, 2, 9, 1, 2]] * 4))
    huge = [2**63, 2**64 - 1, 2**63 - 1, 4]
    for lengths in (library.array(np.array(huge, np.uint64)), huge, [2**70, 2**63, 5, -(2**70)]):
        assert library.read(cprim.longest_suffix(tokens, lengths).lengths) == [2, 2, 2, 0]


def test_ignore_case(library: Library) -> None:
    rows = cprim.Rows(library.bytes(b"xAbaBa"), [0, 3, 5, 6])
    assert library.read(cprim.find_rows(rows, "ab", ignore_case=True)) == [1, 0, -1]
    assert library.read(cprim.find_rows(rows, "ab")) == [-1, -1, -1]


def check_every_call(library: Library, rows: object, listed: list[list[int]]) -> None:
    assert library.read(cprim.find_rows(rows, [2, 0])) == [oracles.first(r, [2, 0]) for r in listed]
    assert library.read(cprim.reduce_rows(rows, "add")) == list(map(sum, listed))
    keys = [b"\1\2\0", b"\1\2", b"\0\0\0\0"]
    matches = [oracles.key_matches(bytes(row), keys, True) for row in listed]
    expected = [(*found[0], len(found)) if found else (-1, -1, 0) for found in matches]
    found = cprim.Keys(list(map(list, keys))).find_rows(rows)
    assert list(zip(*map(library.read, found), strict=True)) == expected


@pytest.mark.parametrize("batch_bytes", [1 << 28, 24])
def test_ragged_rows(
    library: Library, rng: np.random.Generator, monkeypatch: pytest.MonkeyPatch, batch_bytes: int
) -> None:
    monkeypatch.setattr("cprim._rows.BATCH_BYTES", batch_bytes)
    monkeypatch.setattr("cprim._rows.BATCH_ROWS", 3)
    for count, step, dtype in [(1, 1, "i8"), (2, 1, "u8"), (30, 1, "i4"), (30, 2, None)]:
        items = rng.integers(0, 3, 200 * step, dtype=np.int16)
        items[: 50 * step] = 1  # for long rows with no match
        offsets = np.sort(rng.integers(201, size=count))
        listed = [row.tolist() for row in np.split(items[::step], offsets)[1:-1]]
        given = library.array(offsets.astype(dtype)) if dtype else offsets.tolist()
        rows = cprim.Rows(library.array(items)[::step], given)
        check_every_call(library, rows, listed)
        found = cprim.longest_suffix(rows)
        expected = [oracles.longest_suffix(row, 2, 5, 4) for row in listed]
        assert list(zip(*map(library.read, found), strict=True)) == expected


def test_a_matrix_in_batches(
    library: Library, rng: np.random.Generator, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr("cprim._rows.BATCH_BYTES", 40)
    for listed, matrix in layouts(library, rng.integers(0, 3, (7, 22), dtype=np.int16)):
        check_every_call(library, matrix, listed)


def test_rows_that_overlap_in_memory(rng: np.random.Generator) -> None:
    items = rng.integers(97, 100, 60, dtype=np.uint8)
    windows = np.lib.stride_tricks.sliding_window_view(items, 9)[::2]
    calls: list[Callable[[Any], Any]] = [
        cprim.sort,
        cprim.argsort,
        cprim.cumsum,
        cprim.Keys(["ab", "c"]).find_rows,
        cprim.Motifs(["ab", "c"]).find_rows,
        lambda rows: cprim.top_k(rows, 3),
        lambda rows: cprim.bincount(rows, 100),
        lambda rows: cprim.reduce_rows(rows, "add"),
        lambda rows: cprim.find_rows(rows, b"ab"),
        lambda rows: cprim.longest_suffix(rows)[:2],
    ]
    for call in calls:
        np.testing.assert_array_equal(call(windows), call(windows.copy()))
