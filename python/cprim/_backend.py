"""What a call needs from its data's array library: memory, a stream, and a few small operations.

The classes here do it all with NumPy, so their calls wait. Those for PyTorch and CuPy do it on the
device.
"""

import copy
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from types import SimpleNamespace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core, _library
from ._core import HOST_MEMORY, Array
from ._types import DTYPES, FLOATS, decode, encode

Queue: TypeAlias = tuple[
    int, int | None, Callable[[int], Array] | None, int, Callable[[], None] | None
]
Shape: TypeAlias = tuple[int, ...]
RowArrays: TypeAlias = tuple[Array, Array, Array]  # the items, and where rows begin and end


def is_from(kind: type, module: str, *names: str) -> bool:
    """Whether a class derives from one of a library's, without importing the library."""
    library = sys.modules.get(module)
    # Another thread may be halfway through importing it, and then it lacks some names.
    return library is not None and any(
        issubclass(kind, getattr(library, name, ())) for name in names
    )


def host_array(items: Any, type: int = 0) -> Array:
    return _core.view(items, items, type)


def _buffer_of(source: Any, name: str) -> memoryview:
    if isinstance(source, np.ndarray):
        if source.dtype.kind not in "biufS":
            raise TypeError(f"{name} is of {source.dtype}; use integers or floats")
        if type(source) is not np.ndarray and np.ma.is_masked(source):
            raise ValueError(f"{name} has masked items; fill or drop them")
    try:
        view = memoryview(source)
    except TypeError:
        raise TypeError(f"{name} is a {type(source).__name__}; give bytes or an array") from None
    if view.format == "b" and is_from(type(source), "pyarrow", "Buffer", "Scalar"):
        return view.cast("B")  # Arrow calls its bytes signed
    return view


def _export(source: Any, stream: int | None) -> object:
    try:
        return source.__dlpack__(stream=stream, max_version=(1, 0))
    except TypeError:  # it predates DLPack 1
        return source.__dlpack__(stream=stream)


def _place(device: int) -> str:
    return "in host memory" if device == HOST_MEMORY else f"on GPU {device}"


class Backend:
    """For bytes and other buffers. Their results are NumPy arrays, and Python's integers."""

    waits = True  # whether a call's work is done when it returns
    array_class: type = np.ndarray

    def __init__(self, device: int = HOST_MEMORY) -> None:
        self.device = device  # where the data is
        self.gpu = max(device, 0)  # where the call runs

    def on_gpu(self, gpu: int) -> "Backend":
        """The same for host data that is to go to another GPU."""
        other = copy.copy(self)
        other.gpu = gpu
        return other

    def stream(self) -> int:
        return 0

    def queue(self) -> Queue:
        """For one call of _library, which must follow."""
        return self.gpu, None if self.device == HOST_MEMORY else 0, None, 0, None

    def is_capturing(self) -> bool:
        return False

    def view(self, source: Any, name: str) -> Array:
        """An array of this library, a buffer, or what DLPack lends. It must be on this device."""
        if not isinstance(source, np.ndarray) and hasattr(source, "__dlpack__"):
            return self._borrow(source, name)
        array = _core.view(_buffer_of(source, name), source)
        self.check_device(array.device, name)
        return array

    def _borrow(self, source: Any, name: str) -> Array:
        self.check_device(_core.device_number(*source.__dlpack_device__()), name)
        try:
            capsule = _export(source, None) if self.device == HOST_MEMORY else self._order(source)
        except BufferError as error:
            raise TypeError(f"{name} cannot be read through DLPack: {error}") from None
        array = _core.view(capsule, source)
        if array.size and not array.address:
            raise TypeError(f"{name} has no memory behind it; give a plain array")
        array.is_loan = not self.waits
        return array

    def _order(self, source: Any) -> object:
        """The capsule of an array on the device, once the call's stream may read it."""
        stream = self.stream()
        try:
            # DLPack numbers the default stream 1 on CUDA, and 0 on ROCm.
            return _export(source, stream or int(_core.PLATFORM == "nvidia"))
        except RuntimeError:  # TensorFlow takes only None, which stands for the default stream
            capsule = _export(source, None)
        if stream != 0:
            _library.finish((self.device, 0, None, 0, None))
        return capsule

    def check_device(self, device: int, name: str) -> None:
        if device != self.device:
            raise ValueError(
                f"{name} is {_place(device)} but the data is {_place(self.device)}; "
                "put them on one device"
            )

    def to_numpy(self, array: Array) -> NDArray[Any]:
        """A view of an array in host memory, or a copy of one on the device."""
        dtype = DTYPES[array.type]
        if array.size == 0:
            return np.empty(array.shape, dtype)
        if array.device == HOST_MEMORY:
            if type(array.source) is np.ndarray:
                return array.source.view(dtype)
            interface = {
                "version": 3,
                "data": (array.address, True),
                "shape": array.shape,
                "strides": array.strides,
                "typestr": dtype.str,
            }
            return np.asarray(SimpleNamespace(__array_interface__=interface, owner=array))
        reaches = [(n - 1) * stride for n, stride in zip(array.shape, array.strides, strict=True)]
        before = sum(-reach for reach in reaches if reach < 0)
        span = np.empty(array.span, np.uint8)
        _library.copy(self.queue(), 0, array.address - before, host_array(span))
        return np.ndarray(array.shape, dtype, span, before, array.strides)

    def from_numpy(self, items: NDArray[Any]) -> Array:
        """An output that NumPy has made, for data in host memory."""
        return host_array(items)

    def scope(self) -> AbstractContextManager[object]:
        """Whatever makes arrays of the data's library does so within this."""
        return nullcontext()

    def owns(self, array: Array) -> bool:
        """Whether it is an array of PyTorch or CuPy, as the data is."""
        return False

    def wrap(self, items: Any, type: int = 0) -> Array:
        """An array that was made within `scope`. `type` is as in _core.view."""
        return host_array(items, type)

    def cast(self, items: Any, dtype: str) -> Any:
        return items.astype(dtype, copy=False)

    def reinterpret(self, items: Any, dtype: str) -> Any:
        return items.view(dtype)

    def mask(self, flags: NDArray[np.bool_]) -> Any:
        """The flags where the outputs are. It is called within `scope`."""
        return flags

    def _upload(self, items: NDArray[Any], to: Array) -> Any:
        """Unlike an array library's own copy, a small one does not wait and can be captured."""
        _library.copy(self.queue(), 0, items.ctypes.data, to)
        return to.source

    def output_of(self, items: NDArray[np.int64]) -> Array:
        """An output with these items, for data in any memory."""
        if self.waits:
            return self.from_numpy(items)
        output = self.empty(items.shape)
        if items.size:
            self._upload(items, output)
        return output

    def encode(self, numbers: NDArray[Any], type: int) -> NDArray[Any]:
        """The numbers as items, rounded as the data's library rounds."""
        return encode(numbers, type)

    def rounds_values(self, type: int, values: Array | None) -> bool:
        """Whether the library's searchsorted rounds the values to the floats of the data.

        If not, it compares them as float64 would. None stands for Python's numbers.
        """
        return False

    def refuse_gradient(self, items: Array) -> None:
        """For a result that is made of these items, and would lose their gradient in silence."""

    def empty(self, shape: Shape, dtype: str = "int64") -> Array:
        if dtype == "bfloat16":
            return host_array(np.empty(shape, np.uint16), _core.BF16)
        return host_array(np.empty(shape, dtype))

    def full(self, shape: Shape, value: float, dtype: str = "int64") -> Array:
        array = self.empty(shape, dtype)
        array.source[...] = encode(np.array(value), array.type)
        return array

    def arange(self, count: int, step: int = 1) -> Array:
        """The first multiples of a positive step."""
        return host_array(np.arange(count, dtype=np.int64) * step)

    def head(self, array: Array, count: int) -> Array:
        """A copy of an output's first items, so that the rest can be freed."""
        return host_array(array.source[:count].copy())

    def pack(self, array: Array) -> Array:
        """A copy with no gaps, in row-major order."""
        items = self.to_numpy(array).copy()
        return host_array(items.view(np.bool_) if array.is_bool else items, array.type)

    def bounds(self, shape: Shape, pitch: int, lengths: Array | None) -> tuple[Array, Array]:
        """Where the rows of a matrix begin and end. `lengths` are clamped to its width."""
        rows, width = shape
        begins = np.arange(rows, dtype=np.int64) * pitch
        if lengths is None:
            return host_array(begins), host_array(begins + width)
        clamped = np.clip(self.to_numpy(lengths).astype(np.float64), 0, width).astype(np.int64)
        return host_array(begins), host_array(begins + clamped)

    def result(self, array: Array) -> Any:
        """An output, as the caller gets it."""
        return decode(array.source, array.type) if array.ndim else int(array.source)


class NumPyBackend(Backend):
    def result(self, array: Array) -> Any:
        return array.source[()]


class ArrayApiBackend(Backend):
    """For a library such as JAX, whose results go through host memory."""

    def __init__(self, device: int, data: Any) -> None:
        super().__init__(device)
        self._data = data

    def rounds_values(self, type: int, values: Array | None) -> bool:
        if values is None or values.type not in FLOATS:
            return True
        # By default JAX has no wider float than float32.
        return bool(self._data.__array_namespace__().asarray(0.0).dtype == self._data.dtype)

    def result(self, array: Array) -> Any:
        library = self._data.__array_namespace__()
        if array.type in FLOATS:
            numbers = decode(array.source, array.type)
            return library.asarray(numbers, dtype=self._data.dtype, device=self._data.device)
        result = library.asarray(array.source, device=self._data.device)
        # JAX narrows to 32 bits without a word.
        if array.size and not array.is_bool:
            limits = library.iinfo(result.dtype)
            if array.source.min() < limits.min or array.source.max() > limits.max:
                raise OverflowError(f"a result does not fit {result.dtype}; enable 64-bit integers")
        return result
