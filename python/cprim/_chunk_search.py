"""Searches of data that lies in chunks, with the results of the whole.

No chunk is copied or moved. Each is first searched alone, which also yields its head and tail: one
item less than the longest match, from either end. Its seam is its tail and then as many items of
the following heads. A match belongs to the chunk in which it starts, so it lies wholly in that
chunk or starts in its tail and lies wholly in its seam, however short the chunks are.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._dispatch import read_numbers

# Anything with the `count` and `find_all` of a Motif. First and Last need `find` and `rfind` too.
Pattern: TypeAlias = Any
# A chunk's share of the result, or that of several. The first column of a list has positions.
Columns: TypeAlias = list[NDArray[np.int64]]


class Searched(NamedTuple):
    found: Any
    size: int
    head: NDArray[Any]
    tail: NDArray[Any]


class Share(NamedTuple):
    columns: Columns
    covered: int = 0  # how many of the later chunks' items the last match takes


def _column(*numbers: int) -> NDArray[np.int64]:
    return np.array(numbers, np.int64)


@dataclass(frozen=True)
class Search(ABC):
    longest: int  # of the matches
    device: int | None

    is_greedy: ClassVar[bool] = False  # whether a chunk needs `covered` from the one before it

    @property
    def reach(self) -> int:
        return max(self.longest - 1, 0)

    @property
    def result_chunks(self) -> tuple[tuple[int], ...] | None:
        """Each result's shape, as Dask has it. With None it is a column of each share in turn."""
        return ()

    @property
    def result_count(self) -> int:
        return 1

    def search_chunk(self, chunk: Any, pattern: Pattern) -> Searched:
        if isinstance(chunk, np.ndarray):  # one that came in Dask's messages may not be aligned
            chunk = np.require(chunk, requirements="A")
        size = len(chunk)
        found = self._search(pattern, chunk)
        edges = chunk[: self.reach], chunk[max(size - self.reach, 0) :]
        return Searched(found, size, *(read_numbers(edge, "data").copy() for edge in edges))

    def share_of(
        self,
        pattern: Pattern,
        searched: Searched,
        span: range,
        covered: int,
        *heads: NDArray[Any],
    ) -> Share:
        """`span` has the chunk's positions in the whole."""
        if searched.size != len(span):
            raise ValueError(
                f"the chunk at {span.start} has {searched.size} items, not {len(span)} as declared"
            )
        seam = np.concatenate([searched.tail, *heads])[: len(searched.tail) + self.reach]
        positions, *others = self._matches(pattern, seam)
        is_own = positions < len(searched.tail)
        positions = positions + (searched.size - len(searched.tail))
        from_tail = [column[is_own] for column in (positions, *others)]
        return self._join(searched, from_tail, span.start, covered)

    def merge(self, *parts: Columns) -> Columns:
        return self._reduce([np.concatenate(column) for column in zip(*parts, strict=True)])

    def finish(self, columns: Columns) -> list[Any]:
        return [columns[0][0] if columns[0].size else np.int64(-1)]

    def _matches(self, pattern: Pattern, items: Any, overlapping: bool = True) -> Columns:
        if self.longest == 0:  # an empty key or set, whose matches cross no seam
            return [_column()] * max(self.result_count, 2)
        found = pattern.find_all(items, overlapping, device=self.device)
        return [read_numbers(column, "a result") for column in found]

    @abstractmethod
    def _search(self, pattern: Pattern, chunk: Any) -> Any: ...

    @abstractmethod
    def _join(self, searched: Searched, from_tail: Columns, origin: int, covered: int) -> Share:
        """`from_tail` has the matches that start in the tail, with positions in the chunk."""

    @abstractmethod
    def _reduce(self, columns: Columns) -> Columns: ...


class First(Search):
    def _search(self, pattern: Pattern, chunk: Any) -> NDArray[np.int64]:
        position = int(pattern.find(chunk, device=self.device))
        return _column(position) if position >= 0 else _column()

    def _join(self, searched: Searched, from_tail: Columns, origin: int, covered: int) -> Share:
        return Share(self.merge([searched.found + origin], [from_tail[0] + origin]))

    def _reduce(self, columns: Columns) -> Columns:
        return [columns[0][:1]]


class Last(First):
    def _search(self, pattern: Pattern, chunk: Any) -> NDArray[np.int64]:
        position = int(pattern.rfind(chunk, device=self.device))
        return _column(position) if position >= 0 else _column()

    def _reduce(self, columns: Columns) -> Columns:
        return [columns[0][-1:]]


class Count(Search):
    """Of matches that have one length, and may overlap."""

    def _search(self, pattern: Pattern, chunk: Any) -> Any:
        if self.longest == 0:  # an empty key matches before each item, and at the very end
            return len(chunk)
        return int(pattern.count(chunk, True, device=self.device))

    def _join(self, searched: Searched, from_tail: Columns, origin: int, covered: int) -> Share:
        return Share([_column(searched.found + from_tail[0].size)])

    def _reduce(self, columns: Columns) -> Columns:
        return [columns[0].sum(keepdims=True)]

    def finish(self, columns: Columns) -> list[Any]:
        return [columns[0][0] + (self.longest == 0)]


@dataclass(frozen=True)
class CountEachKey(Search):
    """A share has only the keys or motifs that occur, since most of a large set do not."""

    keys: int

    @property
    def result_chunks(self) -> tuple[tuple[int], ...]:
        return ((self.keys,),)

    def _search(self, pattern: Pattern, chunk: Any) -> Columns:
        counts = read_numbers(pattern.count(chunk, device=self.device), "a result")
        which = np.flatnonzero(counts)
        # A short key may lie wholly in the tail, where the seam finds it again.
        in_tail = self._matches(pattern, chunk[max(len(chunk) - self.reach, 0) :])[1]
        return self.merge([which, counts[which]], [in_tail, np.full_like(in_tail, -1)])

    def _join(self, searched: Searched, from_tail: Columns, origin: int, covered: int) -> Share:
        which = from_tail[1]
        return Share(self.merge(searched.found, [which, np.ones_like(which)]))

    def _reduce(self, columns: Columns) -> Columns:
        which, places = np.unique(columns[0], return_inverse=True)
        counts = np.zeros(which.size, np.int64)
        np.add.at(counts, places, columns[1])
        return [which, counts]

    def finish(self, columns: Columns) -> list[Any]:
        counts = np.zeros(self.keys, np.int64)
        counts[columns[0]] = columns[1]
        return [counts]


@dataclass(frozen=True)
class FindAll(Search):
    """Of matches that may overlap."""

    columns: int
    limit: int | None

    @property
    def result_chunks(self) -> tuple[tuple[int], ...] | None:
        return None if self.limit is None else ((self.limit,),)

    @property
    def result_count(self) -> int:
        return self.columns

    def _search(self, pattern: Pattern, chunk: Any) -> Any:
        columns = self._matches(pattern, chunk)
        before_tail = columns[0].searchsorted(len(chunk) - self.reach)
        return self._reduce([column[:before_tail] for column in columns])

    def _join(self, searched: Searched, from_tail: Columns, origin: int, covered: int) -> Share:
        positions, *others = self.merge(searched.found, from_tail)
        return Share([positions + origin, *others])

    def _reduce(self, columns: Columns) -> Columns:
        return (
            columns if self.limit is None else [column[: self.limit].copy() for column in columns]
        )

    def finish(self, columns: Columns) -> list[Any]:
        if self.limit is None:
            return columns
        padding = 0, self.limit - columns[0].size
        return [np.pad(column, padding, constant_values=-1) for column in columns]


# ---- One key without overlap
#
# Which matches are taken depends on how far the match before reaches into the chunk. So that the
# chunks need not wait for each other, each is searched for every start that this may leave it.
# There is just one, unless a match begins in the chunk's head.


class _Taken(NamedTuple):
    """The matches that are taken from a start on."""

    start: int
    total: int
    end: int  # of the last, if that matters
    positions: NDArray[np.int64]


class _Greedy(Search):
    is_greedy = True

    def _choices(self, pattern: Pattern, chunk: Any) -> list[_Taken]:
        @cache
        def taken_from(start: int) -> NDArray[np.int64]:
            return self._matches(pattern, chunk[start:], overlapping=False)[0] + start

        in_head = self._matches(pattern, chunk[: 2 * self.reach])[0]
        starts = [*in_head.tolist(), self.reach]
        lists = map(taken_from, starts)
        if len(in_head) > 2:
            # Three matches so close are evenly spaced, and begin a run of such. A search for each
            # start would take time in proportion to the key. Within the run, arithmetic serves.
            every = self._matches(pattern, chunk)[0]
            gaps = np.diff(every, append=-1)
            run = every[: np.flatnonzero(gaps != gaps[0])[0] + 1]
            step = -(-self.longest // gaps[0])

            def through_run(start: int) -> NDArray[np.int64]:
                in_run = run[run.searchsorted(start) :: step]
                following = every.searchsorted(in_run[-1] + self.longest if in_run.size else start)
                if following == every.size:
                    return in_run.copy()
                return np.concatenate([in_run, taken_from(int(every[following]))])

            lists = map(through_run, starts)
        return [
            _Taken(start, taken.size, int(taken[-1]) + self.longest if taken.size else 0, taken)
            for start, taken in zip(starts, lists, strict=True)
        ]

    def _choose(
        self, searched: Searched, crossing: Sequence[int], covered: int
    ) -> tuple[_Taken, NDArray[np.int64], int]:
        """What is taken within the chunk and across its end, and how far that reaches past it."""
        taken = next(choice for choice in searched.found if choice.start >= covered)
        end = max(covered, taken.end)
        # They all hold the chunk's last item, so at most one is taken.
        across = _column(*[position for position in crossing if position >= end][:1])
        if across.size:
            end = int(across[0]) + self.longest
        return taken, across, max(end - searched.size, 0)


class GreedyCount(_Greedy, Count):
    def _search(self, pattern: Pattern, chunk: Any) -> list[_Taken]:
        edges = chunk[: 2 * self.reach], chunk[max(len(chunk) - 2 * self.reach, 0) :]
        if not any(self._matches(pattern, edge)[0].size for edge in edges):
            total = int(pattern.count(chunk, False, device=self.device))
            return [_Taken(self.reach, total, 0, _column())]
        return [choice._replace(positions=_column()) for choice in self._choices(pattern, chunk)]

    def _join(self, searched: Searched, from_tail: Columns, origin: int, covered: int) -> Share:
        taken, across, covered = self._choose(searched, from_tail[0].tolist(), covered)
        return Share([_column(taken.total + across.size)], covered)


class GreedyFindAll(_Greedy, FindAll):
    def _search(self, pattern: Pattern, chunk: Any) -> list[_Taken]:
        return self._choices(pattern, chunk)

    def _join(self, searched: Searched, from_tail: Columns, origin: int, covered: int) -> Share:
        taken, across, covered = self._choose(searched, from_tail[0].tolist(), covered)
        return Share(self.merge([taken.positions + origin], [across + origin]), covered)
