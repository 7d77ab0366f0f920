"""Prompt lookup for speculative decoding."""

from typing import Any, NamedTuple

from . import _core, _library
from ._arguments import take_count, take_size
from ._rows import AnyRows, backend_of_rows, take_rows
from ._types import Integers, items_dtype


class Suffixes(NamedTuple):
    positions: Any
    lengths: Any
    drafts: Any


def longest_suffix(
    tokens: AnyRows,
    lengths: "Integers | None" = None,
    shortest: int = 2,
    longest: int = 5,
    draft: int = 4,
    latest: bool = False,
    *,
    device: int | None = None,
) -> Suffixes:
    """For each row, the longest suffix of `shortest` to `longest` tokens that also starts earlier.

    Row r is tokens[r, :lengths[r]], or that of Rows. The result has the earliest such start, or the
    latest, and the suffix's length; with none, -1 and 0. Its drafts are the `draft` tokens that
    follow there, padded with -1, which in an unsigned type is its largest value.
    """
    backend = backend_of_rows(tokens, device)
    rows = take_rows(backend, tokens, "tokens", lengths)
    count = rows[1].size
    outputs = (
        backend.empty((count,)),
        backend.empty((count,)),
        backend.empty((count, take_size(draft, "draft", count)), items_dtype(rows[0])),
    )
    flags = _core.MINUS_ONE | (_core.LATEST if latest else 0)
    sizes = take_count(shortest, "shortest"), take_count(longest, "longest")
    _library.longest_suffix(backend.queue(), flags, rows, *sizes, *outputs)
    return Suffixes(*map(backend.result, outputs))
