"""Keys in host memory, as they were given. Their type is settled only by the data of a search."""

import array
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from itertools import chain, pairwise
from pickle import PickleBuffer
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import NUMBERS, TEXT, check_text_fits
from ._backend import RowArrays, host_array
from ._dispatch import is_arrow, read_numbers
from ._rows import Rows, backend_of_rows, check_offsets, take_rows
from ._types import DTYPES, convert, decode, from_list, quick_convert

# Keys that are checked together against a type. The check takes 50 bytes for each item.
BATCH = 1024


class KeyList(NamedTuple):
    """Key k is items[offsets[k] : offsets[k + 1]]."""

    items: NDArray[Any]
    offsets: NDArray[Any]
    is_text: NDArray[np.bool_]  # for each key, or one flag for all


def _copy_into_bytes(numbers: NDArray[Any]) -> NDArray[Any]:
    """Before protocol 5, pickle makes a copy of any other buffer on its way."""
    return np.frombuffer(numbers.tobytes(), numbers.dtype)


def _key_list(items: NDArray[Any], offsets: NDArray[Any], is_text: Any = False) -> KeyList:
    empty = np.flatnonzero(offsets[1:] == offsets[:-1])
    if empty.size:
        raise ValueError(f"key {empty[0]} is empty, which would match everywhere; leave it out")
    offsets = offsets.astype(_offset_type(items.size), copy=False)
    return KeyList(*(_copy_into_bytes(np.asarray(given)) for given in (items, offsets, is_text)))


def _offset_type(items: int) -> type:
    return np.uint32 if items < 2**32 else np.int64


def _offsets_of(keys: Sequence[Any]) -> NDArray[Any]:
    return np.fromiter(chain([0], map(len, keys)), np.int64, len(keys) + 1).cumsum()


def _from_matrix(keys: Any) -> KeyList:
    matrix = read_numbers(keys, "keys")
    offsets: NDArray[Any] = np.arange(len(matrix) + 1, dtype=_offset_type(matrix.size))
    offsets *= matrix.shape[1]
    return _key_list(matrix, offsets)


def _from_rows(keys: Rows) -> KeyList:
    backend = backend_of_rows(keys)
    items, begins, ends = take_rows(backend, keys, "keys")
    offsets = np.concatenate([backend.to_numpy(begins)[:1], backend.to_numpy(ends)])
    if offsets.size == 0:
        return _from_sequence([])
    check_offsets(offsets, items.size)  # those on a GPU have not been
    numbers = decode(backend.to_numpy(items), items.type)[offsets[0] : offsets[-1]]
    return _key_list(numbers, offsets - offsets[0])


def _from_column(keys: Any) -> KeyList:
    from ._arrow import read_keys

    items, offsets, is_text = read_keys(keys)
    return _key_list(items, offsets, is_text)


def _numbers_of_key(key: Any, name: str) -> NDArray[Any]:
    if isinstance(key, bytes):
        return np.frombuffer(key, np.uint8)
    # The library has no long doubles, but the first pickles do.
    is_listed = isinstance(key, NUMBERS) or (
        isinstance(key, np.ndarray) and key.dtype == np.longdouble
    )
    numbers = from_list(key, name) if is_listed else read_numbers(key, name)
    if numbers.ndim != 1:
        raise ValueError(f"{name} has {numbers.ndim} dimensions where one row is meant")
    return numbers.copy()  # an iterator may fill the same array again


def _plain(key: Any, number: int) -> bytes | list[Any] | tuple[Any, ...] | NDArray[Any]:
    if hasattr(key, "as_py"):  # one item of an Arrow array
        key = key.as_py()
    if isinstance(key, TEXT):
        return key.encode() if isinstance(key, str) else bytes(key)
    return tuple(key) if isinstance(key, list | tuple) else _numbers_of_key(key, f"key {number}")


def _from_sequence(given: Any) -> KeyList:
    keys: list[Any] = [_plain(key, k) for k, key in enumerate(given)]
    offsets, kinds = _offsets_of(keys), set(map(type, keys))
    if kinds <= {bytes}:
        return _key_list(np.frombuffer(b"".join(keys), np.uint8), offsets, bool(keys))
    if kinds == {tuple}:
        with suppress(OverflowError, TypeError):  # the slow way below takes any numbers
            return _key_list(np.asarray(array.array("q", chain.from_iterable(keys))), offsets)
    is_text = [isinstance(key, bytes) for key in keys] if bytes in kinds else False
    arrays = [
        key if isinstance(key, np.ndarray) else _numbers_of_key(key, f"key {k}")
        for k, key in enumerate(keys)
    ]
    dtypes = {numbers.dtype for numbers in arrays}
    dtype = np.result_type(*dtypes)
    if dtype.kind == "f" and len(dtypes) > 1:
        dtype = np.dtype(np.longdouble)  # which, unlike float64, holds every 64-bit integer
    return _key_list(np.concatenate(arrays, dtype=dtype), offsets, is_text)


def copy_keys(keys: Any) -> KeyList:
    if isinstance(keys, TEXT):
        raise TypeError(f"keys is a single {type(keys).__name__}; give a list of keys")
    if isinstance(keys, Rows):
        return _from_rows(keys)
    if is_arrow(keys) and find_spec("pyarrow"):  # without it, a column is just a sequence
        return _from_column(keys)
    return _from_matrix(keys) if getattr(keys, "ndim", 0) == 2 else _from_sequence(keys)


def to_state(keys: KeyList, protocol: int) -> dict[str, tuple[str, object]]:
    """Each array's type and bytes, for a pickle."""

    def bytes_of(numbers: NDArray[Any]) -> object:
        if protocol >= 5:
            return PickleBuffer(numbers)
        return numbers.base if isinstance(numbers.base, bytes) else numbers.tobytes()

    return {name: (each.dtype.str, bytes_of(each)) for name, each in keys._asdict().items()}


def from_state(state: dict[str, Any]) -> KeyList:
    arrays = (np.frombuffer(state[name][1], state[name][0]) for name in KeyList._fields)
    # Bytes that are unpickled in place, as from Dask's messages, may not be aligned.
    return KeyList(*(np.require(each, requirements="A") for each in arrays))


def _with_signed_text(keys: KeyList) -> NDArray[Any]:
    """The items, where those of text are what its bytes mean in int8."""
    if keys.is_text.all():
        return keys.items.view(np.int8)
    is_text = np.repeat(keys.is_text, np.diff(keys.offsets))
    wide = keys.items.astype(np.promote_types(keys.items.dtype, np.int16))
    return np.where(is_text & (wide > 127), wide - 256, wide)


def _convert(numbers: NDArray[Any], offsets: NDArray[Any], type: int) -> NDArray[Any]:
    if (items := quick_convert(numbers, type)) is not None:
        return items
    items = np.empty(numbers.size, DTYPES[type])
    for first in range(0, len(offsets) - 1, BATCH):
        bounds = offsets[first : first + BATCH + 1]
        batch = slice(bounds[0], bounds[-1])
        with suppress(ValueError):  # the loop below names the key
            items[batch] = convert(numbers[batch], type, "keys")
            continue
        for k, (begin, end) in enumerate(pairwise(bounds), first):
            items[begin:end] = convert(numbers[begin:end], type, f"key {k}")
    return items


def as_rows(keys: KeyList, type: int) -> RowArrays:
    """The keys in a type that must hold them."""
    numbers = keys.items
    if keys.is_text.any():
        check_text_fits(type, f"key {keys.is_text.argmax()}")
        if type == _core.I8:
            numbers = _with_signed_text(keys)
    items = _convert(numbers, keys.offsets, type)
    return host_array(items, type), host_array(keys.offsets[:-1]), host_array(keys.offsets[1:])
