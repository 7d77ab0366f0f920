"""Lists of matches, whose length is not known before the search."""

from collections.abc import Callable
from typing import Any

from ._arguments import take_size
from ._backend import Backend
from ._core import HOST_MEMORY, Array

# Room for the first try at a list. Only more matches than this take a second search.
FIRST_ROOM = 1 << 16
# For host data that would be a second copy of it all, while room that is not written costs little.
MOST_FIRST_ROOM = 1 << 22


def list_matches(
    backend: Backend,
    items: Array,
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
    if items.device == HOST_MEMORY:
        room = min(max(room, items.size // 64), MOST_FIRST_ROOM)
    while True:
        outputs = [backend.empty((room,)) for _ in range(columns)]
        search(outputs, total)
        found = int(total.source)
        if found <= room:
            break
        room = found
    return [backend.result(out if found == room else backend.head(out, found)) for out in outputs]
