"""The backend for CuPy's arrays."""

from typing import Any

import cupy

from . import _core
from ._backend import Backend, Queue, Shape
from ._core import Array


def _array(source: cupy.ndarray) -> Array:
    # -1 asks for no ordering: the work goes on CuPy's own stream.
    return _core.view(source.__dlpack__(stream=-1), source)


class CuPyBackend(Backend):
    def __init__(self, data: cupy.ndarray) -> None:
        super().__init__(_core.device_number(*data.__dlpack_device__()))
        self._device = cupy.cuda.Device(self.device)

    def queue(self) -> Queue:
        # The library keeps the scratch: CuPy's pool would lend a graph's to others.
        with self._device:
            return self.device, cupy.cuda.get_current_stream().ptr, None, 0

    def is_capturing(self) -> bool:
        with self._device:
            return bool(cupy.cuda.get_current_stream().is_capturing())

    def view(self, source: Any, name: str) -> Array:
        if not isinstance(source, cupy.ndarray):
            return super().view(source, name)
        array = _array(source)
        self.check_device(array.device, name)
        return array

    def empty(self, shape: Shape) -> Array:
        with self._device:
            return _array(cupy.empty(shape, cupy.int64))

    def empty_like(self, array: Array, shape: Shape) -> Array:
        with self._device:
            return _array(cupy.empty(shape, array.source.dtype))

    def full(self, shape: Shape, value: int) -> Array:
        with self._device:
            return _array(cupy.full(shape, value, cupy.int64))

    def head(self, array: Array, count: int) -> Array:
        with self._device:
            return _array(array.source[:count].copy())

    def pack(self, array: Array) -> Array:
        if not isinstance(array.source, cupy.ndarray):
            return super().pack(array)
        with self._device:
            return _array(array.source.copy(order="C"))

    def bounds(self, shape: Shape, pitch: int, lengths: Array | None) -> tuple[Array, Array]:
        if lengths is not None and not isinstance(lengths.source, cupy.ndarray):
            return super().bounds(shape, pitch, lengths)
        rows, width = shape
        with self._device:
            begins = cupy.arange(0, rows * pitch, pitch, dtype=cupy.int64)
            if lengths is None:
                return _array(begins), _array(begins + width)
            return _array(begins), _array(begins + lengths.source.astype(cupy.int64).clip(0, width))

    def result(self, array: Array) -> Any:
        return array.source
