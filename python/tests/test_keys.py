"""Keys, against re and plain loops."""

import pickle
import tracemalloc

import numpy as np
import pytest

import cprim
from libraries import Library
from oracles import key_matches, padded, random_text


@pytest.mark.parametrize("overlapping", [False, True])
@pytest.mark.parametrize("ignore_case", [False, True])
def test_find_all_and_count(
    library: Library, rng: np.random.Generator, overlapping: bool, ignore_case: bool
) -> None:
    listed = [random_text(rng, length) for length in (1, 2, 2, 3, 3, 3, 5, 8)]
    keys = cprim.Keys(listed, ignore_case)
    fold = bytes.lower if ignore_case else bytes
    for length, step in [(0, 1), (7, 1), (1500, 1), (600, 2)]:
        text = random_text(rng, length)
        data = library.bytes(text)[::step]
        expected = key_matches(fold(text[::step]), list(map(fold, listed)), overlapping)
        positions, which = [at for at, _ in expected], [k for _, k in expected]
        assert list(map(library.read, keys.find_all(data, overlapping))) == [positions, which]
        limited = keys.find_all(data, overlapping, limit=20)
        assert list(map(library.read, limited)) == [padded(positions, 20), padded(which, 20)]
        assert library.read(keys.count(data, overlapping)) == list(map(which.count, range(8)))


def test_no_match_hides_another_by_default(library: Library) -> None:
    tokens = np.arange(100)
    keys = cprim.Keys(np.lib.stride_tricks.sliding_window_view(tokens, 13))
    data = library.array(tokens)
    assert library.read(keys.count(data)) == [1] * 88
    assert list(map(library.read, keys.find_all(data))) == [list(range(88))] * 2
    assert library.read(keys.find_all(data, overlapping=False).which) == list(range(0, 88, 13))


def test_find_rows(library: Library, rng: np.random.Generator) -> None:
    listed = [b"abA", b"ab", b"bbb"]
    items = np.frombuffer(random_text(rng, 40 * 9), np.uint8).reshape(40, 9)
    matches = [key_matches(row[1:].tobytes(), listed, True) for row in items]
    expected = [(*found[0], len(found)) if found else (-1, -1, 0) for found in matches]
    found = cprim.Keys(listed).find_rows(library.array(items)[:, 1:])
    assert list(zip(*map(library.read, found), strict=True)) == expected


def test_one_set_serves_several_types(library: Library) -> None:
    keys = cprim.Keys([[1, 2], library.array(np.array([300])), (2,)])
    for dtype in ("i2", "i4", "i8"):
        found = keys.find_all(library.array(np.array([300, 1, 2, 2], dtype)))
        assert list(map(library.read, found)) == [[0, 1, 2, 3], [1, 0, 2, 2]]
    with pytest.raises(ValueError, match="key 1 has 300, which uint8 cannot hold"):
        keys.count(library.bytes(b"abc"))


def test_no_keys_match_nothing(library: Library) -> None:
    assert library.read(cprim.Keys([]).find_all(library.bytes(b"abc")).positions) == []
    assert library.read(cprim.Keys([]).count(library.bytes(b"abc"))) == []


def test_a_set_has_its_own_copy() -> None:
    listed = [bytearray(b"ab"), np.array([99], np.uint8), "É"]
    keys = cprim.Keys(iter(listed), ignore_case=True)
    listed[0][0] = listed[1][0] = 0
    assert pickle.loads(pickle.dumps(keys)).count("ABcCÉ".encode()).tolist() == [1, 2, 1]


def test_a_pickle_keeps_keys_that_no_one_type_holds() -> None:
    keys = cprim.Keys([[2**63 + 1, 1], [1.0]])
    copy = pickle.loads(pickle.dumps(keys))
    assert copy.count(np.array([2**63 + 1, 1, 1], np.uint64)).tolist() == [1, 2]
    assert copy.handle != keys.handle


def test_a_matrix_of_many_keys(library: Library) -> None:
    matrix = library.array(np.arange(6000).reshape(3000, 2) // 10)
    keys = cprim.Keys(matrix[::2])
    matrix[:] = 0
    found = keys.find_all(library.array(np.array([599, 599], np.int16)))
    assert library.read(found.which) == [1498, 1499]
    with pytest.raises(ValueError, match="key 0 is empty"):
        cprim.Keys(matrix[:, :0])
    with pytest.raises(ValueError, match="key 1500 has 256, which uint8"):
        cprim.Keys([[1]] * 1500 + [[256]]).count(library.bytes(b"abc"))


def test_ragged_keys(library: Library) -> None:
    items = library.array(np.array([9, 1, 2, 2, 9]))
    keys = cprim.Keys(cprim.Rows(items, library.array(np.array([1, 3, 4]))))
    items[:] = 0
    assert keys.count(np.uint8([1, 2, 2])).tolist() == [1, 2]
    assert len(cprim.Keys(cprim.Rows(items, [2]))) == 0
    with pytest.raises(ValueError, match="less than the one before"):
        cprim.Keys(cprim.Rows(items, library.array(np.array([2, 1]))))


def test_text_and_numbers_in_signed_bytes() -> None:
    data = np.int8([-1, 97, -1])
    assert cprim.Keys([b"\xff", "a"]).count(data).tolist() == [2, 1]
    assert cprim.Keys([b"\xff", [97, -1]]).count(data).tolist() == [2, 1]
    with pytest.raises(ValueError, match="key 1 has 255, which int8"):
        cprim.Keys([b"\xff", np.uint8([255])]).count(data)


def test_a_set_and_its_pickle_are_little_larger_than_the_keys(rng: np.random.Generator) -> None:
    matrix = rng.integers(50_000, size=(5000, 13), dtype=np.uint16)
    tracemalloc.start()
    keys = cprim.Keys(matrix)
    assert keys.count(matrix[7])[7] == 1
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2 * matrix.nbytes
    assert len(pickle.dumps(keys)) < 1.2 * matrix.nbytes
