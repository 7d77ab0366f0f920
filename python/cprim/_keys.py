"""Many keys in one pass."""

import operator
from collections.abc import Iterable
from typing import Any, NamedTuple, SupportsIndex

import numpy as np

from . import _core, _library
from ._arguments import (
    lets_go,
    match_flags,
    packed,
    take_data,
)
from ._backend import Queue, RowArrays, host_array
from ._chunk_search import CountEachKey, FindAll
from ._chunked import goes_by_chunks, search_chunks, take_limit
from ._core import Array
from ._dispatch import backend_of
from ._key_list import as_rows, copy_keys, from_state, to_state
from ._pattern_set import PatternSet, RowMatches
from ._results import list_matches
from ._rows import AnyRows, Rows, backend_of_rows, map_rows, run_in_batches
from ._types import Data, Key


class KeyMatches(NamedTuple):
    positions: Any
    which: Any


class Keys(PatternSet):
    """A set of keys to search for together. They are numbered from 0, in the order given.

    The first search on a device, in data of a type, builds the set's tables there and waits.
    """

    def __init__(self, keys: "Iterable[Key] | Rows", ignore_case: bool = False) -> None:
        self._keys = copy_keys(keys)
        self._ignore_case = ignore_case
        super().__init__()

    def __len__(self) -> int:
        return len(self._keys.offsets) - 1

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        state = {"version": 2, **to_state(self._keys, operator.index(protocol))}
        return Keys, ((), self._ignore_case), state

    def __setstate__(self, state: dict[str, Any]) -> None:
        version = state.get("version", 1)
        if version == 1:
            self._keys = copy_keys(state["_keys"])
        elif version == 2:
            self._keys = from_state(state)
        else:
            raise self._unknown_pickle(version)

    def _longest(self) -> int:
        return int(np.diff(self._keys.offsets).max(initial=0))

    def _build_table(self, queue: Queue, type: int) -> object:
        flags = match_flags(True, self._ignore_case)
        return _library.keys_create(queue, flags, as_rows(self._keys, type))

    @lets_go
    def find_all(
        self,
        data: Data,
        overlapping: bool = True,
        limit: int | None = None,
        *,
        device: int | None = None,
    ) -> KeyMatches:
        """Every match's position and key number, by position and then by key.

        With overlapping=False it takes the longest of the leftmost matches and goes on from its
        end. `limit` is as in cprim.find_all.
        """
        if goes_by_chunks(data, overlapping, "Keys.find_all"):
            in_chunks = FindAll(self._longest(), device, 2, take_limit(limit))
            return KeyMatches(*search_chunks(data, self, in_chunks))
        backend = backend_of(data, device)
        items = packed(backend, take_data(backend, data))
        table = self._table(backend, items.type)
        flags = match_flags(overlapping)

        def search(outputs: list[Array], total: Array | None) -> None:
            _library.keys_find_all(
                backend.queue(), flags, items, table, outputs[0], outputs[1], total
            )

        return KeyMatches(*list_matches(backend, items, search, 2, limit))

    @lets_go
    def count(self, data: Data, overlapping: bool = True, *, device: int | None = None) -> Any:
        """For each key, how many of find_all's matches are of it."""
        if goes_by_chunks(data, overlapping, "Keys.count"):
            return search_chunks(data, self, CountEachKey(self._longest(), device, len(self)))[0]
        backend = backend_of(data, device)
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
