"""Searches in sorted data."""

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core, _library
from ._arguments import NUMBERS, lets_go, packed, take_indices
from ._backend import Backend, Shape
from ._core import HOST_MEMORY, Array
from ._dispatch import backend_of, take_array
from ._sorted_values import take_values
from ._types import FLOATS, Data, Integers, Key, decode

View: TypeAlias = Array | tuple[Array, Array]  # items, perhaps with indices into them
Side: TypeAlias = Literal["left", "right"]


def _take_sorter(backend: Backend, sorter: object, shape: Shape) -> Array:
    order = take_indices(backend, sorter, "sorter")
    if order.shape != shape:
        raise ValueError(f"sorter has the shape {order.shape}, and sorted has {shape}")
    return order


def _check_rows(items: Array, shape: Shape) -> None:
    if items.ndim == 2 and (len(shape) != 2 or shape[0] != items.shape[0]):
        raise ValueError(
            f"values has the shape {shape}; give a row of them for each of {items.shape[0]} rows"
        )


# ---- In host memory, by NumPy


def _suits_numpy(items: Array, values: int) -> bool:
    """The device is used for host data only where it wins even against NumPy's best case."""
    if items.device != HOST_MEMORY or items.type == _core.BF16:
        return False
    pays_for_copies = items.ndim == 1 and values >= 1 << 18 and 1 << 16 <= items.size <= 8 * values
    return _core.PLATFORM == "host" or not pays_for_copies


def _search_by_numpy(
    backend: Backend, items: Array, order: Array | None, values: NDArray[Any], side: Side
) -> NDArray[Any]:
    data = backend.to_numpy(items)
    sorter = None if order is None else backend.to_numpy(order).astype(np.intp, copy=False)
    if items.ndim == 1:
        return np.asarray(data.searchsorted(values, side, sorter))
    positions = np.empty(values.shape, np.int64)
    for r, row in enumerate(data):
        positions[r] = row.searchsorted(values[r], side, None if sorter is None else sorter[r])
    return positions


def _left_to_numpy(
    backend: Backend, items: Array, order: Array | None, values: Any
) -> NDArray[Any] | None:
    """The values as they are, if NumPy's promotion of types is right for them, and cheap."""
    given = None
    if isinstance(values, NUMBERS):
        try:
            numbers = np.asarray(values)
        except ValueError:  # take_values says why
            return None
    elif hasattr(values, "__dlpack__"):
        given = take_array(backend, values, "values")
        numbers = decode(backend.to_numpy(given), given.type)
    else:
        return None
    if numbers.dtype.kind not in "biuf" or not _suits_numpy(
        items, 0 if given is None else numbers.size
    ):
        return None
    data = backend.to_numpy(items)
    if numbers.dtype == data.dtype:
        return numbers
    common = np.promote_types(data.dtype, numbers.dtype)
    if common != data.dtype and data.size > (1 << 17) + 256 * numbers.size:
        return None  # NumPy would convert the data, which then costs more than the values
    if items.type in FLOATS:
        return None if backend.rounds_values(items.type, given) else numbers
    if common.kind != "f" or data.itemsize < 8 or data.size == 0:
        return numbers
    extremes = data[..., [0, -1]] if order is None else data
    return numbers if int(extremes.min()) > -(2**53) and int(extremes.max()) < 2**53 else None


# ---- On the device


def _numbered_pairs(backend: Backend, items: View, type: int, shape: Shape) -> Array:
    """Each item of a matrix behind its row's number, which makes one sorted row of all the rows."""
    dtype = "float64" if type in FLOATS else "uint64" if type == _core.U64 else "int64"
    wide, pairs = backend.empty(shape, dtype), backend.empty((*shape, 2), dtype)
    _library.convert(backend.queue(), 0, items, wide)
    row_numbers = backend.arange(shape[0])
    with backend.scope():
        pairs.source[..., 0] = row_numbers.source[:, None]
        pairs.source[..., 1] = wide.source
    return pairs.as_tuples()


def _search_rows(
    backend: Backend, items: Array, order: Array | None, values: Array, shape: Shape, side: Side
) -> Array:
    rows, width = items.shape
    if width == 0 or values.size == 0:
        return backend.full(shape, 0)
    begins = backend.arange(rows, width)
    matrix = packed(backend, items)
    in_order: View = matrix
    if order is not None:
        indices = backend.empty(items.shape)
        _library.convert(backend.queue(), 0, packed(backend, order), indices)
        with backend.scope():
            indices.source[...] = indices.source.clip(0, width - 1) + begins.source[:, None]
        in_order = matrix, indices
    positions = _search_row(
        backend,
        _numbered_pairs(backend, in_order, items.type, items.shape),
        _numbered_pairs(backend, values, items.type, shape),
        shape,
        side,
    )
    with backend.scope():
        numbers = positions.source
        numbers -= begins.source[:, None]
    return positions


def _search_row(backend: Backend, items: View, values: Array, shape: Shape, side: Side) -> Array:
    positions = backend.empty(shape)
    bound = _library.lower_bound if side == "left" else _library.upper_bound
    bound(backend.queue(), 0, items, values, positions)
    return positions


def _search(
    backend: Backend, items: Array, order: Array | None, values: Array, shape: Shape, side: Side
) -> Array:
    """The values have the data's type."""
    if not _suits_numpy(items, values.size):
        try:
            return _search_on_device(backend, items, order, values, shape, side)
        except MemoryError:
            if not _suits_numpy(items, 0):
                raise
    numbers = backend.to_numpy(values).reshape(shape)
    return backend.from_numpy(_search_by_numpy(backend, items, order, numbers, side))


def _search_on_device(
    backend: Backend, items: Array, order: Array | None, values: Array, shape: Shape, side: Side
) -> Array:
    if not values.is_row:
        values = packed(backend, values)
    if items.ndim == 2:
        return _search_rows(backend, items, order, values, shape, side)
    row = items if items.is_row else backend.pack(items)
    in_order = row if order is None else (row, packed(backend, order))
    return _search_row(backend, in_order, values, shape, side)


@lets_go
def searchsorted(
    sorted: Data,
    values: "Key | Sequence[Any]",
    side: Side = "left",
    sorter: "Integers | None" = None,
    *,
    device: int | None = None,
) -> Any:
    """Where each value would go in ascending data, like the searchsorted of the data's library.

    The values may be of any type. Integer data is compared with them exactly. `sorter` has the
    positions that put the data in order. For 2-D data, `values` has a row for each row.
    """
    if side not in ("left", "right"):
        raise ValueError(f"side is {side!r}; use 'left' or 'right'")
    backend = backend_of(sorted, device)
    items = take_array(backend, sorted, "sorted")
    if items.ndim not in (1, 2):
        raise ValueError(f"sorted has {items.ndim} dimensions; give 1 or 2")
    order = None if sorter is None else _take_sorter(backend, sorter, items.shape)

    if items.device == HOST_MEMORY:
        numbers = _left_to_numpy(backend, items, order, values)
        if numbers is not None:
            _check_rows(items, numbers.shape)
            found = _search_by_numpy(backend, items, order, numbers, side)
            return backend.result(backend.from_numpy(found))

    wanted, shape, outside = take_values(backend, values, items.type, side == "left")
    _check_rows(items, shape)
    positions = _search(backend, items, order, wanted, shape, side)
    if outside is not None:
        below, above = outside
        with backend.scope():
            flat = positions.source.reshape(-1)
            flat *= ~(below | above)
            flat += backend.cast(above, "int64") * items.shape[-1]
    return backend.result(positions)
