"""The values of a search in sorted data.

The library wants values of the data's type. So each value of another type is replaced by the
nearest item that has its position: the next one up for side="left", and the next one down for
"right". The data is never converted. This is written with the operators that NumPy, PyTorch and
CuPy share, so that it runs where the values lie.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import NUMBERS, TEXT, take_text
from ._backend import Backend, Shape, host_array
from ._core import Array
from ._dispatch import take_array
from ._types import (
    DTYPES,
    FLOATS,
    NAMES,
    cast_if_within,
    decode,
    from_list,
    quick_convert,
    quick_integers,
)

# The values as items, their shape and, if some may lie outside the range of an integer type, flat
# masks of those below and above it.
Values: TypeAlias = tuple[Array, Shape, tuple[Any, Any] | None]


def _fit_integers(
    worker: Backend, numbers: Any, given: int, type: int, is_left: bool
) -> tuple[Any, Any, Any]:
    """Items, which mean nothing where a number is outside their range, and the two masks."""
    limits = np.iinfo(DTYPES[type])
    if given in FLOATS:
        wide = numbers if given == _core.F64 else worker.cast(numbers, "float64")
        below = wide < float(limits.min)
        # NaNs come last. The first test is for 64 bits, whose maximum rounds up as a float.
        above = ~(wide < float(limits.max + 1)) | (wide > float(limits.max))
        wide = -(-wide // 1) if is_left else wide // 1
    else:
        wide = worker.cast(numbers, "int64")  # PyTorch cannot compare wide unsigned integers
        below = wide < limits.min
        above = wide > min(limits.max, 2**63 - 1)
        if given == _core.U64:
            below, above = below & False, above | (wide < 0)
    return worker.cast(wide, NAMES[type]), below, above


def _fit_floats(worker: Backend, numbers: Any, type: int, is_left: bool) -> Any:
    """The items' bits. Those of the next float away from zero are greater by 1."""
    wide = worker.cast(numbers, "float64")
    integer = f"int{8 * DTYPES[type].itemsize}"
    if type == _core.BF16:  # which NumPy lacks
        bits = worker.reinterpret(worker.cast(wide, "float32"), "int32") >> 16
        near = worker.reinterpret(bits << 16, "float32")
        bits = worker.cast(bits, integer)
    else:
        near = worker.cast(wide, NAMES[type])
        bits = worker.reinterpret(near, integer)
    near = worker.cast(near, "float64")
    is_off = near < wide if is_left else near > wide
    outward = abs(near) < abs(wide)
    return bits + worker.cast(is_off & outward, integer) - worker.cast(is_off & ~outward, integer)


def _fit_in_library(backend: Backend, values: Array, type: int, is_left: bool) -> Values:
    with backend.scope():
        numbers = values.source.reshape(-1)
        if type not in FLOATS:
            items, below, above = _fit_integers(backend, numbers, values.type, type, is_left)
            return backend.wrap(items), values.shape, (below, above)
        if backend.rounds_values(type, values):
            items = backend.cast(numbers, NAMES[type])
        else:
            items = _fit_floats(backend, numbers, type, is_left)
        return backend.wrap(items, type), values.shape, None


def _quick_round(numbers: NDArray[Any], type: int, is_left: bool) -> NDArray[Any] | None:
    """Floats as items of an integer type, if all are within its range. No mask is then needed."""
    if type in FLOATS or numbers.dtype.kind != "f" or numbers.size == 0:
        return None
    whole = np.ceil(numbers) if is_left else np.floor(numbers)
    return cast_if_within(whole, type) if np.isfinite(whole).all() else None


def _fit_in_numpy(backend: Backend, values: Any, type: int, is_left: bool) -> Values:
    """`values` is an Array, or Python's numbers."""
    if isinstance(values, Array):
        numbers, given = decode(backend.to_numpy(values), values.type), values.type
    else:
        numbers, values = from_list(values, "values", any_size=True), None
        given = {"f": _core.F64, "u": _core.U64}.get(numbers.dtype.kind, _core.I64)
    shape, numbers = numbers.shape, numbers.reshape(-1)
    if (items := quick_convert(numbers, type)) is not None:
        return host_array(items), shape, None
    if (items := _quick_round(numbers, type, is_left)) is not None:
        return host_array(items), shape, None
    with np.errstate(all="ignore"):
        if type in FLOATS:
            items = backend.encode(numbers, type)
            if not ((decode(items, type) == numbers).all() or backend.rounds_values(type, values)):
                items = _fit_floats(Backend(), numbers, type, is_left)
            return host_array(items, type), shape, None
        items, below, above = _fit_integers(Backend(), numbers, given, type, is_left)
    if not (below.any() or above.any()):
        return host_array(items), shape, None
    with backend.scope():
        return host_array(items), shape, (backend.mask(below), backend.mask(above))


def take_values(backend: Backend, values: Any, type: int, is_left: bool) -> Values:
    if not hasattr(values, "__dlpack__"):  # which spares an array the slower tests
        if hasattr(values, "as_py"):  # one item of an Arrow array
            values = values.as_py()
        if isinstance(values, TEXT):
            text = take_text(values, type, "values")
            return text, text.shape, None
        if (integers := quick_integers(values, type)) is not None:
            return host_array(integers), (len(integers),), None
        if isinstance(values, NUMBERS):
            return _fit_in_numpy(backend, values, type, is_left)
    given = take_array(backend, values, "values")
    if given.type == type:
        return given, given.shape, None
    fit = _fit_in_library if backend.owns(given) else _fit_in_numpy
    return fit(backend, given, type, is_left)
