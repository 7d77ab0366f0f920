"""What may be given as data and keys, and what is refused."""

import array
import ctypes
import mmap
import sys
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest

import cprim
from cprim import Rows
from lenders import BeforeVersion1, LikeTensorFlow, OnlyDLPack

BYTES = np.arange(9, dtype=np.uint8)
INTS = np.arange(9, dtype=np.int32)
MATRIX = INTS.reshape(3, 3)


@pytest.mark.parametrize(
    "data",
    [
        b"xxabx",
        bytearray(b"xxabx"),
        memoryview(b"x.b.a.x.x")[::-2],
        array.array("q", list(b"xxabx")),
        (ctypes.c_int16 * 5)(*b"xxabx"),
        ctypes.create_string_buffer(b"xxabx"),
        OnlyDLPack(np.array(list(b"xbaxx"))[::-1]),
        BeforeVersion1(np.array(list(b"xxabx"))),
        LikeTensorFlow(np.array(list(b"xxabx"))),
    ],
    ids=lambda data: type(data).__name__,
)
def test_buffers_and_dlpack(data: object) -> None:
    position = cprim.find(data, [97, 98])
    assert (type(position), position) == (int, 2)
    assert cprim.find_all(data, 120).tolist() == [0, 1, 4]
    assert cprim.Keys([[120], [98]]).count(data).tolist() == [3, 1]


def test_a_mapped_file_is_streamed_and_let_go(tmp_path: Path) -> None:
    (tmp_path / "file").write_bytes(bytes(9 << 20) + b"needle")
    with (
        open(tmp_path / "file", "rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as mapped,
    ):
        assert cprim.rfind(mapped, "needle") == 9 << 20


@pytest.mark.parametrize(
    "call",
    [
        lambda data: cprim.find(data, [256]),
        lambda data: cprim.rfind(data, None),
        lambda data: cprim.count(data=data, key=[[1], []]),
        lambda data: cprim.find_all(data, ""),
        lambda data: cprim.find_rows(data, "a"),
        lambda data: cprim.searchsorted(data, ["a"]),
        lambda data: cprim.Keys([[256]]).count(data),
        lambda data: cprim.Keys(["a"]).find_all(data, limit=-1),
        lambda data: cprim.Motif("a").find_all(data, limit=-1),
    ],
)
def test_a_mapping_can_close_after_an_error(call: Callable[[object], object]) -> None:
    with pytest.raises((TypeError, ValueError)), mmap.mmap(-1, 9) as mapped:
        call(mapped)


def test_data_is_not_copied_or_kept() -> None:
    items = np.zeros(1 << 19, np.int32)
    items.flags.writeable = False
    references = sys.getrefcount(items)
    tracemalloc.start()
    assert cprim.find(items[::-2], [0, 0]) == 0
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < items.nbytes / 16
    assert sys.getrefcount(items) == references


def test_an_input_that_several_threads_copy(rng: np.random.Generator) -> None:
    items = rng.integers(1 << 30, size=(33 << 17) + 5)
    offsets = [0, *np.sort(rng.integers(items.size, size=40)), items.size]
    sums = cprim.reduce_rows(Rows(items, offsets), "add")
    assert sums.tolist() == [row.sum() for row in np.split(items, offsets[1:-1])]
    assert cprim.top_k(items[::-1], 1).positions == items[::-1].argmax()


def test_a_dlpack_loan_ends() -> None:
    items = np.arange(5)
    lender = OnlyDLPack(items)
    references = sys.getrefcount(items)
    assert cprim.find(lender, lender) == 0
    assert sys.getrefcount(items) == references


def test_broadcasts() -> None:
    sevens = np.broadcast_to(7, 6)
    assert cprim.count(sevens, sevens[:2]) == 3
    assert cprim.searchsorted(np.arange(9), sevens).tolist() == [7] * 6
    assert cprim.find_rows(np.broadcast_to(INTS, (2, 9)), 4).tolist() == [4, 4]


def test_text() -> None:
    text = "naïve café".encode()
    for data in (text, np.frombuffer(text, np.int8), np.frombuffer(text, "S1")):
        assert cprim.find(data, "é") == text.find("é".encode())


def test_a_key_of_another_type_is_converted() -> None:
    for key in (np.array([3, 4]), np.array([3.0, 4.0]), BYTES[3:5], range(3, 5), np.int64(3), 3):
        assert cprim.find(INTS, key) == 3


def other_gpu() -> OnlyDLPack:
    return OnlyDLPack(INTS, (2 if cprim.platform != "nvidia" else 10, 0))


@pytest.mark.parametrize(
    ("call", "error", "sentence"),
    [
        (lambda: cprim.find(BYTES, [256]), ValueError, "key has 256, which uint8 cannot hold"),
        (lambda: cprim.find(BYTES, [1, -1]), ValueError, "-1, which uint8"),
        (lambda: cprim.find(BYTES, np.array([257])), ValueError, "257, which uint8"),
        (lambda: cprim.find(INTS, [0.5]), ValueError, "0.5, which int32"),
        (lambda: cprim.find(INTS, [np.nan]), ValueError, "nan, which int32"),
        (lambda: cprim.find(np.arange(3), [2**63]), ValueError, "which int64"),
        (lambda: cprim.find(INTS, [2**70]), ValueError, "more than 64 bits"),
        (lambda: cprim.find(np.ones(3, "f4"), [2**24 + 1]), ValueError, "which float32"),
        (lambda: cprim.find(np.ones(3, "f4"), [0.1, 2**24 + 1]), ValueError, "16777217"),
        (lambda: cprim.find(np.ones(3), [0.1, 2**53 + 1]), ValueError, "9007199254740993"),
        (lambda: cprim.find(np.arange(3), np.array([2**63], "u8")), ValueError, "which int64"),
        (lambda: cprim.find(INTS.astype("u8"), np.array([-1])), ValueError, "which uint64"),
        (lambda: cprim.find(INTS, [[1], [2, 3]]), ValueError, "key is not a list of numbers"),
        (lambda: cprim.find(np.ones(3, "f2"), [1e9]), ValueError, "which float16"),
        (lambda: cprim.find(np.ones(3, "f2"), [1e-20]), ValueError, "which float16"),
        (lambda: cprim.find(INTS, "ab"), TypeError, "key is text but the data is int32"),
        (lambda: cprim.find(INTS, ["1"]), TypeError, "other than real numbers"),
        (lambda: cprim.find(INTS, None), TypeError, "key is a NoneType"),
        (lambda: cprim.find("text", "t"), TypeError, "data is a str"),
        (lambda: cprim.find(MATRIX, [1]), ValueError, "data has 2 dimensions"),
        (lambda: cprim.find(INTS, MATRIX), ValueError, "key has 2 dimensions"),
        (lambda: cprim.find(INTS.astype(INTS.dtype.newbyteorder()), 1), ValueError, "byte order"),
        (lambda: cprim.find(INTS.astype("c8"), 1), TypeError, "complex64"),
        (lambda: cprim.find(INTS.astype("M8[s]"), 1), TypeError, "datetime64"),
        (lambda: cprim.find(INTS.astype("S11"), 1), TypeError, "format is '11s'"),
        (lambda: cprim.find(INTS.astype("g"), 1), TypeError, "format is 'g'"),
        (lambda: cprim.find(OnlyDLPack(INTS.astype("c8")), 1), TypeError, "DLPack's type 5"),
        (lambda: cprim.find(np.ma.masked_equal(INTS, 1), 1), ValueError, "masked"),
        (lambda: cprim.find(BYTES[1:].view("i4"), 1), ValueError, "align it to 4 bytes"),
        (lambda: cprim.find(OnlyDLPack(INTS, (8, 0)), 1), ValueError, "DLPack's type 8"),
        (lambda: cprim.find(other_gpu(), 1), ValueError, f"cprim's {cprim.platform} build"),
        (lambda: cprim.find(INTS, other_gpu()), ValueError, f"cprim's {cprim.platform} build"),
        (lambda: cprim.count(INTS, 1, ignore_case=True), ValueError, "cprim_count: .*IGNORE_CASE"),
        (lambda: cprim.find_all(INTS, []), ValueError, "would match everywhere"),
        (lambda: cprim.find_all(INTS, 1, limit=-1), ValueError, "limit is -1"),
        (lambda: cprim.find_all(INTS, 1, limit=1.5), TypeError, "integer"),
        (lambda: cprim.find_rows(INTS, 1), ValueError, "rows has 1 dimensions"),
        (lambda: cprim.searchsorted(INTS, 1, "up"), ValueError, "side is 'up'"),
        (lambda: cprim.Keys("abc"), TypeError, "a single str"),
        (lambda: cprim.Keys([1, 2]), ValueError, "key 0 has 0 dimensions"),
        (lambda: cprim.Keys(["a", ""]), ValueError, "key 1 is empty"),
        (lambda: cprim.Keys(["a"]).count(INTS), TypeError, "key 0 is text"),
        (lambda: cprim.Keys([[1]]).count(np.ones(3)), ValueError, "F64"),
        (lambda: cprim.Motif("a[b"), ValueError, "cprim_motif_create: .*1"),
        (lambda: cprim.Motif("a\0b"), ValueError, "zero byte"),
        (lambda: cprim.Motif("a", "regex"), ValueError, "syntax is 'regex'"),
        (lambda: cprim.Motif("a", mismatches=-1), ValueError, "mismatches is -1"),
        (lambda: cprim.Motif("a").find_all(INTS), ValueError, "U8"),
        (lambda: cprim.longest_suffix(MATRIX, [1, 2]), ValueError, "one for each of 3 rows"),
        (lambda: cprim.longest_suffix(MATRIX, np.ones(3)), TypeError, "lengths is float64"),
        (lambda: cprim.longest_suffix(MATRIX, shortest=6), ValueError, "shortest is 6"),
        (lambda: cprim.longest_suffix(MATRIX, [1, 2, 2.5]), ValueError, "lengths has 2.5"),
        (lambda: cprim.longest_suffix(MATRIX, draft=2**59), ValueError, "no array is that large"),
        (lambda: cprim.find_all(INTS, 1, limit=2**62), ValueError, "no array is that large"),
        (lambda: cprim.searchsorted(INTS, "a"), TypeError, "values is text"),
        (lambda: cprim.searchsorted(INTS, [1j]), TypeError, "other than real numbers"),
        (lambda: cprim.sort(INTS.reshape(1, 3, 3)), ValueError, "x has 3 dimensions"),
        (lambda: cprim.cumsum([1, 2]), TypeError, "x is a list"),
        (lambda: cprim.top_k(MATRIX, 4), ValueError, "k is 4, but the last axis of x has 3"),
        (lambda: cprim.top_k(INTS, -1), ValueError, "k is -1"),
        (lambda: cprim.bincount(np.ones(3), 2), TypeError, "x is float64; use integers"),
        (lambda: cprim.bincount(MATRIX, 2**59), ValueError, "no array is that large"),
        (lambda: cprim.unique_counts(INTS, -1), ValueError, "limit is -1"),
        (lambda: cprim.reduce_rows(MATRIX, "mean"), ValueError, "op is 'mean'"),
        (lambda: cprim.find_rows(Rows(INTS, [0, 5, 4]), 1), ValueError, r"offsets\[2\] is 4"),
        (lambda: cprim.find_rows(Rows(INTS, [0, 10]), 1), ValueError, "there are 9 items"),
        (lambda: cprim.find_rows(Rows(INTS, [-1, 2]), 1), ValueError, "go from -1 to 2"),
        (lambda: cprim.find_rows(Rows(INTS, []), 1), ValueError, "one more than there are rows"),
        (lambda: cprim.find_rows(Rows(INTS, [0, 1.5]), 1), ValueError, "offsets has 1.5"),
        (lambda: cprim.find_rows(Rows(INTS, np.ones(2)), 1), TypeError, "offsets is float64"),
        (lambda: cprim.find_rows(Rows(MATRIX, [0, 1]), 1), ValueError, "items has 2 dimensions"),
        (lambda: cprim.longest_suffix(Rows(INTS, [0, 9]), [3]), ValueError, "leave lengths out"),
        (lambda: cprim.find(INTS, 1, device=999), ValueError, "device is 999"),
        (lambda: cprim.sort(INTS, device=-1), ValueError, "device is -1"),
        (lambda: cprim.sort(INTS, device="cuda"), TypeError, "integer"),
        (lambda: cprim.check(timeout=0), ValueError, "timeout is 0"),
        (lambda: cprim.check(2**40), ValueError, "device is 1099511627776"),
        (lambda: cprim.check(-(2**70)), ValueError, "device is -"),
        (lambda: cprim.check(0.5), TypeError, "integer"),
    ],
)
def test_refused(call: Callable[[], object], error: type[Exception], sentence: str) -> None:
    with pytest.raises(error, match=sentence):
        call()


def test_only_a_host_build_says_that_it_uses_no_gpu() -> None:
    with pytest.raises(ValueError, match="the array is on an") as refusal:
        cprim.find(other_gpu(), 1)
    assert ("uses no GPU" in str(refusal.value)) == (cprim.platform == "host")
