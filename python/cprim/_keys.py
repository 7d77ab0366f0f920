"""Many keys in one pass."""

import uuid
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from . import _core, _library
from ._arguments import (
    NUMBERS,
    TEXT,
    check_text_fits,
    lets_go,
    match_flags,
    packed,
    take_data,
)
from ._backend import Backend, RowArrays, host_array
from ._core import Array
from ._dispatch import backend_of, read_numbers
from ._results import list_matches
from ._rows import AnyRows, backend_of_rows, map_rows, run_in_batches
from ._types import DTYPES, Data, Key, convert, from_list

# Keys that are converted together. One by one, a million would take seconds.
BATCH = 1024


class KeyMatches(NamedTuple):
    positions: Any
    which: Any


class RowMatches(NamedTuple):
    positions: Any
    which: Any
    counts: Any


def _copy_key(key: Any, name: str) -> bytes | NDArray[Any]:
    if hasattr(key, "as_py"):  # one item of an Arrow array
        key = key.as_py()
    if isinstance(key, TEXT):
        copy: bytes | NDArray[Any] = key.encode() if isinstance(key, str) else bytes(key)
    else:
        numbers = from_list(key, name) if isinstance(key, NUMBERS) else read_numbers(key, name)
        if numbers.ndim != 1:
            raise ValueError(f"{name} has {numbers.ndim} dimensions where one row is meant")
        copy = numbers.copy()
    if len(copy) == 0:
        raise ValueError(f"{name} is empty, which would match everywhere; leave it out")
    return copy


def _copy_keys(keys: Any) -> list[bytes | NDArray[Any]]:
    if isinstance(keys, TEXT):
        raise TypeError(f"keys is a single {type(keys).__name__}; give a list of keys")
    if getattr(keys, "ndim", 0) == 2 and keys.shape[1] > 0:  # one download, not one for each row
        return list(read_numbers(keys, "keys").copy())
    listed = keys.to_pylist() if hasattr(keys, "to_pylist") else keys
    return [_copy_key(key, f"key {i}") for i, key in enumerate(listed)]


def _join(keys: list[bytes | NDArray[Any]], first: int, type: int) -> bytes:
    """The items of some keys, which are numbered from `first`, in a type that must hold them."""
    arrays = [key for key in keys if not isinstance(key, bytes)]
    if len(arrays) == len(keys) and len({key.dtype for key in arrays}) == 1:
        with suppress(ValueError):  # the loop below names the key
            return convert(np.concatenate(arrays), type, "keys").tobytes()
    parts = []
    for i, key in enumerate(keys, first):
        if isinstance(key, bytes):
            check_text_fits(type, f"key {i}")
            parts.append(key)
        else:
            parts.append(convert(key, type, f"key {i}").tobytes())
    return b"".join(parts)


# PyTorch's operators take no objects, so they find a set by its handle.
BY_HANDLE: "WeakValueDictionary[str, Keys]" = WeakValueDictionary()


class Keys:
    """A set of keys to search for together. They are numbered from 0, in the order given.

    The first search on a device, in data of a type, builds the set's tables there and waits.
    """

    def __init__(self, keys: Iterable[Key], ignore_case: bool = False) -> None:
        self._keys = _copy_keys(keys)
        self._ignore_case = ignore_case
        self._tables: dict[tuple[int, int], object] = {}
        self.handle = uuid.uuid4().hex
        BY_HANDLE[self.handle] = self

    def __len__(self) -> int:
        return len(self._keys)

    def __reduce__(self) -> tuple[Any, ...]:
        return Keys, ((), self._ignore_case), {"_keys": self._keys}

    def _as_rows(self, type: int) -> RowArrays:
        parts = [_join(self._keys[i : i + BATCH], i, type) for i in range(0, len(self), BATCH)]
        items = np.frombuffer(b"".join(parts), DTYPES[type])
        offsets = np.cumsum([0, *map(len, self._keys)])
        return host_array(items, type), host_array(offsets[:-1]), host_array(offsets[1:])

    def _table(self, backend: Backend, type: int) -> object:
        device = backend.gpu
        table = self._tables.get((device, type))
        if table is None:
            if backend.is_capturing():
                raise ValueError("a graph cannot build the keys' tables; search once before it")
            flags = _core.IGNORE_CASE if self._ignore_case else 0
            rows = self._as_rows(type)
            place, stream, _, _, join = backend.queue()
            made = _library.keys_create((place, stream, None, 0, join), flags, rows)
            table = self._tables.setdefault((device, type), made)
        return table

    @lets_go
    def find_all(
        self, data: Data, overlapping: bool = True, limit: int | None = None
    ) -> KeyMatches:
        """Every match's position and key number, by position and then by key.

        With overlapping=False it takes the longest of the leftmost matches and goes on from its
        end. `limit` is as in cprim.find_all.
        """
        backend = backend_of(data)
        items = packed(backend, take_data(backend, data))
        table = self._table(backend, items.type)
        flags = match_flags(overlapping)

        def search(outputs: list[Array], total: Array | None) -> None:
            _library.keys_find_all(
                backend.queue(), flags, items, table, outputs[0], outputs[1], total
            )

        return KeyMatches(*list_matches(backend, search, 2, limit))

    @lets_go
    def count(self, data: Data, overlapping: bool = True) -> Any:
        """For each key, how many of find_all's matches are of it."""
        backend = backend_of(data)
        items = packed(backend, take_data(backend, data))
        table = self._table(backend, items.type)
        counts = backend.empty((len(self),))
        _library.keys_count(backend.queue(), match_flags(overlapping), items, table, counts)
        return backend.result(counts)

    @lets_go
    def find_rows(self, rows: AnyRows, *, device: int | None = None) -> RowMatches:
        """For each row, its first match's position and key, or -1, and how many matches it has.

        Matches that overlap all count. `rows` is as in cprim.find_rows.
        """
        backend = backend_of_rows(rows, device)

        def search(input: RowArrays) -> list[Array]:
            table = self._table(backend, input[0].type)

            def run(batch: RowArrays, outputs: list[Array]) -> None:
                positions, which, counts = outputs
                _library.keys_search_rows(
                    backend.queue(), _core.MINUS_ONE, batch, table, positions, which, counts
                )

            def stream(row: Array, outputs: list[Array]) -> None:
                position, which, count = outputs
                # With no match, find_all would leave these two unwritten.
                for output in (position, which):
                    _library.convert(backend.queue(), 0, host_array(np.array([-1])), output)
                _library.keys_find_all(backend.queue(), 0, row, table, position, which, count)

            outputs = [backend.empty(input[1].shape) for _ in RowMatches._fields]
            run_in_batches(backend, input, outputs, run, stream)
            return outputs

        return RowMatches(*map_rows(backend, rows, search))
