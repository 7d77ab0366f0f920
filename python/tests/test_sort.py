"""sort, argsort and top_k, against NumPy."""

import numpy as np
import pytest

import cprim
from libraries import Library
from samples import DTYPES, samples


def stable_order(items: np.ndarray, descending: bool) -> np.ndarray:
    if not descending:
        return items.argsort(kind="stable")
    return items.shape[-1] - 1 - items[..., ::-1].argsort(kind="stable")[..., ::-1]


@pytest.mark.parametrize("dtype", DTYPES)
def test_like_numpy(library: Library, rng: np.random.Generator, dtype: str) -> None:
    for items, x in samples(library, rng, dtype):
        descending = bool(rng.integers(2))
        order = stable_order(items, descending)
        ordered = np.take_along_axis(items, order, -1)
        library.check(cprim.argsort(x, descending), order)
        library.check(cprim.sort(x, descending), ordered)
        k = rng.integers(items.shape[-1] + 1)
        top = cprim.top_k(x, k, largest=descending)
        library.check(top.items, ordered[..., :k])
        library.check(top.positions, order[..., :k])


@pytest.mark.parametrize("shape", [(20_000,), (2, 50)])
def test_zeros_keep_their_order(
    library: Library, rng: np.random.Generator, shape: tuple[int, ...]
) -> None:
    zeros = rng.choice([-0.0, 0.0], shape)
    found = library.read(cprim.sort(library.array(zeros)))
    assert (np.signbit(found) == np.signbit(zeros)).all()


def test_defaults_and_bytes() -> None:
    assert cprim.sort(b"bca").tobytes() == b"abc"
    assert cprim.argsort(b"bca").tolist() == [2, 0, 1]
    assert cprim.top_k(b"bcac", 2).positions.tolist() == [1, 3]
    assert cprim.sort(np.broadcast_to(True, 2)).dtype == bool
