"""A search in chunks as a Dask graph. Only heads, tails and results pass between its tasks."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from operator import attrgetter, getitem
from typing import Any, TypeAlias
from weakref import WeakKeyDictionary

import dask
import dask.array as da
import numpy as np
from dask.base import get_scheduler, tokenize
from dask.highlevelgraph import HighLevelGraph
from dask.task_spec import Task, TaskRef

from ._backend import is_from
from ._chunk_search import Pattern, Search

Graph: TypeAlias = dict[Any, Task]

FAN_IN = 16  # of the tree that merges the chunks' shares

# For each set of keys or motifs, its task on the cluster that used it last.
_on_cluster: WeakKeyDictionary[Pattern, Any] = WeakKeyDictionary()


def _is_kept(client: Any, task: Any) -> bool:
    """A restart of the cluster cancels it."""
    (future,) = client.futures_of(task)
    return future.client is client and not future.cancelled()


def _task_of(pattern: Pattern) -> Any:
    """One task gives the pattern to all the others, so that a worker fetches it once.

    A cluster keeps that of a set, and so its tables, for later computations. Unlike what
    Client.scatter sends, it survives the loss of every worker.
    """
    if not hasattr(pattern, "handle"):
        return dask.delayed(pattern, pure=True, traverse=False)
    task = dask.delayed(pattern, name=f"cprim-set-{pattern.handle}", traverse=False)
    client = getattr(get_scheduler(), "__self__", None)
    if client is None or not is_from(type(client), "distributed", "Client"):
        return task
    kept = _on_cluster.get(pattern)
    if kept is None or not _is_kept(client, kept):
        # Dask warns of a large graph, because most are sent again and again.
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": 2**62}):
            kept = _on_cluster[pattern] = client.persist(task)
    return kept


def _spans_of(data: da.Array) -> list[range]:
    if data.ndim != 1:
        raise ValueError(f"data has {data.ndim} dimensions where one row is meant")
    if np.isnan(data.size):
        raise ValueError("data has chunks of unknown size; call its compute_chunk_sizes() first")
    return [range(*ends) for ends in pairwise(accumulate(data.chunks[0], initial=0))]


def _following(spans: list[range], chunk: int, reach: int) -> Iterator[int]:
    """The chunks whose heads are in a chunk's seam."""
    if not spans[chunk]:
        return
    for later in range(chunk + 1, len(spans)):
        if spans[later].start >= spans[chunk].stop + reach:
            return
        if spans[later]:
            yield later


def _add(graph: Graph, key: tuple[Any, ...], function: Any, *arguments: Any) -> TaskRef:
    graph[key] = Task(key, function, *arguments)
    return TaskRef(key)


def _add_shares(
    graph: Graph, token: str, search: Search, pattern: TaskRef, searched: str, spans: list[range]
) -> list[TaskRef]:
    """Returns the columns of each chunk."""
    heads = [
        _add(graph, (f"cprim-head-{token}", i), attrgetter("head"), TaskRef((searched, i)))
        for i in range(len(spans))
    ]
    columns = []
    covered: TaskRef | int = 0
    for i, span in enumerate(spans):
        following = [heads[later] for later in _following(spans, i, search.reach)]
        arguments = pattern, TaskRef((searched, i)), span, covered, *following
        share = _add(graph, (f"cprim-seam-{token}", i), search.share_of, *arguments)
        columns.append(_add(graph, (f"cprim-share-{token}", i), attrgetter("columns"), share))
        if search.is_greedy:
            covered = _add(graph, (f"cprim-covered-{token}", i), attrgetter("covered"), share)
    return columns


def _add_merge(graph: Graph, token: str, search: Search, parts: list[TaskRef]) -> TaskRef:
    while len(parts) > 1:
        level = f"cprim-merge-{token}", len(parts)
        parts = [
            _add(graph, (*level, i), search.merge, *parts[i : i + FAN_IN])
            for i in range(0, len(parts), FAN_IN)
        ]
    return _add(graph, (f"cprim-finish-{token}", 0), search.finish, parts[0])


def search_lazily(data: da.Array, pattern: Pattern, search: Search) -> list[da.Array]:
    """A list with no limit has a chunk for each of the data's, of a size that is not known."""
    spans = _spans_of(data)
    task = _task_of(pattern)
    token = tokenize(data.name, task.key, repr(search))
    # Dask fuses a blockwise step with the one that loads the chunk, which so stays where it is.
    searched = da.blockwise(
        search.search_chunk,
        "i",
        *(data, "i"),
        *(task, None),
        name=f"cprim-search-{token}",
        adjust_chunks={"i": 1},
        meta=np.empty(0, object),
    )
    graph: Graph = {}
    blocks = _add_shares(graph, token, search, TaskRef(task.key), searched.name, spans)
    chunks: Any = search.result_chunks
    if chunks is None:
        chunks = ((np.nan,) * len(spans),)
    else:
        blocks = [_add_merge(graph, token, search, blocks)]
    name = f"cprim-columns-{token}"
    for i, block in enumerate(blocks):
        _add(graph, (name, i) if chunks else (name,), list, block)
    whole = HighLevelGraph.from_collections(name, graph, dependencies=[searched, task])
    meta = np.empty((0,) * len(chunks), np.int64)
    # Its blocks are lists. Picking a column is blockwise, and so fuses with the caller's next step.
    columns = da.Array(whole, name, chunks, meta=meta)
    return [columns.map_blocks(getitem, i, meta=meta) for i in range(search.result_count)]
