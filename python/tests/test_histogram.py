"""bincount and unique_counts, against NumPy."""

import numpy as np
import pytest

import cprim
from libraries import Library
from samples import DTYPES, INTEGERS, samples


@pytest.mark.parametrize("dtype", INTEGERS)
def test_bincount(library: Library, rng: np.random.Generator, dtype: str) -> None:
    for items, x in samples(library, rng, dtype):
        length = rng.choice([0, 1, 20, 300])
        expected = np.zeros((*items.shape[:-1], length), np.int64)
        for row, counts in zip(np.atleast_2d(items), np.atleast_2d(expected), strict=True):
            counted = row[(row >= 0) & (row < length)].astype(np.int64)
            counts[:] = np.bincount(counted, minlength=length + 1)[:length]
        library.check(cprim.bincount(x, length), expected)


@pytest.mark.parametrize("dtype", DTYPES)
def test_unique_counts(library: Library, rng: np.random.Generator, dtype: str) -> None:
    for items, x in samples(library, rng, dtype):
        values, counts = np.unique(items, return_counts=True, equal_nan=False)
        found = cprim.unique_counts(x)
        library.check(found.values, values)
        library.check(found.counts, counts)
        limit = max(len(values) + rng.integers(-3, 4), 0)
        limited = cprim.unique_counts(x, limit)
        library.check(limited.values[: len(values)], values[:limit])
        library.check(limited.counts, np.pad(counts, (0, 3))[:limit])
