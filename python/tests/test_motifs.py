"""Motifs, against each of its motifs alone."""

import copy
import pickle
import tracemalloc
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pytest

import cprim
from libraries import Library
from oracles import padded, random_text

Match = tuple[int, int, int]  # the position, the motif and the mismatches


class Mix(NamedTuple):
    together: cprim.Motifs
    alone: list[cprim.Motif]

    def matches(self, text: bytes) -> list[Match]:
        return sorted(
            (int(position), number, int(mismatches))
            for number, motif in enumerate(self.alone)
            for position, mismatches in zip(*motif.find_all(text), strict=True)
        )

    def without_overlap(self, text: bytes) -> list[Match]:
        taken, end = [], 0
        for match in sorted(self.matches(text), key=lambda m: (m[0], -len(self.alone[m[1]]))):
            if match[0] >= end:
                taken.append(match)
                end = match[0] + len(self.alone[match[1]])
        return taken


def random_mix(rng: np.random.Generator, text: bytes) -> Mix:
    """Of every syntax, with a long motif from the text, and one motif twice."""
    listed: list[tuple[Any, ...]] = [
        (random_text(rng, rng.integers(3, 6), b"ACgT?"), "text", rng.integers(2)),
        (random_text(rng, rng.integers(1, 4), b"ACGT").hex(), "hex", 0),
        (random_text(rng, rng.integers(3, 7), b"ACGTRN").decode(), "dna", rng.integers(2)),
        (random_text(rng, 4, b"ACGT") + b"{NG}", "dna_reverse", 2),
        (text[-30:-7].ljust(23, b"A"), "dna", 2),
    ]
    listed = [listed[k] for k in [*rng.permutation(5), rng.integers(5)]]
    ignore_case = bool(rng.integers(2))
    together = cprim.Motifs(*zip(*listed, strict=True), ignore_case)
    return Mix(together, [cprim.Motif(*arguments, ignore_case) for arguments in listed])


def repetitive_text(rng: np.random.Generator, runs: int) -> bytes:
    units = (random_text(rng, rng.integers(1, 9), b"ACGTa") for _ in range(runs))
    return b"".join(unit * rng.integers(1, 6) for unit in units)


@pytest.fixture(params=["one batch", "many batches"])
def batches(request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> None:
    if request.param == "many batches":
        monkeypatch.setattr("cprim._match_batches.BATCH_MATCHES", 25)
        monkeypatch.setattr("cprim._match_batches.FIRST_STARTS", 5)


@pytest.mark.usefixtures("batches")
def test_find_all_and_count(library: Library, rng: np.random.Generator) -> None:
    for runs, step in [(0, 1), (12, 1), (12, 2)]:
        text = repetitive_text(rng, runs)
        data, text = library.bytes(text)[::step], text[::step]
        mix = random_mix(rng, text)
        for overlapping, expected in (True, mix.matches(text)), (False, mix.without_overlap(text)):
            columns = [[match[field] for match in expected] for field in range(3)]
            assert list(map(library.read, mix.together.find_all(data, overlapping))) == columns
            limited = mix.together.find_all(data, overlapping, limit=9)
            assert list(map(library.read, limited)) == [padded(column, 9) for column in columns]
            counts = library.read(mix.together.count(data, overlapping))
            assert counts == list(map(columns[1].count, range(len(mix.alone))))


@pytest.mark.usefixtures("batches")
def test_find_rows(library: Library, rng: np.random.Generator) -> None:
    text = repetitive_text(rng, 20).ljust(180, b"C")[:180]
    mix = random_mix(rng, text)
    offsets = np.sort([*rng.integers(181, size=6), 90, 90])
    ragged = cprim.Rows(library.bytes(text), library.array(offsets))
    for rows, bounds in [
        (ragged, pairwise(offsets)),
        (
            library.bytes(text).reshape(6, 30)[:, 3:],
            [(at + 3, at + 30) for at in range(0, 180, 30)],
        ),
        (library.bytes(text).reshape(6, 30)[:0], []),
    ]:
        matches = [mix.matches(text[begin:end]) for begin, end in bounds]
        expected = [(*found[0][:2], len(found)) if found else (-1, -1, 0) for found in matches]
        assert list(zip(*map(library.read, mix.together.find_rows(rows)), strict=True)) == expected


def test_dense_matches_take_bounded_memory(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("cprim._match_batches.BATCH_MATCHES", 500)
    motifs, data = cprim.Motifs(["a", "??", "a?", "a"]), np.full((4, 2500), ord("a"), np.uint8)
    tracemalloc.start()
    assert motifs.count(data.ravel(), overlapping=False).tolist() == [0, 5000, 0, 0]
    assert motifs.find_rows(data).counts.tolist() == [4 * 2500 - 2] * 4
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 8 * len(motifs) * data.size  # which one column of all the matches would take


def test_no_motifs_match_nothing(library: Library) -> None:
    motifs, data = cprim.Motifs([]), library.bytes(b"abcd")
    for overlapping in True, False:
        assert list(map(library.read, motifs.find_all(data, overlapping))) == [[], [], []]
        assert library.read(motifs.count(data, overlapping)) == []
    assert library.read(motifs.find_rows(data.reshape(2, 2)).which) == [-1, -1]


def test_pickles() -> None:
    motifs = cprim.Motifs(iter(["ab", b"61 ??"]), ["text", "hex"], np.array([1, 0]), True)
    for protocol in 2, 5:
        loaded = pickle.loads(pickle.dumps(copy.deepcopy(motifs), protocol))
        assert loaded.count(b"Abxb", device=0).tolist() == [2, 1]
        assert loaded.handle != motifs.handle
    with pytest.raises(ValueError, match="Motifs has version 2; upgrade cprim"):
        motifs.__setstate__({"version": 2})


@pytest.mark.parametrize(
    ("arguments", "error", "sentence"),
    [
        ((["a", "b", "a[b"],), ValueError, "^motif 2: cprim_motif_create: .*1"),
        ((["a", ""],), ValueError, "^motif 1: "),
        ((["a", "\0"],), ValueError, "^motif 1: text has a zero byte"),
        ((["a", None],), TypeError, "^motif 1: text is a NoneType"),
        (("abc",), TypeError, "a single str"),
        ((["a"], "regex"), ValueError, "^syntax is 'regex'"),
        ((["a", "c"], ["dna", "rna"]), ValueError, "^motif 1: syntax is 'rna'"),
        ((["a"], "text", -1), ValueError, "^mismatches is -1"),
        ((["a", "b"], "text", [0, -1]), ValueError, "^motif 1: mismatches is -1"),
        ((["a", "b"], "text", [0]), ValueError, "mismatches has 1 items; give one value, or 2"),
    ],
)
def test_bad_motifs(arguments: tuple[Any, ...], error: type[Exception], sentence: str) -> None:
    with pytest.raises(error, match=sentence):
        cprim.Motifs(*arguments)


@pytest.mark.parametrize("rows", [0, 2])
def test_data_must_be_bytes(rows: int) -> None:
    motifs, data = cprim.Motifs(["a"]), np.ones((rows, 3), np.int32)
    for call in (
        lambda: motifs.count(data.ravel()),
        lambda: motifs.find_all(data.ravel(), overlapping=False),
        lambda: motifs.find_rows(data),
    ):
        with pytest.raises(ValueError, match="U8"):
            call()
