"""Motifs: wildcards, classes and mismatches."""

from typing import Any, Literal, NamedTuple, TypeAlias

from . import _core, _library
from ._arguments import lets_go, match_flags, packed, take_count, take_data
from ._chunk_search import Count, FindAll
from ._chunked import goes_by_chunks, search_chunks, take_limit
from ._core import Array
from ._dispatch import backend_of
from ._results import list_matches
from ._types import Data

Syntax: TypeAlias = Literal["text", "hex", "dna", "dna_reverse"]

SYNTAXES: dict[Syntax, int] = {
    "text": _core.SYNTAX_TEXT,
    "hex": _core.SYNTAX_HEX,
    "dna": _core.SYNTAX_DNA,
    "dna_reverse": _core.SYNTAX_DNA_REVERSE,
}


def check_syntax(syntax: str) -> None:
    if syntax not in SYNTAXES:
        raise ValueError(f"syntax is {syntax!r}; use one of {', '.join(map(repr, SYNTAXES))}")


def parse_motif(text: str | bytes, syntax: Syntax, mismatches: int) -> tuple[object, int]:
    """The library's motif, and the length of a match."""
    check_syntax(syntax)
    encoded = text.encode() if isinstance(text, str) else text
    if not isinstance(encoded, bytes):
        raise TypeError(f"text is a {type(text).__name__}; give a str or bytes")
    if b"\0" in encoded:
        raise ValueError(r"text has a zero byte; write it as \x00, in a raw string")
    most = min(take_count(mismatches, "mismatches"), 2**32 - 1)
    return _library.motif_create(encoded, SYNTAXES[syntax], most)


class MotifMatches(NamedTuple):
    positions: Any
    mismatches: Any


class Motif:
    """A pattern of bytes that matches wherever at most `mismatches` of its places do not."""

    def __init__(
        self,
        text: str | bytes,
        syntax: Syntax = "text",
        mismatches: int = 0,
        ignore_case: bool = False,
    ) -> None:
        self._motif, self._length = parse_motif(text, syntax, mismatches)
        self._ignore_case = ignore_case
        self._arguments = text, syntax, mismatches, ignore_case

    def __len__(self) -> int:
        """The length of a match."""
        return self._length

    def __reduce__(self) -> tuple[Any, ...]:
        return Motif, self._arguments

    @lets_go
    def find_all(
        self,
        data: Data,
        overlapping: bool = True,
        limit: int | None = None,
        *,
        device: int | None = None,
    ) -> MotifMatches:
        """Each match's position and number of mismatches. `limit` is as in cprim.find_all.

        Matches overlap by default, so that a poor one does not hide a better one.
        """
        if goes_by_chunks(data, overlapping, "Motif.find_all"):
            in_chunks = FindAll(len(self), device, 2, take_limit(limit))
            return MotifMatches(*search_chunks(data, self, in_chunks))
        backend = backend_of(data, device)
        items = packed(backend, take_data(backend, data))
        flags = match_flags(overlapping, self._ignore_case)

        def search(outputs: list[Array], total: Array | None) -> None:
            _library.motif_find_all(
                backend.queue(), flags, items, self._motif, outputs[0], outputs[1], total
            )

        return MotifMatches(*list_matches(backend, items, search, 2, limit))

    @lets_go
    def count(self, data: Data, overlapping: bool = True, *, device: int | None = None) -> Any:
        """How many matches find_all would give."""
        if goes_by_chunks(data, overlapping, "Motif.count"):
            return search_chunks(data, self, Count(len(self), device))[0]
        backend = backend_of(data, device)
        items = packed(backend, take_data(backend, data))
        flags = match_flags(overlapping, self._ignore_case)
        total = backend.empty(())
        _library.motif_find_all(backend.queue(), flags, items, self._motif, None, None, total)
        return backend.result(total)
