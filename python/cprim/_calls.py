"""The table of calls. A new call is its function, and a row here.

From a row, the build writes the bindings and stubs of the C functions, whose parameters it reads in
the headers (python/write_bindings.py), and cprim.torch makes an operator with the parameters of the
Python function. The build reads this file before there is a package, so it imports none of it.
"""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeAlias

# A result's type is int64, that of the data's items, or that of their sum.
Kind: TypeAlias = Literal["int64", "items", "sums"]
Result: TypeAlias = tuple[Kind, tuple[int, ...]]


class Call(NamedTuple):
    function: str
    c_functions: tuple[str, ...]
    # From the arguments by name, and the data's `shape` and `row_count`.
    results: Callable[[Any], list[Result]]


def _int64(*shape: int) -> list[Result]:
    return [("int64", shape)]


def _items(*shape: int) -> list[Result]:
    return [("items", shape)]


CALLS = [
    Call("find", ("search",), lambda _: _int64()),
    Call("rfind", ("find_end",), lambda _: _int64()),
    Call("count", ("count",), lambda _: _int64()),
    Call("find_all", ("find_all",), lambda call: _int64(call.limit)),
    Call("find_rows", ("search_rows", "search"), lambda call: _int64(call.row_count)),
    Call(
        "searchsorted",
        ("lower_bound", "upper_bound", "convert"),
        lambda call: _int64(*call.values.shape),
    ),
    Call(
        "longest_suffix",
        ("longest_suffix",),
        lambda call: 2 * _int64(call.row_count) + _items(call.row_count, call.draft),
    ),
    Call("Keys.find_all", ("keys_find_all",), lambda call: 2 * _int64(call.limit)),
    Call("Keys.count", ("keys_count",), lambda call: _int64(len(call.keys))),
    Call(
        "Keys.find_rows",
        ("keys_search_rows", "keys_find_all", "convert"),
        lambda call: 3 * _int64(call.row_count),
    ),
    Call("Motif.find_all", ("motif_find_all",), lambda call: 2 * _int64(call.limit)),
    Call("Motif.count", ("motif_find_all",), lambda _: _int64()),
    Call("Motifs.find_all", ("motif_set_find_all",), lambda call: 3 * _int64(call.limit)),
    Call("Motifs.count", ("motif_set_count",), lambda call: _int64(len(call.motifs))),
    Call("Motifs.find_rows", ("motif_set_find_all",), lambda call: 3 * _int64(call.row_count)),
    Call("sort", ("sort", "sort_rows"), lambda call: _items(*call.shape)),
    Call("argsort", ("sort", "sort_rows"), lambda call: _int64(*call.shape)),
    Call(
        "top_k",
        ("top_k", "top_k_rows"),
        lambda call: _items(*call.shape[:-1], call.k) + _int64(*call.shape[:-1], call.k),
    ),
    Call("cumsum", ("scan", "scan_rows"), lambda call: [("sums", call.shape)]),
    Call(
        "reduce_rows",
        ("reduce_rows",),
        lambda call: [("sums" if call.op == "add" else "items", (call.row_count,))],
    ),
    Call("bincount", ("bincount", "convert"), lambda call: _int64(*call.shape[:-1], call.length)),
    Call(
        "unique_counts",
        ("sort", "unique", "lower_bound"),
        lambda call: _items(call.limit) + _int64(call.limit),
    ),
]
