"""Chooses the backend for some data. A library's backend is imported only once its data is seen."""

import operator
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _library
from ._backend import ArrayApiBackend, Backend, NumPyBackend, is_from
from ._core import HOST_MEMORY, Array
from ._types import decode


def exports_arrow(kind: type) -> bool:
    """It is PyArrow's, or has Arrow's C interface and no DLPack, like a pandas or Polars column."""
    if is_from(kind, "pyarrow", "Array", "ChunkedArray"):
        return True
    exports = hasattr(kind, "__arrow_c_stream__") or hasattr(kind, "__arrow_c_array__")
    return exports and not hasattr(kind, "__dlpack__")


def is_arrow(data: object) -> bool:
    return exports_arrow(type(data))


def _dlpack_backend(data: Any) -> Backend:
    device = _core.device_number(*data.__dlpack_device__())
    if hasattr(data, "__array_namespace__"):
        return ArrayApiBackend(device, data)
    return Backend(device)


@cache
def _chooser(kind: type) -> Callable[[Any], Backend]:
    if is_from(kind, "torch", "Tensor"):
        from ._torch import backend_of_tensor

        return backend_of_tensor
    if is_from(kind, "cupy", "ndarray"):
        from ._cupy import CuPyBackend

        return CuPyBackend
    if exports_arrow(kind):
        from ._arrow import ArrowBackend

        return lambda _: ArrowBackend()
    if is_from(kind, "dask.array", "Array"):
        raise TypeError("only find, rfind, count and find_all take a Dask array; use map_blocks")
    if issubclass(kind, np.ndarray):
        return lambda _: NumPyBackend()
    return _dlpack_backend if hasattr(kind, "__dlpack__") else lambda _: Backend()


def _run_on(backend: Backend, device: int) -> Backend:
    device = operator.index(device)
    if not 0 <= device < _library.device_count():
        raise ValueError(f"device is {device}; give the number of one of cprim.devices()")
    if backend.device not in (HOST_MEMORY, device):
        raise ValueError(f"device is {device} but the data is on GPU {backend.device}")
    return backend if backend.gpu == device else backend.on_gpu(device)


def backend_of(data: object, device: int | None = None) -> Backend:
    """`device` is where host data is to go."""
    kind: type = type(data)
    backend = _chooser(kind)(data)
    return backend if device is None else _run_on(backend, device)


def take_array(backend: Backend, source: Any, name: str) -> Array:
    """The data or another argument of its call, of any library. It must be on the data's device."""
    if not isinstance(source, backend.array_class):
        if is_arrow(source):
            from ._arrow import view_column

            backend.check_device(HOST_MEMORY, name)
            return view_column(source, name)
        if is_from(type(source), "torch", "Tensor"):
            # Its own backend knows what DLPack would miss, and DLPack refuses a tracked tensor.
            source = backend_of(source).view(source, name).source.detach()
    return backend.view(source, name)


def read_numbers(source: Any, name: str) -> NDArray[Any]:
    """Any library's array in host memory. It is copied only if it has to be."""
    backend = backend_of(source)
    array = take_array(backend, source, name)
    return decode(backend.to_numpy(array), array.type)
