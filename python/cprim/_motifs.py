"""Many motifs in one pass."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from . import _core, _library
from ._arguments import TEXT, lets_go, match_flags, packed, take_count, take_data
from ._backend import Backend, Queue, RowArrays
from ._chunk_search import CountEachKey, FindAll
from ._chunked import goes_by_chunks, search_chunks, take_limit
from ._core import Array
from ._dispatch import backend_of
from ._match_batches import Batch, Column, all_matches, by_row, count_each, join, without_overlap
from ._motif import Syntax, check_syntax, parse_motif
from ._pattern_set import PatternSet, RowMatches
from ._results import list_matches
from ._rows import AnyRows, backend_of_rows, map_rows
from ._types import Data


class MotifSetMatches(NamedTuple):
    positions: Any
    which: Any
    mismatches: Any


def _for_each_text(given: Any, texts: int, name: str) -> list[Any]:
    """From one value for all, or one for each."""
    if hasattr(given, "tolist"):
        given = given.tolist()
    if isinstance(given, TEXT) or not isinstance(given, Iterable):
        return [given] * texts
    values = list(given)
    if len(values) != texts:
        raise ValueError(f"{name} has {len(values)} items; give one value, or {texts}")
    return values


def _refuse_graph(backend: Backend, call: str) -> None:
    if backend.is_capturing():
        raise ValueError(f"{call} waits for the matches, so a graph cannot capture it")


def _bounds_on_host(backend: Backend, rows: RowArrays) -> tuple[Column, Column]:
    """Clamped as the library clamps them."""
    items = rows[0].span // rows[0].itemsize
    # float64 holds every position, and unlike int64 does not wrap a huge uint64.
    begins, ends = (
        backend.to_numpy(bound).astype(np.float64).clip(0, items).astype(np.int64)
        for bound in rows[1:]
    )
    falls = np.flatnonzero(begins[1:] < begins[:-1])
    if falls.size:
        raise ValueError(f"offsets[{falls[0] + 1}] is less than the one before it")
    return begins, np.maximum(begins, ends)


class Motifs(PatternSet):
    """A set of motifs to search for together. They are numbered from 0, in the order given.

    Each matches as its Motif would. `syntax` and `mismatches` are one value, or one for each text.
    The first search on a device builds the set's tables there and waits.
    """

    def __init__(
        self,
        texts: Iterable[str | bytes],
        syntax: Syntax | Iterable[Syntax] = "text",
        mismatches: int | Iterable[int] = 0,
        ignore_case: bool = False,
    ) -> None:
        if isinstance(texts, TEXT):
            raise TypeError(f"texts is a single {type(texts).__name__}; give a list of motifs")
        # A value that is meant for all is no one motif's fault.
        if isinstance(syntax, str):
            check_syntax(syntax)
        if isinstance(mismatches, int):
            take_count(mismatches, "mismatches")
        listed = [text.as_py() if hasattr(text, "as_py") else text for text in texts]
        self._parse(
            listed,
            _for_each_text(syntax, len(listed), "syntax"),
            _for_each_text(mismatches, len(listed), "mismatches"),
        )
        self._ignore_case = ignore_case
        super().__init__()

    def _parse(
        self, texts: list[str | bytes], syntaxes: list[Syntax], mismatches: list[int]
    ) -> None:
        parsed = []
        for number, arguments in enumerate(zip(texts, syntaxes, mismatches, strict=True)):
            try:
                parsed.append(parse_motif(*arguments))
            except (TypeError, ValueError) as error:
                kind = TypeError if isinstance(error, TypeError) else ValueError
                raise kind(f"motif {number}: {error}") from None
        self._arguments = {"texts": texts, "syntaxes": syntaxes, "mismatches": mismatches}
        self._motifs = tuple(motif for motif, _ in parsed)
        self._lengths = np.array([length for _, length in parsed], np.int64)

    def __len__(self) -> int:
        return len(self._motifs)

    def __reduce__(self) -> tuple[Any, ...]:
        return Motifs, ((), "text", 0, self._ignore_case), {"version": 1, **self._arguments}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] != 1:
            raise self._unknown_pickle(state["version"])
        self._parse(state["texts"], state["syntaxes"], state["mismatches"])

    def _longest(self) -> int:
        return int(self._lengths.max(initial=0))

    def _build_table(self, queue: Queue, type: int) -> object:
        return _library.motif_set_create(queue, match_flags(True, self._ignore_case), self._motifs)

    def _list(
        self, backend: Backend, items: Array, outputs: list[Array], total: Array | None
    ) -> None:
        table = self._table(backend, _core.U8)
        positions, which, mismatches = outputs
        _library.motif_set_find_all(
            backend.queue(), 0, items, table, positions, which, mismatches, total
        )

    def _all_matches(self, backend: Backend, items: Array, span: range) -> Iterator[Batch]:
        return all_matches(partial(self._list, backend), items, span, self._lengths)

    def _without_overlap(self, backend: Backend, items: Array, call: str) -> Iterator[Batch]:
        _refuse_graph(backend, f"{call} with overlapping=False")
        return without_overlap(self._all_matches(backend, items, range(items.size)), self._lengths)

    @lets_go
    def find_all(
        self,
        data: Data,
        overlapping: bool = True,
        limit: int | None = None,
        *,
        device: int | None = None,
    ) -> MotifSetMatches:
        """Every match's position, motif number and mismatches, by position and then by motif.

        With overlapping=False it takes the longest of the leftmost matches, and the lowest number
        among equals, and goes on from its end; the call then waits. `limit` is as in
        cprim.find_all.
        """
        if goes_by_chunks(data, overlapping, "Motifs.find_all"):
            in_chunks = FindAll(self._longest(), device, 3, take_limit(limit))
            return MotifSetMatches(*search_chunks(data, self, in_chunks))
        backend = backend_of(data, device)
        items = packed(backend, take_data(backend, data))
        if overlapping:
            search = partial(self._list, backend, items)
            return MotifSetMatches(*list_matches(backend, items, search, 3, limit))
        columns = join(self._without_overlap(backend, items, "Motifs.find_all"), take_limit(limit))
        return MotifSetMatches(*(backend.result(backend.output_of(each)) for each in columns))

    @lets_go
    def count(self, data: Data, overlapping: bool = True, *, device: int | None = None) -> Any:
        """For each motif, how many of find_all's matches are of it."""
        if goes_by_chunks(data, overlapping, "Motifs.count"):
            return search_chunks(data, self, CountEachKey(self._longest(), device, len(self)))[0]
        backend = backend_of(data, device)
        items = packed(backend, take_data(backend, data))
        if not overlapping:
            taken = self._without_overlap(backend, items, "Motifs.count")
            return backend.result(backend.output_of(count_each(taken, len(self))))
        table = self._table(backend, _core.U8)
        counts = backend.empty((len(self),))
        _library.motif_set_count(backend.queue(), 0, items, table, counts)
        return backend.result(counts)

    @lets_go
    def find_rows(self, rows: AnyRows, *, device: int | None = None) -> RowMatches:
        """For each row, its first match's position and motif, or -1, and how many matches it has.

        Matches that overlap all count. `rows` is as in cprim.find_rows. The call waits.
        """
        backend = backend_of_rows(rows, device)
        _refuse_graph(backend, "Motifs.find_rows")

        def search(input: RowArrays) -> list[Array]:
            begins, ends = _bounds_on_host(backend, input)
            span = range(begins[0], ends.max()) if begins.size else range(0)
            matches = self._all_matches(backend, input[0], span)
            return list(map(backend.output_of, by_row(matches, self._lengths, begins, ends)))

        return RowMatches(*map_rows(backend, rows, search, apart=True))
