"""Lists of matches, whose length is not known before the search."""

from collections.abc import Callable
from typing import Any

from ._arguments import take_size
from ._backend import Backend
from ._core import Array

# Room for the first try at a list. Only more matches than this take a second search.
FIRST_ROOM = 1 << 16


def list_matches(
    backend: Backend,
    search: Callable[[list[Array], Array | None], None],
    columns: int,
    limit: int | None,
) -> list[Any]:
    """Calls `search` with an output for each column, and perhaps one for the total."""
    if limit is not None:
        outputs = [backend.full((take_size(limit, "limit"),), -1) for _ in range(columns)]
        search(outputs, None)
        return [backend.result(output) for output in outputs]
    if backend.is_capturing():
        raise ValueError("a graph cannot wait for the number of matches; give a limit")
    total = backend.empty(())
    room = FIRST_ROOM
    while True:
        outputs = [backend.empty((room,)) for _ in range(columns)]
        search(outputs, total)
        found = int(total.source)
        if found <= room:
            break
        room = found
    return [backend.result(out if found == room else backend.head(out, found)) for out in outputs]
