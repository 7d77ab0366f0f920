"""The backend for CuPy's arrays."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import Any

import cupy

from . import _core, _library
from ._backend import Backend, Queue, Shape
from ._core import Array
from ._types import FLOATS

PER_THREAD_STREAM = 2  # the handle of each thread's own default stream


def _array(source: cupy.ndarray, type: int = 0) -> Array:
    # -1 asks for no ordering: the work goes on CuPy's own stream.
    return _core.view(source.__dlpack__(stream=-1), source, type)


class _SideStreams(threading.local):
    """A thread's own stream for each device, which must be current."""

    def __init__(self) -> None:
        self.on = cache(lambda device: cupy.cuda.Stream(non_blocking=True))


_side_streams = _SideStreams()


class CuPyBackend(Backend):
    """Serves one call."""

    waits = False
    array_class = cupy.ndarray

    def __init__(self, data: cupy.ndarray) -> None:
        super().__init__(_core.device_number(*data.__dlpack_device__()))
        self._device = cupy.cuda.Device(self.device)
        with self._device:
            self._stream = cupy.cuda.get_current_stream()
            # The null stream cannot be captured, and on ROCm CuPy raises an error at the question.
            can_capture = self._stream.ptr != 0 and not cupy.cuda.runtime.is_hip
            self._is_capturing = can_capture and self._stream.is_capturing()

    def stream(self) -> int:
        return int(self._stream.ptr)

    def queue(self) -> Queue:
        # The library keeps the scratch: CuPy's pool would lend a graph's to others.
        if self._stream.ptr != PER_THREAD_STREAM:
            return self.device, self._stream.ptr, None, 0, None

        # The library does not take the per-thread stream, so the work forks from it and joins it.
        def join() -> None:
            with self._device:
                self._stream.wait_event(side.record())

        with self._device:
            side = _side_streams.on(self.device)
            side.wait_event(self._stream.record())
        return self.device, side.ptr, None, 0, join

    def is_capturing(self) -> bool:
        return bool(self._is_capturing)

    def _keep_for_graph(self, pointer: cupy.cuda.MemoryPointer) -> cupy.cuda.MemoryPointer:
        """CuPy's pool knows nothing of graphs, and would lend memory that a replay still uses."""
        _library.hold(self.queue(), pointer)
        return pointer

    @contextmanager
    def _allocating_for_graph(self) -> Iterator[None]:
        allocate = cupy.cuda.get_allocator()
        with (
            self._device,
            cupy.cuda.using_allocator(lambda size: self._keep_for_graph(allocate(size))),
        ):
            yield

    def scope(self) -> AbstractContextManager[object]:
        return self._allocating_for_graph() if self._is_capturing else self._device

    def owns(self, array: Array) -> bool:
        return isinstance(array.source, cupy.ndarray)

    def wrap(self, items: Any, type: int = 0) -> Array:
        return _array(items, type)

    def view(self, source: Any, name: str) -> Array:
        if not isinstance(source, cupy.ndarray):
            return super().view(source, name)
        array = _array(source)
        self.check_device(array.device, name)
        if self._is_capturing:
            with self._device:
                self._keep_for_graph(source.data)
        return array

    def empty(self, shape: Shape, dtype: str = "int64") -> Array:
        with self.scope():
            return _array(cupy.empty(shape, dtype))

    def full(self, shape: Shape, value: float, dtype: str = "int64") -> Array:
        with self.scope():
            return _array(cupy.full(shape, value, dtype))

    def arange(self, count: int, step: int = 1) -> Array:
        with self.scope():
            return _array(cupy.arange(0, count * step, step, dtype=cupy.int64))

    def mask(self, flags: Any) -> Any:
        return self._upload(flags, _array(cupy.empty(flags.shape, cupy.bool_)))

    def head(self, array: Array, count: int) -> Array:
        with self.scope():
            return _array(array.source[:count].copy())

    def pack(self, array: Array) -> Array:
        if not self.owns(array):
            return super().pack(array)
        with self.scope():
            return _array(array.source.copy(order="C"))

    def bounds(self, shape: Shape, pitch: int, lengths: Array | None) -> tuple[Array, Array]:
        if lengths is not None and not self.owns(lengths):
            return super().bounds(shape, pitch, lengths)
        rows, width = shape
        with self.scope():
            begins = cupy.arange(0, rows * pitch, pitch, dtype=cupy.int64)
            if lengths is None:
                return _array(begins), _array(begins + width)
            clamped = lengths.source.astype(cupy.float64).clip(0, width).astype(cupy.int64)
            return _array(begins), _array(begins + clamped)

    def rounds_values(self, type: int, values: Array | None) -> bool:
        # Its kernel compares as C++ does.
        return type == _core.F32 and values is not None and values.type not in FLOATS

    def result(self, array: Array) -> Any:
        return array.source
