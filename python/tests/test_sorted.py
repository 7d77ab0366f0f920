"""searchsorted, against NumPy's."""

import numpy as np
import pytest

import cprim
from libraries import Library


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


def test_values_of_another_type_are_converted_only_if_exact() -> None:
    items = np.array([0, 1, 2, 3], np.float32)
    assert cprim.searchsorted(items, np.array([1.5, np.nan])).tolist() == [2, 4]
    assert cprim.searchsorted(items.astype(np.int32), np.array([2, -9])).tolist() == [2, 0]
    with pytest.raises(ValueError, match="float32 cannot hold"):
        cprim.searchsorted(items, 1.00000001)
    with pytest.raises(ValueError, match=r"1\.5, which int32 cannot hold"):
        cprim.searchsorted(items.astype(np.int32), [1.5])
