"""cumsum and reduce_rows, against NumPy."""

import numpy as np
import pytest

import cprim
from libraries import Library
from samples import DTYPES, random_items, samples


def exact_in_any_order(rng: np.random.Generator, items: np.ndarray) -> np.ndarray:
    if items.dtype.kind != "f":
        return items
    return (rng.integers(-8, 9, items.shape) / 4).astype(items.dtype)


@pytest.mark.parametrize("dtype", DTYPES)
def test_cumsum(library: Library, rng: np.random.Generator, dtype: str) -> None:
    for items, x in samples(library, rng, dtype):
        if dtype[0] == "f":
            items = exact_in_any_order(rng, items)
            x[...] = library.array(items)
        library.check(cprim.cumsum(x), items.cumsum(-1))


@pytest.mark.parametrize("dtype", DTYPES)
def test_min_and_max_of_a_matrix(library: Library, rng: np.random.Generator, dtype: str) -> None:
    for items, x in samples(library, rng, dtype):
        if items.ndim == 2 and items.shape[1]:
            library.check(cprim.reduce_rows(x, "min"), items.min(1))
            library.check(cprim.reduce_rows(x, "max"), items.max(1))


@pytest.mark.parametrize("dtype", DTYPES)
def test_ragged_rows(library: Library, rng: np.random.Generator, dtype: str) -> None:
    items = exact_in_any_order(rng, random_items(rng, (300,), dtype))
    offsets = np.sort([7, 7, *rng.integers(301, size=20)])
    rows = cprim.Rows(library.array(items), library.array(offsets))
    listed = np.split(items, offsets)[1:-1]
    if dtype[0] == "f":
        least, most = -np.inf, np.inf
    else:
        least, most = (False, True) if dtype == "?" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    for op, expected in {
        "add": [row.sum() for row in listed],
        "min": [row.min(initial=most) for row in listed],
        "max": [row.max(initial=least) for row in listed],
    }.items():
        library.check(cprim.reduce_rows(rows, op), np.array(expected))
