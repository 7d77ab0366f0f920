"""Random arrays of every type, shape and layout."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from libraries import Library

INTEGERS = ["?", "u1", "i1", "u2", "i4", "i8", "u8"]
DTYPES = [*INTEGERS, "f2", "f4", "f8"]

SHAPES_AND_PICKS = [
    ((0,), np.s_[:]),
    ((1,), np.s_[:]),
    ((700,), np.s_[:]),
    ((90,), np.s_[1::3]),
    ((0, 3), np.s_[:]),
    ((3, 0), np.s_[:]),
    ((5, 70), np.s_[:]),
    ((6, 20), np.s_[::2, 3:]),
]


def random_items(rng: np.random.Generator, shape: tuple[int, ...], dtype: str) -> np.ndarray:
    """With many ties, and the type's extremes."""
    if dtype[0] == "f":
        pool = np.array([np.nan, np.inf, -np.inf, -0.0, 0.0, *rng.normal(size=30)], dtype)
    elif dtype == "?":
        pool = np.array([False, True])
    else:
        limits = np.iinfo(dtype)
        pool = np.array([limits.min, limits.max, *range(30)], dtype)
    return rng.choice(pool, shape)


def samples(
    library: Library, rng: np.random.Generator, dtype: str
) -> Iterator[tuple[np.ndarray, Any]]:
    """Each as NumPy's array and as the library's."""
    for shape, pick in SHAPES_AND_PICKS:
        items = random_items(rng, shape, dtype)
        yield items[pick], library.array(items)[pick]
    items = random_items(rng, (9, 4), dtype)
    yield items.T, library.array(items).T
