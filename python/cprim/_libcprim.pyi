"""The C API, call for call. cprim.h has the rules."""

from collections.abc import Callable
from typing import TypeAlias

from ._bindings import *  # noqa: F403 (the build writes these from _calls.py)
from ._core import Array

# The device; the stream, or None for the module's own queue for host data; what allocates scratch,
# and the size above which it is asked to; and what to call once the work is on the stream.
Queue: TypeAlias = tuple[
    int, int | None, Callable[[int], Array] | None, int, Callable[[], None] | None
]

def device_count() -> int: ...
def device_describe(device: int, /) -> tuple[str, str, str, int, int, int]: ...
def check_device(device: int, timeout_ns: int, /) -> tuple[int, str, str, int, int]: ...
def keys_create(queue: Queue, flags: int, rows: tuple[Array, Array, Array], /) -> object: ...

# The motif, and its length.
def motif_create(text: bytes, syntax: int, mismatches: int, /) -> tuple[object, int]: ...

# Fills `to` from an address. Either may be in host memory or on the device.
def copy(queue: Queue, flags: int, address: int, to: Array, /) -> None: ...
def finish(queue: Queue, /) -> None: ...

# Keeps an object alive until the queue's work is done or, during a capture, the graph is gone.
def hold(queue: Queue, held: object, /) -> None: ...

# Drops the held objects whose time is over, as every call does. It suits gc.callbacks.
def release_finished(*ignored: object) -> None: ...
