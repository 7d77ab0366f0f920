"""Arrow's strings and lists as rows, with their slices, chunks and nulls."""

import numpy as np
import pyarrow as pa
import pytest

import chunkings
import cprim
from oracles import first, random_text

TEXT = [pa.string(), pa.large_string(), pa.binary(), pa.large_binary(), pa.binary(6)]
LISTS = [pa.list_(pa.int32()), pa.large_list(pa.uint8()), pa.list_(pa.float64(), 6)]


@pytest.mark.parametrize("kind", TEXT + LISTS, ids=str)
def test_find_rows(rng: np.random.Generator, kind: pa.DataType) -> None:
    is_fixed = str(kind).startswith("fixed")
    texts = [random_text(rng, 6 if is_fixed else rng.integers(12)) for _ in range(60)]
    rows = [None if rng.random() < 0.2 else text for text in texts]
    column = pa.array(rows if kind in TEXT else [row and list(row) for row in rows], kind)
    expected = [None if row is None else first(row, b"ab") for row in rows]
    for part in (np.s_[:], np.s_[13:], np.s_[3:22], np.s_[9:9]):
        found = cprim.find_rows(column[part], [97, 98])
        assert found.type == pa.int64()
        assert found.to_pylist() == expected[part]
    chunked = pa.chunked_array([column[5:30], column[:0], column[30:]])
    assert cprim.find_rows(chunked, [97, 98]).to_pylist() == expected[5:]
    assert cprim.find_rows(pa.chunked_array([], kind), [97]).to_pylist() == []
    assert cprim.find_rows(pa.nulls(2, kind), [97]).to_pylist() == [None, None]


def test_lists_over_a_slice_of_values() -> None:
    rows = pa.ListArray.from_arrays([1, 3, 5], pa.array([7, 7, 7, 1, 2, 2, 3])[2:])
    assert cprim.find_rows(rows, [2]).to_pylist() == [1, 0]


def test_keys() -> None:
    keys = cprim.Keys(pa.array(["ab", "b"]))
    found = keys.find_rows(pa.array(["skipped", "xab", None, "a", "ébb"])[1:])
    assert found.positions.to_pylist() == [1, None, -1, 2]
    assert found.which.to_pylist() == [0, None, -1, 1]
    assert found.counts.to_pylist() == [2, None, 0, 2]


def test_keys_from_any_column() -> None:
    texts = pa.array(["x", "ab", "b"])[1:]
    for column in (texts, pa.chunked_array([texts[:1], texts[1:]]), texts.dictionary_encode()):
        assert cprim.Keys(column).count(b"abb").tolist() == [1, 2]
    assert cprim.Keys(pa.array([[300], [1, 2]])).count(np.array([1, 2])).tolist() == [0, 1]
    assert len(cprim.Keys(pa.array([]))) == 0
    with pytest.raises(ValueError, match="keys has nulls"):
        cprim.Keys(pa.array(["a", None]))


def test_numbers_as_data() -> None:
    data = pa.array([9, 1, 2, 2, 5])[1:]
    assert cprim.find(data, pa.array([2, 5])) == 2
    assert cprim.find_all(pa.chunked_array([data, data]), [5, 1]).to_pylist() == [3]
    assert cprim.searchsorted(data, [2, 6]).to_pylist() == [1, 4]


def test_a_chunked_column_is_searched_as_a_whole(
    rng: np.random.Generator, monkeypatch: pytest.MonkeyPatch
) -> None:
    for small_bytes in [0] * 40 + [9] * 5:
        monkeypatch.setattr("cprim._chunked.SMALL_CHUNK_BYTES", small_bytes)
        items, cuts = chunkings.random_chunking(rng)
        column = pa.chunked_array(np.split(items, cuts))
        calls = chunkings.random_calls(rng)
        calls.append(lambda data: cprim.Keys(["ab", "a"]).count(data, overlapping=False))
        for call in calls:
            assert np.array(call(column)).tolist() == np.array(call(items)).tolist()
    assert cprim.count(pa.chunked_array([], pa.int8()), [1, 2]) == 0


def test_a_chunked_column_is_not_copied(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("cprim._chunked.SMALL_CHUNK_BYTES", 64)
    column = pa.chunked_array([np.arange(50_000)] * 3)
    default, pool = pa.default_memory_pool(), pa.proxy_memory_pool(pa.default_memory_pool())
    pa.set_memory_pool(pool)
    try:
        assert cprim.count(column, [49_999, 0]) == 2
    finally:
        pa.set_memory_pool(default)
    assert pool.max_memory() < column.nbytes / 100


def test_refused() -> None:
    with pytest.raises(ValueError, match="null among its items"):
        cprim.find_rows(pa.array([[1, None]]), [0])
    with pytest.raises(ValueError, match="data has nulls"):
        cprim.find(pa.array([1, None]), [0])
    with pytest.raises(TypeError, match="cast it"):
        cprim.find_rows(pa.array(["a"]).dictionary_encode(), "a")
    with pytest.raises(TypeError, match="Arrow's string"):
        cprim.find_rows(pa.array([["a"]]), "a")
    with pytest.raises(TypeError, match="Arrow's string"):
        cprim.find(pa.array(["a"]), "a")


def test_buffers_are_bytes() -> None:
    for data in (pa.py_buffer("Bé".encode()), pa.scalar("Bé")):
        assert cprim.find(data, [0xC3]) == 1
        assert cprim.count(data, "b", ignore_case=True) == 1
        assert cprim.Motif("B?").count(data) == 1
        assert cprim.find("aBé".encode(), data) == 1
    assert cprim.find(pa.py_buffer(b""), "a") == -1


def test_scalars_as_keys() -> None:
    for rows in (pa.array(["aé", "é"]), pa.array([[1, 2], [2]])):
        assert cprim.find_rows(rows, rows[1]).to_pylist() == [1, 0]
        assert cprim.Keys([rows[1]]).find_rows(rows).positions.to_pylist() == [1, 0]
    assert cprim.find(pa.array([1, 2]), pa.scalar(2)) == 1


def test_arguments_beside_other_data() -> None:
    assert cprim.searchsorted(np.arange(9), pa.chunked_array([[2], [5]])).tolist() == [2, 5]
    with pytest.raises(ValueError, match="key has nulls"):
        cprim.find(np.arange(9), pa.array([2, None]))
