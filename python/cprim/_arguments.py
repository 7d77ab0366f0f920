"""Turns what callers give into what the library takes."""

import operator
from collections.abc import Callable
from functools import wraps
from mmap import mmap
from typing import Any, ParamSpec, TypeVar

import numpy as np

from . import _core
from ._backend import Backend, host_array
from ._core import HOST_MEMORY, Array
from ._dispatch import take_array
from ._types import INDEX_TYPES, NAMES, convert, decode, from_list, list_as

# These belong to no device. The library sends them along with the call.
TEXT = (str, bytes, bytearray)
NUMBERS = (list, tuple, range, int, float, np.number, np.bool_)

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def let_go(error: BaseException, *arguments: object) -> None:
    """Drops a failed call's frames if their views would keep a buffer from closing or growing.

    Otherwise `with mmap(...)` would hide the error behind a BufferError.
    """
    if any(isinstance(argument, mmap | memoryview | bytearray) for argument in arguments):
        error.__traceback__ = None
        if error.__suppress_context__:
            error.__context__ = None


def lets_go(call: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    @wraps(call)
    def wrapper(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        try:
            return call(*arguments, **named)
        except BaseException as error:
            let_go(error, *arguments, *named.values())
            raise

    return wrapper


def take_count(number: int, name: str) -> int:
    number = operator.index(number)
    if not 0 <= number < 2**63:
        raise ValueError(f"{name} is {number}; give a number from 0 to 2**63 - 1")
    return number


def take_size(number: int, name: str, times: int = 1) -> int:
    """The length of an output, which has `times` such rows."""
    number = take_count(number, name)
    if number * max(times, 1) >= 2**60:  # its size in bytes would overflow
        raise ValueError(f"{name} is {number}; no array is that large")
    return number


def match_flags(overlapping: bool, ignore_case: bool = False) -> int:
    return (0 if overlapping else _core.NON_OVERLAPPING) | (_core.IGNORE_CASE if ignore_case else 0)


def packed(backend: Backend, array: Array) -> Array:
    """The array itself if it has no gaps and is in row-major order, or else such a copy."""
    expected = array.itemsize
    for length, stride in zip(array.shape[::-1], array.strides[::-1], strict=True):
        if stride != expected:
            return backend.pack(array)
        expected *= length
    return array


def _as_row(backend: Backend, array: Array, name: str) -> Array:
    if array.ndim != 1:
        raise ValueError(f"{name} has {array.ndim} dimensions where one row is meant")
    return backend.pack(array)


def take_data(backend: Backend, data: object, name: str = "data") -> Array:
    array = take_array(backend, data, name)
    return array if array.is_row else _as_row(backend, array, name)


def take_last_axis(backend: Backend, x: object) -> Array:
    """A row or a matrix."""
    array = take_array(backend, x, "x")
    if array.ndim not in (1, 2):
        raise ValueError(f"x has {array.ndim} dimensions; give 1 or 2")
    return array if array.is_row or array.ndim == 2 else backend.pack(array)


def take_indices(backend: Backend, given: object, name: str) -> Array:
    if isinstance(given, NUMBERS):
        return host_array(convert(from_list(given, name), _core.I64, name))
    indices = take_array(backend, given, name)
    if indices.type not in INDEX_TYPES:
        raise TypeError(f"{name} is {NAMES[indices.type]}; use integers of 32 or 64 bits")
    return indices


def check_text_fits(type: int, name: str) -> None:
    if type not in (_core.U8, _core.I8):
        raise TypeError(f"{name} is text but the data is {NAMES[type]}; give a list of numbers")


def take_text(text: str | bytes | bytearray, type: int, name: str) -> Array:
    check_text_fits(type, name)
    return host_array(text.encode() if isinstance(text, str) else text, type)


def _convert_key(backend: Backend, key: Array, type: int) -> Array:
    if key.device != HOST_MEMORY:
        # Only a wait could tell whether the type holds it.
        raise TypeError(
            f"key is {NAMES[key.type]} but the data is {NAMES[type]}; convert one of them"
        )
    return host_array(convert(decode(backend.to_numpy(key), key.type), type, "key"), type)


def take_key(backend: Backend, key: Any, type: int) -> Array:
    """A row or a single item, of the data's type."""
    if hasattr(key, "__dlpack__"):  # which spares an array the slower tests
        array = take_array(backend, key, "key")
    elif isinstance(key, TEXT):
        array = take_text(key, type, "key")
    elif isinstance(key, NUMBERS):
        array = host_array(list_as(key, type, "key", backend.encode), type)
    elif hasattr(key, "as_py"):  # one item of an Arrow array
        return take_key(backend, key.as_py(), type)
    else:
        array = take_array(backend, key, "key")
    if array.type != type:
        array = _convert_key(backend, array, type)
    return array if array.is_row or array.ndim == 0 else _as_row(backend, array, "key")
