"""The C API, call for call. cprim.h has the rules."""

from collections.abc import Callable
from typing import Any, Final, TypeAlias, final

VERSION: Final[str]
PLATFORM: Final[str]
HOST_MEMORY: Final[int]

U8: Final[int]
I8: Final[int]
U16: Final[int]
I16: Final[int]
U32: Final[int]
I32: Final[int]
U64: Final[int]
I64: Final[int]
F16: Final[int]
BF16: Final[int]
F32: Final[int]
F64: Final[int]

IGNORE_CASE: Final[int]
NON_OVERLAPPING: Final[int]
MINUS_ONE: Final[int]
LATEST: Final[int]

SYNTAX_TEXT: Final[int]
SYNTAX_HEX: Final[int]
SYNTAX_DNA: Final[int]
SYNTAX_DNA_REVERSE: Final[int]

VERDICT_PASS: Final[int]
VERDICT_FAIL: Final[int]
VERDICT_TIMEOUT: Final[int]
VERDICT_SKIPPED: Final[int]

@final
class Array:
    source: Final[Any]
    address: Final[int]
    type: Final[int]
    itemsize: Final[int]
    device: Final[int]
    ndim: Final[int]
    size: Final[int]
    is_row: Final[bool]  # of one dimension, and with any stride but a broadcast's
    shape: Final[tuple[int, ...]]
    strides: Final[tuple[int, ...]]  # in bytes

# The device, the stream, what allocates scratch, and the size above which it is asked to.
_Queue: TypeAlias = tuple[int, int, Callable[[int], Array] | None, int]
_Rows: TypeAlias = tuple[Array, Array, Array]
_Out: TypeAlias = Array | None

# `exporter` is a buffer or a DLPack capsule. `type` replaces its own, if of the same size.
def view(exporter: object, source: object, type: int = 0, /) -> Array: ...

# From DLPack's pair. It refuses a device that this build cannot use.
def device_number(kind: int, id: int, /) -> int: ...
def device_count() -> int: ...
def device_describe(device: int, /) -> tuple[str, str, str, int, int, int]: ...
def check_device(device: int, timeout_ns: int, /) -> tuple[int, str, str, int, int]: ...
def search(queue: _Queue, flags: int, input: Array, key: Array, position: Array, /) -> None: ...
def find_end(queue: _Queue, flags: int, input: Array, key: Array, position: Array, /) -> None: ...
def count(queue: _Queue, flags: int, input: Array, key: Array, total: Array, /) -> None: ...
def find_all(
    queue: _Queue, flags: int, input: Array, key: Array, positions: _Out, total: _Out, /
) -> None: ...
def search_rows(queue: _Queue, flags: int, input: _Rows, keys: _Rows, out: Array, /) -> None: ...
def lower_bound(queue: _Queue, flags: int, sorted: Array, values: Array, out: Array, /) -> None: ...
def upper_bound(queue: _Queue, flags: int, sorted: Array, values: Array, out: Array, /) -> None: ...
def keys_create(queue: _Queue, flags: int, rows: _Rows, /) -> object: ...
def keys_find_all(
    queue: _Queue,
    flags: int,
    input: Array,
    keys: object,
    positions: _Out,
    which: _Out,
    total: _Out,
    /,
) -> None: ...
def keys_count(queue: _Queue, flags: int, input: Array, keys: object, counts: Array, /) -> None: ...
def keys_search_rows(
    queue: _Queue,
    flags: int,
    input: _Rows,
    keys: object,
    positions: _Out,
    which: _Out,
    counts: _Out,
    /,
) -> None: ...

# The motif, and its length.
def motif_create(text: bytes, syntax: int, mismatches: int, /) -> tuple[object, int]: ...
def motif_find_all(
    queue: _Queue,
    flags: int,
    input: Array,
    motif: object,
    positions: _Out,
    mismatches: _Out,
    total: _Out,
    /,
) -> None: ...
def longest_suffix(
    queue: _Queue,
    flags: int,
    input: _Rows,
    shortest: int,
    longest: int,
    positions: _Out,
    lengths: _Out,
    drafts: _Out,
    /,
) -> None: ...

# Fills `to`, which is in host memory, from an address on the device.
def download(queue: _Queue, flags: int, address: int, to: Array, /) -> None: ...
