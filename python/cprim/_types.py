"""Item types, and the conversion of numbers in host memory from one to another."""

import array
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core

if TYPE_CHECKING:
    from typing_extensions import Buffer


class SupportsDLPack(Protocol):
    def __dlpack_device__(self) -> tuple[Any, int]: ...


Data: TypeAlias = "Buffer | SupportsDLPack"
Key: TypeAlias = "Data | str | float | Sequence[float]"
Integers: TypeAlias = "Data | Sequence[int]"
Encoder: TypeAlias = Callable[[NDArray[Any], int], NDArray[Any]]

NAMES = {
    _core.U8: "uint8",
    _core.I8: "int8",
    _core.U16: "uint16",
    _core.I16: "int16",
    _core.U32: "uint32",
    _core.I32: "int32",
    _core.U64: "uint64",
    _core.I64: "int64",
    _core.F16: "float16",
    _core.BF16: "bfloat16",
    _core.F32: "float32",
    _core.F64: "float64",
}
FLOATS = frozenset({_core.F16, _core.BF16, _core.F32, _core.F64})
INDEX_TYPES = frozenset({_core.U32, _core.I32, _core.U64, _core.I64})

# NumPy lacks bfloat16, so its bits are kept as uint16.
DTYPES: dict[int, np.dtype[Any]] = {
    type: np.dtype("uint16" if type == _core.BF16 else name) for type, name in NAMES.items()
}


def items_dtype(array: _core.Array) -> str:
    return "bool" if array.is_bool else NAMES[array.type]


def sum_dtype(dtype: str) -> str:
    """The type in which NumPy adds such items."""
    if "float" in dtype:
        return dtype
    return "uint64" if dtype.startswith("uint") else "int64"


def decode(items: NDArray[Any], type: int) -> NDArray[Any]:
    """The numbers that items of DTYPES[type] stand for."""
    if type != _core.BF16:
        return items
    return np.asarray(items.astype(np.uint32) << np.uint32(16)).view(np.float32)


def encode(numbers: NDArray[Any], type: int) -> NDArray[Any]:
    """The numbers as items of DTYPES[type], rounded as NumPy rounds a float64."""
    if type == _core.F16:  # NumPy would round a long double twice, through float32
        return numbers.astype(np.float64).astype(np.float16)
    if type != _core.BF16:
        return numbers.astype(DTYPES[type])
    floats = numbers.astype(np.float32)
    bits = floats.view(np.uint32).astype(np.int64)
    rounded = (bits + 0x7FFF + (bits >> 16 & 1)) >> 16  # ties to even
    return np.where(np.isnan(floats), 0x7FC0, rounded).astype(np.uint16)


def from_list(values: Any, name: str, any_size: bool = False) -> NDArray[Any]:
    """A number or a nested list of them as an array, with no loss.

    With `any_size`, an integer of more than 64 bits is rounded and not refused.
    """
    try:
        numbers = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} is not a list of numbers, or of equal rows of them") from None
    if numbers.dtype.kind in "biu":
        return numbers
    if numbers.dtype.kind != "f":
        if not all(isinstance(number, int | float) for number in numbers.flat):
            raise TypeError(
                f"{name} has something other than real numbers; give integers or floats"
            )
        if not any_size:
            raise ValueError(f"{name} has an integer of more than 64 bits, which no type can hold")
    # NumPy also makes floats of integers that no one integer type holds.
    return np.asarray(values, np.longdouble)


def quick_convert(numbers: NDArray[Any], type: int) -> NDArray[Any] | None:
    """The numbers as items, if they have that type or are integers within its range."""
    if numbers.dtype == DTYPES[type] and type != _core.BF16:
        return numbers
    if type not in FLOATS and numbers.dtype.kind in "iu" and numbers.size:
        return cast_if_within(numbers, type)
    return None


def cast_if_within(whole: NDArray[Any], type: int) -> NDArray[Any] | None:
    """One or more whole numbers as items of an integer type, if all are within its range."""
    limits = np.iinfo(DTYPES[type])
    is_within = limits.min <= int(whole.min()) and int(whole.max()) <= limits.max
    return whole.astype(DTYPES[type]) if is_within else None


def convert(numbers: NDArray[Any], type: int, name: str) -> NDArray[Any]:
    """The numbers as items of a type that must hold them."""
    items = quick_convert(numbers, type)  # long doubles are slow, and take 16 bytes each
    return _checked(numbers, type, name, encode, False) if items is None else items


def _checked(
    numbers: NDArray[Any], type: int, name: str, encoder: Encoder, rounds: NDArray[np.bool_] | bool
) -> NDArray[Any]:
    """`rounds` says which numbers may lose digits."""
    with np.errstate(all="ignore"):
        items = encoder(numbers, type)
        # On 64-bit Linux a long double holds every value of every type.
        given = numbers.astype(np.longdouble)
        kept = decode(items, type).astype(np.longdouble)
        held = (given == kept) | (np.isnan(given) & np.isnan(kept))
    held |= rounds & np.isfinite(kept) & (kept != 0)
    if not held.all():
        raise ValueError(f"{name} has {numbers[~held][0]!s}, which {NAMES[type]} cannot hold")
    return items


def quick_integers(values: object, type: int) -> "array.array[int] | None":
    """A flat list of integers that the type holds. That is checked much faster than by NumPy."""
    if type not in FLOATS and isinstance(values, list):
        try:
            return array.array(DTYPES[type].char, values)
        except (OverflowError, TypeError):
            pass
    return None


def list_as(values: Any, type: int, name: str, encoder: Encoder) -> object:
    """A number or a nested list of them, as a buffer of a type that must hold them.

    Only Python's floats may lose digits, and `encoder` rounds them.
    """
    if (integers := quick_integers(values, type)) is not None:
        return integers
    numbers = from_list(values, name)
    if type not in FLOATS:
        return convert(numbers, type, name)
    floats = [isinstance(number, float) for number in np.asarray(values, object).flat]
    return _checked(numbers, type, name, encoder, np.array(floats, bool).reshape(numbers.shape))
