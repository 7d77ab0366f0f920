"""How often each value occurs."""

from typing import Any, NamedTuple

import numpy as np

from . import _library
from ._arguments import lets_go, packed, take_last_axis, take_size
from ._backend import Backend, host_array
from ._core import Array
from ._dispatch import backend_of
from ._types import FLOATS, NAMES, Data, encode, items_dtype


class UniqueCounts(NamedTuple):
    values: Any
    counts: Any


def _bins_of_rows(backend: Backend, matrix: Array, length: int) -> Array:
    """Each item's bin among those of all the rows, or -1."""
    wide = backend.empty(matrix.shape)
    _library.convert(backend.queue(), 0, packed(backend, matrix), wide)
    first_bins = backend.arange(matrix.shape[0], length)
    with backend.scope():
        bins = wide.source
        is_counted = (bins >= 0) & (bins < length)
        bins += first_bins.source[:, None] + 1
        bins *= is_counted
        bins -= 1
    return wide


@lets_go
def bincount(x: Data, length: int, *, device: int | None = None) -> Any:
    """How often each of 0 to length - 1 occurs along the last axis. Other items are left out."""
    backend = backend_of(x, device)
    items = take_last_axis(backend, x)
    if items.type in FLOATS:
        raise TypeError(f"x is {NAMES[items.type]}; use integers")
    *rows, _ = items.shape
    length = take_size(length, "length", *rows)
    counts = backend.empty((*rows, length))
    if counts.size:
        bins = _bins_of_rows(backend, items, length) if rows else items
        _library.bincount(backend.queue(), 0, bins, counts)
    return backend.result(counts)


def _count_nans(backend: Backend, ordered: Array) -> Any:
    nan = host_array(encode(np.array([np.nan]), ordered.type), ordered.type)
    first_nan = backend.empty(())
    _library.lower_bound(backend.queue(), 0, ordered, nan, first_nan)
    with backend.scope():
        return ordered.size - first_nan.source


def _count_each_nan_once(backend: Backend, counts: Array, runs: Array, nans: Any) -> None:
    """To the library all NaNs are one run, the last. To NumPy each is a value of its own."""
    places = backend.arange(counts.size).source
    with backend.scope():
        first = runs.source - backend.cast(nans > 0, "int64")
        numbers = counts.source
        numbers *= places < first
        numbers += (places >= first) & (places < first + nans)


@lets_go
def unique_counts(x: Data, limit: int | None = None, *, device: int | None = None) -> UniqueCounts:
    """The distinct values of all of x in ascending order, and how often each occurs.

    With a `limit` there are exactly that many, padded with counts of 0, and the call does not wait.
    """
    backend = backend_of(x, device)
    items = take_last_axis(backend, x)
    backend.refuse_gradient(items)
    if limit is not None:
        limit = take_size(limit, "limit")
    elif backend.is_capturing():
        raise ValueError("a graph cannot wait for the number of values; give a limit")
    dtype, is_float = items_dtype(items), items.type in FLOATS
    ordered = backend.empty((items.size,), dtype)
    keys = items if items.ndim == 1 else packed(backend, items)
    _library.sort(backend.queue(), 0, keys, ordered, None)
    nans = _count_nans(backend, ordered) if is_float else 0
    runs = backend.empty(())

    if limit is None:  # counting first costs less than copying from outputs with room for all
        _library.unique(backend.queue(), 0, ordered, None, None, runs)
        size, extra_nans = int(runs.source), max(int(nans) - 1, 0)
        if extra_nans == 0:
            values, counts = backend.empty((size,), dtype), backend.empty((size,))
            _library.unique(backend.queue(), 0, ordered, values, counts, None)
            return UniqueCounts(backend.result(values), backend.result(counts))
        limit = size + extra_nans

    values = backend.full((limit,), np.nan if is_float else 0, dtype)
    counts = backend.full((limit,), 0)
    _library.unique(backend.queue(), 0, ordered, values, counts, runs)
    if is_float:
        _count_each_nan_once(backend, counts, runs, nans)
    return UniqueCounts(backend.result(values), backend.result(counts))
