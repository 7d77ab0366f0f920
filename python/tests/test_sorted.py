"""searchsorted, against the array libraries' own and Python's bisect."""

import bisect
import tracemalloc

import numpy as np
import pytest

import cprim
from libraries import Library
from samples import DTYPES, random_items


@pytest.fixture(autouse=True, params=["as it chooses", "on the device"])
def route(request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> None:
    """Host data as small as that of these tests is left to NumPy."""
    if request.param == "on the device":
        monkeypatch.setattr("cprim._sorted._suits_numpy", lambda *_: False)


@pytest.mark.parametrize("dtype", ["u1", "i2", "i4", "i8", "f2", "f4", "f8"])
@pytest.mark.parametrize("side", ["left", "right"])
def test_like_numpy(library: Library, rng: np.random.Generator, dtype: str, side: str) -> None:
    pool = np.arange(50.0)
    if dtype[0] == "f":
        pool[:5] = np.nan, np.inf, -np.inf, -0.0, 0.0
    for length, shape in [(0, (3,)), (700, ()), (700, (0, 2)), (700, (9,)), (90, (2, 3, 4))]:
        items = np.sort(rng.choice(pool, length).astype(dtype))
        values = np.asarray(rng.choice(pool, shape), dtype)
        found = cprim.searchsorted(library.array(items), library.array(values), side)
        assert tuple(found.shape) == shape
        assert library.read(found) == np.searchsorted(items, values, side).tolist()


def test_layouts(library: Library, rng: np.random.Generator) -> None:
    items, values = np.arange(100), rng.integers(-5, 105, (4, 6))
    data, matrix = library.array(items)[::3], library.array(values)
    for expected, given in [
        (values.T, matrix.T),
        (values[:, 1:5], matrix[:, 1:5]),
        (values[:, 2], matrix[:, 2]),
        (values, values.tolist()),
        (7, 7),
    ]:
        found = cprim.searchsorted(data, given)
        assert library.read(found) == np.searchsorted(items[::3], expected).tolist()


@pytest.mark.parametrize("dtype", DTYPES)
def test_sorter_and_rows(library: Library, rng: np.random.Generator, dtype: str) -> None:
    for rows, width, count in [(4, 60, 9), (1, 1, 1), (3, 0, 2), (2, 5, 0), (0, 5, 2)]:
        side = rng.choice(["left", "right"])
        items, values = (random_items(rng, (rows, n), dtype) for n in (width, count))
        order = items.argsort().astype(rng.choice(["i4", "i8"]))
        expected = np.zeros((rows, count), np.int64)
        for r in range(rows):
            expected[r] = np.searchsorted(items[r], values[r], side, order[r])
        data, wanted, sorter = map(library.array, (items, values, order))
        library.check(cprim.searchsorted(data, wanted, side, sorter), expected)
        library.check(cprim.searchsorted(library.array(np.sort(items)), wanted, side), expected)
        for r in range(min(rows, 2)):
            given = order[r].tolist() if r else sorter[r]
            library.check(cprim.searchsorted(data[r], wanted[r], side, given), expected[r])


def test_rows_with_values_of_another_type(library: Library) -> None:
    data = library.array(np.array([[1, 5], [2, 6], [2, 9]], np.uint8)).T
    values = [[-1, 1.5, 300], [6, 9.5, 0]]
    for given in (values, library.array(np.array(values))):
        assert library.read(cprim.searchsorted(data, given)) == [[0, 1, 3], [1, 3, 0]]


def test_a_sorter_of_integers_that_no_float_holds() -> None:
    items = np.array([0, 2**53 + 1, 2**53, 5])
    assert cprim.searchsorted(items, 2.0**53, "right", items.argsort()) == 3


def test_refused() -> None:
    row, matrix = np.arange(3), np.eye(3)
    for arguments, sentence in [
        ((matrix, row), "a row of them for each of 3 rows"),
        ((matrix, matrix[:2]), "a row of them for each of 3 rows"),
        ((matrix[None], 1), "sorted has 3 dimensions"),
        ((row, 1, "left", [0, 1]), r"sorter has the shape \(2,\)"),
        ((row, 1, "left", matrix[0]), "sorter is float64"),
    ]:
        with pytest.raises((TypeError, ValueError), match=sentence):
            cprim.searchsorted(*arguments)


def awkward(rng: np.random.Generator, dtype: str) -> np.ndarray:
    """Numbers at and beside the limits of every type, and a few ordinary ones."""
    edges = [0, *(2**bits for bits in (7, 8, 11, 15, 16, 24, 31, 32, 53, 63, 64))]
    whole = [sign * edge + step for edge in edges for sign in (-1, 1) for step in (-1, 0, 1)]
    if dtype[0] != "f":
        limits = np.iinfo(dtype)
        return np.array([n for n in whole if limits.min <= n <= limits.max], dtype)
    small = [0.1, 0.2, 0.7, 1e-30, 1 + 2**-11 + 2**-30, *rng.normal(size=9)]
    positive = [*small, *(edge - 0.5 for edge in edges), 65520, 1e300, np.inf]
    with np.errstate(over="ignore"):
        return np.array([*map(float, whole), *positive, *(-n for n in positive)]).astype(dtype)


VALUE_TYPES = ["i2", "i8", "u8", "f2", "f4", "f8"]


@pytest.mark.parametrize("dtype", ["u1", "i4", "i8", "u8"])
@pytest.mark.parametrize("side", ["left", "right"])
def test_integers_are_compared_exactly_with_any_values(
    library: Library, rng: np.random.Generator, dtype: str, side: str
) -> None:
    items = np.sort(np.repeat(awkward(rng, dtype), 2))
    data, listed = library.array(items), items.tolist()
    search = bisect.bisect_left if side == "left" else bisect.bisect_right
    for values in (awkward(rng, other) for other in VALUE_TYPES):
        expected = [search(listed, value) for value in values.tolist()]
        for given in (library.array(values), values.tolist()):
            assert library.read(cprim.searchsorted(data, given, side)) == expected
    for value in awkward(rng, "f8").tolist():  # alone, so that no other is out of range
        assert library.read(cprim.searchsorted(data, value, side)) == search(listed, value)
    for value in (2.5, 300, -1, 2**70, -(2**70)):
        assert library.read(cprim.searchsorted(data, value, side)) == search(listed, value)
    mixed = [[2**64 - 1, -1], [2**53 + 1, 0.5]]
    expected = [[search(listed, value) for value in row] for row in mixed]
    assert library.read(cprim.searchsorted(data, mixed, side)) == expected
    for nan in (np.nan, library.array(np.array(np.nan))):
        assert library.read(cprim.searchsorted(data, nan, side)) == len(items)


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
@pytest.mark.parametrize("side", ["left", "right"])
def test_floats_are_compared_as_their_library_does(
    library: Library, rng: np.random.Generator, dtype: str, side: str
) -> None:
    floats = awkward(rng, "f8")
    with np.errstate(over="ignore"):
        items = floats.astype(dtype)
    normal = items[np.isfinite(items) & (items != 0)]  # CuPy flushes subnormals
    with np.errstate(over="ignore"):
        items = np.concatenate([items, np.nextafter(normal, 0), np.nextafter(normal, normal * 2)])
    data = library.array(np.sort(items))

    def check(values: object, theirs: object) -> None:
        expected = library.module.searchsorted(data, theirs, side=side).tolist()
        assert library.read(cprim.searchsorted(data, values, side)) == expected

    for values in [*(awkward(rng, other) for other in VALUE_TYPES), np.array([np.nan])]:
        check(*[library.array(values)] * 2)
    for value in (0.2, 0.7, -1e300, 1 + 2**-11 + 2**-30):
        scalar = library.array(np.array(value))
        check(scalar, scalar)
        check(value, scalar if library.module.__name__ == "cupy" else value)  # it takes no floats


def test_values_of_another_type_do_not_copy_the_data() -> None:
    items = np.zeros(1 << 20, np.uint8)
    tracemalloc.start()
    assert cprim.searchsorted(items, np.array([300, -0.5])).tolist() == [len(items), 0]
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < items.nbytes / 16


def test_bytes() -> None:
    assert cprim.searchsorted(b"ace", "bef").tolist() == [1, 2, 3]
    assert cprim.searchsorted(b"ace", 256) == 3
