"""Rows: a matrix, ragged rows or an Arrow column, and the calls that have a result for each."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import NUMBERS, packed, take_data, take_indices
from ._backend import Backend, RowArrays, host_array
from ._core import HOST_MEMORY, Array
from ._dispatch import backend_of, is_arrow, take_array
from ._types import FLOATS, NAMES, Data, Integers, convert, from_list, quick_integers

# Rows in host memory go to the device in batches of at most this size.
BATCH_BYTES = 256 << 20
BATCH_ROWS = 1 << 22


@dataclass(frozen=True, eq=False)
class Rows:
    """Ragged rows: row r is items[offsets[r] : offsets[r + 1]]. Neither array is copied."""

    items: Data
    offsets: Integers


AnyRows: TypeAlias = "Data | Rows"


def backend_of_rows(rows: object, device: int | None = None) -> Backend:
    return backend_of(rows.items if isinstance(rows, Rows) else rows, device)


def _take_lengths(backend: Backend, lengths: object, rows: int, width: int) -> Array:
    if (integers := quick_integers(lengths, _core.I64)) is not None:
        array = host_array(integers)
    elif isinstance(lengths, NUMBERS):
        numbers = from_list(lengths, "lengths", any_size=True).astype(np.longdouble)
        array = host_array(convert(np.asarray(numbers.clip(0, width)), _core.I64, "lengths"))
    else:
        array = take_array(backend, lengths, "lengths")
    if array.type in FLOATS:
        raise TypeError(f"lengths is {NAMES[array.type]}; use integers")
    if array.shape != (rows,):
        raise ValueError(f"lengths has the shape {array.shape}; give one for each of {rows} rows")
    return array


def _rows_between(items: Array, offsets: Array) -> RowArrays:
    count = offsets.size - 1
    return items, offsets.part(0, count), offsets.part(1, count)


def rows_of_matrix(
    backend: Backend, matrix: Array, lengths: Any = None, apart: bool = False
) -> RowArrays:
    """With `apart`, rows that overlap in memory are copied, so that each item has one row."""
    rows, width = matrix.shape
    row_stride, item_stride = matrix.strides
    pitch, misaligned = divmod(row_stride, matrix.itemsize)
    # The gaps between rows in host memory would be sent to the device too.
    is_sparse = matrix.device == HOST_MEMORY and pitch > 2 * width
    least_pitch = max(width, 1) if apart else 1
    if item_stride != matrix.itemsize or pitch < least_pitch or misaligned or is_sparse:
        matrix, pitch = backend.pack(matrix), max(width, 1)
    if lengths is not None:
        lengths = _take_lengths(backend, lengths, rows, width)
    elif pitch == width:  # one array serves for both bounds, which saves a launch
        return _rows_between(matrix, backend.arange(rows + 1, pitch))
    return matrix, *backend.bounds((rows, width), pitch, lengths)


def check_offsets(numbers: NDArray[Any], items: int) -> None:
    falls = np.flatnonzero(numbers[1:] < numbers[:-1])
    if falls.size:
        at = falls[0] + 1
        raise ValueError(f"offsets[{at}] is {numbers[at]}, less than the one before it")
    if numbers[0] < 0 or numbers[-1] > items:
        raise ValueError(
            f"offsets go from {numbers[0]} to {numbers[-1]}, but there are {items} items"
        )


def _take_offsets(backend: Backend, given: object, items: int) -> Array:
    offsets = take_indices(backend, given, "offsets")
    if offsets.ndim != 1 or offsets.size == 0:
        raise ValueError(
            f"offsets has the shape {offsets.shape}; give one more than there are rows"
        )
    # On a GPU a check would have to wait. The library clamps them there.
    if offsets.device == HOST_MEMORY:
        check_offsets(backend.to_numpy(offsets), items)
    return offsets if offsets.is_row else backend.pack(offsets)


def take_rows(
    backend: Backend, rows: object, name: str, lengths: Any = None, apart: bool = False
) -> RowArrays:
    """A matrix, whose rows may be cut to `lengths`, or Rows."""
    if isinstance(rows, Rows):
        if lengths is not None:
            raise ValueError(f"{name} has offsets, so leave lengths out")
        items = packed(backend, take_data(backend, rows.items, "items"))
        return _rows_between(items, _take_offsets(backend, rows.offsets, items.size))
    matrix = take_array(backend, rows, name)
    if matrix.ndim != 2:
        raise ValueError(
            f"{name} has {matrix.ndim} dimensions; give 2, or cprim.Rows(items, offsets)"
        )
    return rows_of_matrix(backend, matrix, lengths, apart)


def map_rows(
    backend: Backend, rows: object, call: Callable[[RowArrays], list[Array]], apart: bool = False
) -> list[Any]:
    """The results of `call`, which has an item of each for every row."""
    if is_arrow(rows):
        from ._arrow import map_column

        return map_column(rows, call)
    return [
        backend.result(output) for output in call(take_rows(backend, rows, "rows", apart=apart))
    ]


def run_in_batches(
    backend: Backend,
    rows: RowArrays,
    outputs: list[Array],
    run: Callable[[RowArrays, list[Array]], None],
    stream: Callable[[Array, list[Array]], None] | None = None,
) -> None:
    """Fills the outputs with `run`, from rows that may not all fit the device.

    `stream` does the same for one row that is larger than a batch. The rows must be in order.
    """
    items = rows[0]
    if items.device != HOST_MEMORY or items.span <= BATCH_BYTES:
        run(rows, outputs)
        return
    room = BATCH_BYTES // items.itemsize
    begins, ends = (backend.to_numpy(bound).astype(np.int64, copy=False) for bound in rows[1:])
    first = 0
    while first < len(begins):
        origin = int(begins[first])
        fitting = int(ends[first : first + BATCH_ROWS].searchsorted(origin + room, "right"))
        count = max(fitting, 1)
        batch = slice(first, first + count)
        own_items = items.part(origin, int(ends[batch][-1]) - origin)
        own_outputs = [output.part(first, count) for output in outputs]
        if fitting == 0 and stream is not None:
            stream(own_items, own_outputs)
        else:
            bounds = host_array(begins[batch] - origin), host_array(ends[batch] - origin)
            run((own_items, *bounds), own_outputs)
        first += count
