"""Scans and reductions."""

from typing import Any, Literal

from . import _core, _library
from ._arguments import lets_go, packed, take_last_axis
from ._backend import RowArrays
from ._core import Array
from ._dispatch import backend_of
from ._rows import AnyRows, backend_of_rows, map_rows, rows_of_matrix, run_in_batches
from ._types import Data, items_dtype, sum_dtype

OPS = {"add": _core.ADD, "min": _core.MIN, "max": _core.MAX}


@lets_go
def cumsum(x: Data, *, device: int | None = None) -> Any:
    """The running sums along the last axis. Integers add up in 64 bits, as in NumPy."""
    backend = backend_of(x, device)
    items = take_last_axis(backend, x)
    backend.refuse_gradient(items)
    sums = backend.empty(items.shape, sum_dtype(items_dtype(items)))
    if items.ndim == 1:
        _library.scan(backend.queue(), 0, items, _core.ADD, sums, None)
    else:
        rows = rows_of_matrix(backend, packed(backend, items))  # the sums have no gaps either
        _library.scan_rows(backend.queue(), 0, rows, _core.ADD, sums)
    return backend.result(sums)


@lets_go
def reduce_rows(
    rows: AnyRows, op: Literal["add", "min", "max"], *, device: int | None = None
) -> Any:
    """The sum, least or greatest item of each row. An empty row gives the operation's identity."""
    if op not in OPS:
        raise ValueError(f"op is {op!r}; use 'add', 'min' or 'max'")
    backend = backend_of_rows(rows, device)

    def run(batch: RowArrays, outputs: list[Array]) -> None:
        _library.reduce_rows(backend.queue(), 0, batch, OPS[op], outputs[0])

    def reduce(input: RowArrays) -> list[Array]:
        items, begins, _ = input
        backend.refuse_gradient(items)
        dtype = sum_dtype(items_dtype(items)) if op == "add" else items_dtype(items)
        # The library takes booleans for bytes, so the least of none is 255.
        results = backend.empty(begins.shape, "uint8" if dtype == "bool" else dtype)
        run_in_batches(backend, input, [results], run)
        if dtype == "bool":
            with backend.scope():
                results = backend.wrap(results.source != 0)
        return [results]

    return map_rows(backend, rows, reduce)[0]
