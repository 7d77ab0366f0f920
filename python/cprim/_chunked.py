"""Data in chunks: a Dask array, which is searched lazily, or an Arrow column."""

from functools import cache
from typing import Any

import numpy as np

from ._arguments import take_size
from ._backend import Backend, is_from
from ._chunk_search import Pattern, Search
from ._dispatch import exports_arrow, take_array

# Smaller chunks of a column are copied together, since each costs several calls.
SMALL_CHUNK_BYTES = 1 << 20


@cache
def _is_chunked_class(kind: type) -> bool:
    if is_from(kind, "dask.array", "Array"):
        return True
    return exports_arrow(kind) and not is_from(kind, "pyarrow", "Array")


def is_chunked(data: object) -> bool:
    kind: type = type(data)
    return _is_chunked_class(kind)


def _is_dask(data: object) -> bool:
    return is_from(type(data), "dask.array", "Array")


def goes_by_chunks(data: object, overlapping: bool, call: str) -> bool:
    """For Keys, Motif and Motifs. Without overlap, a column is copied into one array."""
    if _is_dask(data) and not overlapping:
        raise ValueError(
            f"{call} with overlapping=False does not take a Dask array, since each chunk would "
            "have to wait for the one before it"
        )
    return overlapping and is_chunked(data)


def item_type(data: Any) -> int:
    if _is_dask(data):
        return take_array(Backend(), np.empty(0, data.dtype), "data").type
    from ._arrow import as_column, view_column

    return view_column(as_column(data, "data")[:0], "data").type


def take_limit(limit: int | None) -> int | None:
    return None if limit is None else take_size(limit, "limit")


def _search_column(data: Any, pattern: Pattern, search: Search) -> list[Any]:
    from ._arrow import as_column, as_result, spans_of_chunks, view_column

    column = as_column(data, "data")

    def items(start: int, stop: int) -> Any:
        return view_column(column[start:stop], "data").source

    items(0, 0)  # which refuses a column of anything but numbers
    shares, covered = [], 0
    for span in spans_of_chunks(column, SMALL_CHUNK_BYTES):
        searched = search.search_chunk(items(span.start, span.stop), pattern)
        following = items(span.stop, span.stop + search.reach)
        columns, covered = search.share_of(pattern, searched, span, covered, following)
        shares.append(columns)
    return [as_result(result) for result in search.finish(search.merge(*shares))]


def search_chunks(data: Any, pattern: Pattern, search: Search) -> list[Any]:
    if not _is_dask(data):
        return _search_column(data, pattern, search)
    from ._dask import search_lazily

    return search_lazily(data, pattern, search)
