"""All the matches of a set of motifs, brought to the host in batches of bounded size.

The library lists and counts such matches, but has no form for rows or without overlap. Those are
worked out here, so they wait for the device, and their time grows with the number of all matches.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._backend import host_array
from ._core import Array

Column: TypeAlias = NDArray[np.int64]
# From the items, it fills an output for each field of a Batch, and the total.
Lister: TypeAlias = Callable[[Array, list[Array], Array], None]

BATCH_MATCHES = 1 << 20
FIRST_STARTS = 1 << 24  # that the first search covers, before the matches' density is known


class Batch(NamedTuple):
    """By position and then by motif. It has all the matches of its positions, and at least one."""

    positions: Column
    which: Column
    mismatches: Column

    def take(self, chosen: slice | NDArray[np.intp]) -> "Batch":
        return Batch(*(column[chosen] for column in self))


def all_matches(search: Lister, items: Array, span: range, lengths: Column) -> Iterator[Batch]:
    """Those that lie within a span of the items. `lengths` has each motif's."""
    reach = int(lengths.max(initial=1)) - 1
    start, starts = span.start, FIRST_STARTS
    while True:  # an empty span is searched too, so that its type is checked
        searched = items.part(start, min(starts + reach, span.stop - start))
        # More than can start at one position, so that every search gets further.
        room = min(BATCH_MATCHES + lengths.size, searched.size * lengths.size + 1)
        batch = Batch(*(np.empty(room, np.int64) for _ in Batch._fields))
        total = np.empty((), np.int64)
        search(searched, list(map(host_array, batch)), host_array(total))
        if total > room:  # the last position may have more matches than were listed
            covered = min(int(batch.positions[-1]), starts)
            starts = covered
        else:
            covered = starts
            starts *= 2 if 2 * total <= room else 1
        count = int(batch.positions[: min(int(total), room)].searchsorted(covered))
        if count:
            batch.positions[:count] += start
            yield batch.take(slice(count))
        start += covered
        if start >= span.stop:
            return


def _longest_at_each_position(batch: Batch, lengths: Column) -> Batch:
    """Of equals, the motif with the lowest number."""
    order = np.lexsort((-lengths[batch.which], batch.positions))
    return batch.take(order[np.flatnonzero(np.diff(batch.positions, prepend=-1))])


def without_overlap(batches: Iterable[Batch], lengths: Column) -> Iterator[Batch]:
    """Takes the longest of the leftmost matches, and goes on from its end."""
    end = 0
    for batch in batches:
        longest = _longest_at_each_position(batch, lengths)
        ends = longest.positions + lengths[longest.which]
        following = longest.positions.searchsorted(ends).tolist()
        taken = []
        match = int(longest.positions.searchsorted(end))
        while match < len(following):
            taken.append(match)
            match = following[match]
        if taken:
            end = int(ends[taken[-1]])
            yield longest.take(np.array(taken))


def join(batches: Iterable[Batch], limit: int | None) -> list[Column]:
    """With a limit, exactly that many matches, padded with -1."""
    if limit is None:
        nothing = Batch(*(np.empty(0, np.int64) for _ in Batch._fields))
        return [np.concatenate(column) for column in zip(nothing, *batches, strict=True)]
    columns = [np.full(limit, -1, np.int64) for _ in Batch._fields]
    filled = 0
    for batch in batches:
        count = min(batch.positions.size, limit - filled)
        for column, found in zip(columns, batch, strict=True):
            column[filled : filled + count] = found[:count]
        filled += count
        if filled == limit:
            break
    return columns


def count_each(batches: Iterable[Batch], motifs: int) -> Column:
    counts = np.zeros(motifs, np.int64)
    for batch in batches:
        counts += np.bincount(batch.which, minlength=motifs)
    return counts


def by_row(batches: Iterable[Batch], lengths: Column, begins: Column, ends: Column) -> list[Column]:
    """The fields of RowMatches. The rows are in order, and no match starts before the first."""
    positions, which = (np.full(begins.size, -1, np.int64) for _ in range(2))
    counts = np.zeros(begins.size, np.int64)
    for batch in batches:
        row_of_match = begins.searchsorted(batch.positions, "right") - 1
        inside = np.flatnonzero(batch.positions + lengths[batch.which] <= ends[row_of_match])
        rows, firsts, found = np.unique(row_of_match[inside], return_index=True, return_counts=True)
        is_new = counts[rows] == 0
        new_rows, first_matches = rows[is_new], batch.take(inside[firsts[is_new]])
        positions[new_rows] = first_matches.positions - begins[new_rows]
        which[new_rows] = first_matches.which
        counts[rows] += found
    return [positions, which, counts]
