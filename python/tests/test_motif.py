"""Motif, against re and plain loops."""

import pickle

import numpy as np
import pytest

import cprim
from libraries import Library
from oracles import padded, random_text, regex_starts


@pytest.mark.parametrize(
    ("arguments", "pattern"),
    [
        (("A?[C-G][^T]",), b"A.[C-G][^T]"),
        (("a?a", "text", 0, True), b"A.A"),
        ((b"41 ?? 5?", "hex"), b"A.T"),
        (("ARNT", "dna"), b"A[AG].T"),
        (("AAC", "dna_reverse"), b"GTT"),
    ],
)
def test_like_re(
    library: Library, rng: np.random.Generator, arguments: tuple, pattern: bytes
) -> None:
    motif = pickle.loads(pickle.dumps(cprim.Motif(*arguments)))
    for length, step, overlapping in [(0, 1, True), (2000, 1, True), (2000, 3, False)]:
        text = random_text(rng, length, b"ACGT")
        data = library.bytes(text)[::step]
        expected = regex_starts(pattern, text[::step], overlapping)
        assert library.read(motif.find_all(data, overlapping).positions) == expected
        assert library.read(motif.count(data, overlapping)) == len(expected)


def test_mismatches(library: Library, rng: np.random.Generator) -> None:
    text = random_text(rng, 3000, b"ACGT")
    windows = np.lib.stride_tricks.sliding_window_view(np.frombuffer(text, np.uint8), 6)
    distances = (windows != np.frombuffer(b"GATTAC", np.uint8)).sum(axis=1)
    positions = np.flatnonzero(distances <= 2)
    expected = [positions.tolist(), distances[positions].tolist()]
    motif = cprim.Motif("GATTAC", "dna", mismatches=2)
    assert len(motif) == 6
    assert list(map(library.read, motif.find_all(library.bytes(text)))) == expected
    limited = motif.find_all(library.bytes(text), limit=500)
    assert list(map(library.read, limited)) == [padded(column, 500) for column in expected]
