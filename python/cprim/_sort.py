"""Sort and top-k."""

from typing import Any, NamedTuple

from . import _core, _library
from ._arguments import lets_go, packed, take_count, take_last_axis
from ._backend import Backend
from ._core import Array
from ._dispatch import backend_of
from ._rows import rows_of_matrix
from ._types import FLOATS, Data, items_dtype


class TopK(NamedTuple):
    items: Any
    positions: Any


def _sort(
    backend: Backend, keys: Array, descending: bool, items: Array | None, order: Array | None
) -> None:
    flags = _core.DESCENDING if descending else 0
    if keys.ndim == 1:
        _library.sort(backend.queue(), flags, keys, items, order)
    else:
        rows = rows_of_matrix(backend, packed(backend, keys))  # the outputs have no gaps either
        _library.sort_rows(backend.queue(), flags, rows, items, order)


@lets_go
def sort(x: Data, descending: bool = False, *, device: int | None = None) -> Any:
    """The items in order along the last axis. It is stable, and NaNs count as the largest."""
    backend = backend_of(x, device)
    keys = take_last_axis(backend, x)
    backend.refuse_gradient(keys)
    items = backend.empty(keys.shape, items_dtype(keys))
    order = None
    if keys.type in FLOATS:  # without an order, the library may put -0 and +0 either way round
        order = backend.empty(keys.shape, "int32" if keys.size < 2**31 else "int64")
    _sort(backend, keys, descending, items, order)
    return backend.result(items)


@lets_go
def argsort(x: Data, descending: bool = False, *, device: int | None = None) -> Any:
    """The position that each item of sort(x) had along the last axis."""
    backend = backend_of(x, device)
    keys = take_last_axis(backend, x)
    order = backend.empty(keys.shape)
    _sort(backend, keys, descending, None, order)
    return backend.result(order)


@lets_go
def top_k(x: Data, k: int, largest: bool = True, *, device: int | None = None) -> TopK:
    """The first k of sort and argsort along the last axis. Of equal items, the earliest win."""
    backend = backend_of(x, device)
    keys = take_last_axis(backend, x)
    backend.refuse_gradient(keys)
    *rows, length = keys.shape
    k = take_count(k, "k")
    if k > length:
        raise ValueError(f"k is {k}, but the last axis of x has {length} items")
    items = backend.empty((*rows, k), items_dtype(keys))
    positions = backend.empty((*rows, k))
    flags = _core.DESCENDING if largest else 0
    if rows:
        matrix = rows_of_matrix(backend, keys)
        _library.top_k_rows(backend.queue(), flags, matrix, k, items, positions)
    else:
        _library.top_k(backend.queue(), flags, keys, k, items, positions)
    return TopK(backend.result(items), backend.result(positions))
