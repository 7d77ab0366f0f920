"""The constants of cprim.h, and views of other libraries' arrays."""

from typing import Any, Final, final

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
DESCENDING: Final[int]

ADD: Final[int]
MIN: Final[int]
MAX: Final[int]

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
    is_bool: Final[bool]  # its type is U8
    is_row: Final[bool]  # of one dimension, and with any stride but a broadcast's
    span: Final[int]  # in bytes, from the start of the lowest item to the end of the highest
    is_loan: bool  # if set, a call keeps it alive until the device is done with it
    shape: Final[tuple[int, ...]]
    strides: Final[tuple[int, ...]]  # in bytes

    # Whether it fits a storage of `room` bytes, which starts `offset` items earlier, not at NULL.
    def lies_within(self, room: int, offset: int, /) -> bool: ...

    # Some of the items that the library sees in it, as a row with no source.
    def part(self, first: int, count: int, /) -> Array: ...

    # A packed array as a row with no source, whose items are its last axis.
    def as_tuples(self) -> Array: ...

    # An array of the same type, layout and device, in memory that `source` keeps alive.
    def moved_to(self, address: int, source: object, /) -> Array: ...

# `exporter` is a buffer or a DLPack capsule. `type` replaces its own, if of the same size.
def view(exporter: object, source: object, type: int = 0, /) -> Array: ...

# From DLPack's pair. It refuses a device that this build cannot use.
def device_number(kind: int, id: int, /) -> int: ...
