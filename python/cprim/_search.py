"""Searches for one key."""

from collections.abc import Callable
from typing import Any

import numpy as np

from . import _core, _library
from ._arguments import let_go, lets_go, match_flags, take_data, take_key
from ._backend import Backend, Queue, RowArrays, host_array
from ._chunk_search import Count, FindAll, First, GreedyCount, GreedyFindAll, Last
from ._chunked import is_chunked, item_type, search_chunks, take_limit
from ._core import Array
from ._dispatch import backend_of
from ._results import list_matches
from ._rows import AnyRows, backend_of_rows, map_rows, run_in_batches
from ._types import NAMES, Data, Key


class _OneKey:
    """A key with the methods that a search in chunks asks of a pattern."""

    def __init__(self, data: object, key: Key, ignore_case: bool = False) -> None:
        backend, type = Backend(), item_type(data)
        if ignore_case and type != _core.U8:
            raise ValueError(f"ignore_case needs uint8 data, and this is {NAMES[type]}")
        # A list suits a chunk on any device.
        self.items = backend.to_numpy(take_key(backend, key, type)).reshape(-1).tolist()
        self.ignore_case = ignore_case

    def __len__(self) -> int:
        return len(self.items)

    def find(self, data: Data, *, device: int | None) -> Any:
        return find(data, self.items, device=device)

    def rfind(self, data: Data, *, device: int | None) -> Any:
        return rfind(data, self.items, device=device)

    def count(self, data: Data, overlapping: bool, *, device: int | None) -> Any:
        return count(data, self.items, overlapping, self.ignore_case, device=device)

    def find_all(self, data: Data, overlapping: bool, *, device: int | None) -> list[Any]:
        return [find_all(data, self.items, overlapping, self.ignore_case, device=device)]


def _position(
    search: Callable[[Queue, int, Array, Array, Array], None],
    in_chunks: type[First],
    data: Data,
    key: Key,
    device: int | None,
) -> Any:
    if is_chunked(data):
        pattern = _OneKey(data, key)
        return search_chunks(data, pattern, in_chunks(len(pattern), device))[0]
    backend = backend_of(data, device)
    items = take_data(backend, data)
    wanted = take_key(backend, key, items.type)
    position = backend.empty(())
    search(backend.queue(), _core.MINUS_ONE, items, wanted, position)
    return backend.result(position)


def find(data: Data, key: Key, *, device: int | None = None) -> Any:
    """Where the key first occurs, or -1, like bytes.find."""
    try:  # lets_go would add to the time of a small call
        return _position(_library.search, First, data, key, device)
    except BaseException as error:
        let_go(error, data, key)
        raise


def rfind(data: Data, key: Key, *, device: int | None = None) -> Any:
    """Where the key last occurs, or -1, like bytes.rfind."""
    try:
        return _position(_library.find_end, Last, data, key, device)
    except BaseException as error:
        let_go(error, data, key)
        raise


@lets_go
def count(
    data: Data,
    key: Key,
    overlapping: bool = False,
    ignore_case: bool = False,
    *,
    device: int | None = None,
) -> Any:
    """How often the key occurs, like bytes.count. `ignore_case` folds ASCII letters."""
    if is_chunked(data):
        pattern = _OneKey(data, key, ignore_case)
        kind = Count if overlapping or len(pattern) <= 1 else GreedyCount
        return search_chunks(data, pattern, kind(len(pattern), device))[0]
    backend = backend_of(data, device)
    items = take_data(backend, data)
    wanted = take_key(backend, key, items.type)
    if wanted.size == 0:
        return backend.result(backend.full((), items.size + 1))
    total = backend.empty(())
    _library.count(backend.queue(), match_flags(overlapping, ignore_case), items, wanted, total)
    return backend.result(total)


@lets_go
def find_all(
    data: Data,
    key: Key,
    overlapping: bool = False,
    ignore_case: bool = False,
    limit: int | None = None,
    *,
    device: int | None = None,
) -> Any:
    """The positions of the key, in ascending order.

    With a `limit` there are exactly that many, padded with -1, and the call does not wait.
    """
    if is_chunked(data):
        pattern = _OneKey(data, key, ignore_case)
        if len(pattern) == 0:
            raise ValueError("key is empty, and would match everywhere")
        kind = FindAll if overlapping or len(pattern) == 1 else GreedyFindAll
        return search_chunks(data, pattern, kind(len(pattern), device, 1, take_limit(limit)))[0]
    backend = backend_of(data, device)
    items = take_data(backend, data)
    wanted = take_key(backend, key, items.type)
    flags = match_flags(overlapping, ignore_case)

    def search(outputs: list[Array], total: Array | None) -> None:
        _library.find_all(backend.queue(), flags, items, wanted, outputs[0], total)

    return list_matches(backend, items, search, 1, limit)[0]


@lets_go
def find_rows(
    rows: AnyRows, key: Key, ignore_case: bool = False, *, device: int | None = None
) -> Any:
    """Where the key first occurs in each row, or -1.

    `rows` is a 2-D array, Rows, or a column of strings, bytes or lists, whose nulls stay null.
    """
    backend = backend_of_rows(rows, device)
    flags = _core.MINUS_ONE | (_core.IGNORE_CASE if ignore_case else 0)

    def search(input: RowArrays) -> list[Array]:
        wanted = take_key(backend, key, input[0].type)
        keys = wanted, host_array(np.array([0])), host_array(np.array([wanted.size]))
        positions = backend.empty(input[1].shape)
        run_in_batches(
            backend,
            input,
            [positions],
            lambda batch, out: _library.search_rows(backend.queue(), flags, batch, keys, out[0]),
            lambda row, out: _library.search(backend.queue(), flags, row, wanted, out[0]),
        )
        return [positions]

    return map_rows(backend, rows, search)[0]
