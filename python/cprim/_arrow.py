"""The backend for PyArrow's arrays, and their strings and lists as rows."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ._backend import Backend, RowArrays, host_array
from ._core import Array
from ._types import DTYPES as NUMPY_DTYPES

DTYPES = {pa.from_numpy_dtype(dtype): dtype for dtype in NUMPY_DTYPES.values()}


def _check_place(array: Any, name: str) -> None:
    if not getattr(array, "is_cpu", True):
        raise ValueError(f"{name} is an Arrow array on a GPU; copy it to host memory")


def _numbers(array: pa.Array, name: str) -> NDArray[Any]:
    """The items, whatever lies under the nulls."""
    if array.type not in DTYPES:
        raise TypeError(f"{name} has items of Arrow's {array.type}; use integers or floats")
    return _read(array.buffers()[1], DTYPES[array.type], array.offset, len(array))


def _read(buffer: pa.Buffer, dtype: np.dtype[Any], first: int, count: int) -> NDArray[Any]:
    if count == 0:  # the buffer may be absent
        return np.empty(0, dtype)
    return np.frombuffer(buffer, dtype, count, first * dtype.itemsize)


def _offsets(rows: pa.Array) -> NDArray[Any]:
    kind = rows.type
    if isinstance(kind, pa.FixedSizeListType | pa.FixedSizeBinaryType):
        width = kind.list_size if isinstance(kind, pa.FixedSizeListType) else kind.byte_width
        offsets: NDArray[Any] = (np.arange(len(rows) + 1) + rows.offset) * width
        return offsets
    is_large = kind in (pa.large_string(), pa.large_binary()) or pa.types.is_large_list(kind)
    dtype = np.dtype(np.int64 if is_large else np.int32)
    if len(rows) == 0:
        return np.zeros(1, dtype)
    return _read(rows.buffers()[1], dtype, rows.offset, len(rows) + 1)


def _take_rows(rows: pa.Array, name: str) -> RowArrays:
    if str(rows.type) in ("string_view", "binary_view"):  # as Polars has them
        rows = rows.cast(pa.large_binary())
    is_list = isinstance(rows.type, pa.ListType | pa.LargeListType | pa.FixedSizeListType)
    strings = (pa.string(), pa.binary(), pa.large_string(), pa.large_binary())
    if not (is_list or rows.type in strings or pa.types.is_fixed_size_binary(rows.type)):
        raise TypeError(
            f"{name} is of Arrow's {rows.type}; cast it to a string, binary or list type"
        )
    offsets = _offsets(rows)
    # Only a slice's own items are sent to the device.
    first, count = int(offsets[0]), int(offsets[-1] - offsets[0])
    if is_list:
        values = rows.values.slice(first, count)
        if values.null_count and rows.flatten().null_count:
            raise ValueError(f"a list of {name} has a null among its items; fill or drop those")
        items = _numbers(values, name)
    else:
        items = _read(rows.buffers()[-1], np.dtype(np.uint8), first, count)
    if first:
        offsets = offsets - offsets[0]
    return host_array(items), host_array(offsets[:-1]), host_array(offsets[1:])


def as_column(source: Any, name: str) -> pa.ChunkedArray | pa.Array:
    """Another library's column comes through Arrow's C interface, which copies nothing."""
    if not isinstance(source, pa.Array | pa.ChunkedArray):
        source = (pa.chunked_array if hasattr(source, "__arrow_c_stream__") else pa.array)(source)
    _check_place(source, name)
    return source


def view_column(source: Any, name: str) -> Array:
    """A column of numbers. Several chunks are copied into one."""
    column = as_column(source, name)
    if column.null_count:
        raise ValueError(f"{name} has nulls; fill or drop them")
    if isinstance(column, pa.ChunkedArray):
        column = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    return host_array(_numbers(column, name))


def spans_of_chunks(column: pa.ChunkedArray | pa.Array, small_bytes: int) -> list[range]:
    """Those of a column of numbers, with small neighbours joined. There is at least one."""
    small = small_bytes // (column.type.bit_width // 8)
    spans = [range(0)]
    for chunk in getattr(column, "chunks", [column]):
        last = spans[-1]
        if len(last) == 0 or len(last) + len(chunk) <= small:
            spans[-1] = range(last.start, last.stop + len(chunk))
        else:
            spans.append(range(last.stop, last.stop + len(chunk)))
    return spans


def as_result(numbers: Any) -> Any:
    return pa.array(numbers) if numbers.ndim else int(numbers)


class ArrowBackend(Backend):
    def result(self, array: Array) -> Any:
        return pa.array(array.source) if array.ndim == 1 else super().result(array)


def read_keys(source: Any) -> tuple[NDArray[Any], NDArray[Any], bool]:
    """A column's items, its offsets from 0, and whether it is text."""
    column = as_column(source, "keys")
    if column.null_count:
        raise ValueError("keys has nulls; drop them")
    if isinstance(column, pa.ChunkedArray):
        column = column.combine_chunks()
    if len(column) == 0:  # it may have no type
        return np.empty(0, np.uint8), np.zeros(1, np.int64), False
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    items, _, ends = _take_rows(column, "keys")
    return items.source, np.append(0, ends.source), not pa.types.is_nested(column.type)


def map_column(source: Any, call: Callable[[RowArrays], list[Array]]) -> list[Any]:
    """The outputs of `call` for each chunk, which are null where the rows are."""
    rows = as_column(source, "rows")
    if isinstance(rows, pa.ChunkedArray):
        chunks = rows.chunks or [pa.array([], rows.type)]
        results = [map_column(chunk, call) for chunk in chunks]
        return [pa.chunked_array(column) for column in zip(*results, strict=True)]
    outputs = call(_take_rows(rows, "rows"))
    nulls = rows.is_null().to_numpy(zero_copy_only=False) if rows.null_count else None
    return [pa.array(output.source, mask=nulls) for output in outputs]
