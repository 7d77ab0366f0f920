"""Every later version loads what a release pickled.

Each folder of pickles/ was written by that release, and is never written again. A comment beside
each case says what was pickled.
"""

import copy
import pickle
import platform
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import cprim


def load(name: str) -> Any:
    return pickle.loads((Path(__file__).parent / "pickles/0.1.0" / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize(
    ("name", "data", "counts"),
    [
        # Keys(["ab", b"BC", bytearray(b"\xff"), "é", [99, 100]], ignore_case=True), after a search
        ("text_keys", b"Abcd aB \xff\xff\xff \xc3\xa9", [2, 1, 3, 1, 1]),
        # Keys([[1, 2], np.array([300], np.int16), (2**63 + 1,)])
        ("token_keys", np.array([300, 1, 2, 2**63, 2**63 + 1, 300], np.uint64), [1, 2, 1]),
        # Keys(np.arange(6, dtype=np.uint16).reshape(3, 2))
        ("matrix_keys", np.array([0, 1, 4, 5, 4, 5, 3, 2], np.int32), [1, 0, 2]),
        # Keys([[2**63 + 1, 1.0], [1.0]])
        pytest.param(
            "long_double_keys",
            np.array([2**63, 1, 2**63 + 1, 1], np.uint64),
            [1, 2],
            marks=pytest.mark.skipif(
                platform.machine() != "x86_64", reason="the pickle has long doubles of x86"
            ),
        ),
        # Keys([])
        ("no_keys", b"abc", []),
    ],
)
def test_keys(name: str, data: Any, counts: list[int]) -> None:
    keys = load(name)
    assert isinstance(keys, cprim.Keys)
    assert len(keys) == len(counts)
    assert keys.count(data, overlapping=True).tolist() == counts
    assert pickle.loads(pickle.dumps(keys)).count(data, overlapping=True).tolist() == counts


@pytest.mark.parametrize(
    ("name", "data", "positions", "mismatches"),
    [
        # Motif("{CCN}ACGT", "dna_reverse", mismatches=1)
        ("dna_motif", b"ACGTAGGtCGTCGGACGTAGA", [0, 7], [0, 1]),
        # Motif(b"id=[0-9]?", ignore_case=True)
        ("text_motif", b"ID=1; id=x; id=22", [0, 12], [0, 0]),
    ],
)
def test_motifs(name: str, data: bytes, positions: list[int], mismatches: list[int]) -> None:
    motif = load(name)
    assert isinstance(motif, cprim.Motif)
    assert [column.tolist() for column in motif.find_all(data)] == [positions, mismatches]


@pytest.mark.parametrize("protocol", [2, 4, 5])
def test_every_protocol(protocol: int) -> None:
    keys = cprim.Keys(["ab", [99]])
    for _ in range(2):
        keys = pickle.loads(pickle.dumps(copy.deepcopy(keys), protocol))
    assert keys.count(b"abcc").tolist() == [1, 2]


def test_buffers_that_come_apart_and_unaligned() -> None:
    buffers: list[pickle.PickleBuffer] = []
    rest = pickle.dumps(
        cprim.Keys(np.arange(600).reshape(-1, 2)), 5, buffer_callback=buffers.append
    )
    assert len(rest) < 300
    shifted = [memoryview(b"x" + bytes(buffer))[1:] for buffer in buffers]
    keys = pickle.loads(pickle.dumps(pickle.loads(rest, buffers=shifted), 4))
    assert keys.find_all(np.array([4, 5])).which.tolist() == [2]


def test_a_later_version_is_refused() -> None:
    with pytest.raises(ValueError, match="version 3; upgrade cprim"):
        cprim.Keys([]).__setstate__({"version": 3})
