"""JAX stands for any library that has DLPack and the array API."""

import jax
import jax.numpy as jnp
import pytest

import cprim


def test_results_are_of_its_kind() -> None:
    tokens = jnp.array([[1, 2, 9, 1, 2], [5, 5, 5, 5, 0]])
    results = [
        cprim.rfind(tokens[0], tokens[0, :2]),
        cprim.find_all(tokens[1], [5, 5]),
        cprim.find_rows(tokens, [0]),
        cprim.longest_suffix(tokens, jnp.array([5, 4]), draft=2).drafts,
    ]
    assert [result.tolist() for result in results] == [3, [0, 2], [-1, 4], [[9, 1], [5, -1]]]
    for result in results:
        assert isinstance(result, jax.Array)
        assert result.device == tokens.device


@pytest.mark.parametrize("dtype", ["bool", "int8", "bfloat16", "float32"])
def test_items_keep_their_type(dtype: str) -> None:
    x = jnp.array([[3, 0, 2], [1, 1, 0]]).astype(dtype)
    for ours, theirs in [(cprim.sort(x), x.sort()), (cprim.reduce_rows(x, "max"), x.max(1))]:
        assert (ours.dtype, ours.tolist()) == (theirs.dtype, theirs.tolist())
    assert cprim.cumsum(x).tolist() == x.cumsum(1).tolist()


@pytest.mark.parametrize("side", ["left", "right"])
def test_searchsorted_rounds_values_as_jax_does(side: str) -> None:
    data = jnp.array([0.1, 0.2, 0.7, 2**24], jnp.float32)
    for values in (0.2, 0.7, jnp.array([0, 2**24 + 1]), jnp.array([0.2, 0.7], jnp.float16)):
        expected = jnp.searchsorted(data, values, side)
        assert cprim.searchsorted(data, values, side).tolist() == expected.tolist()
