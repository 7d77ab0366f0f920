"""Chooses the backend for some data. A library's backend is imported only once its data is seen."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._backend import ArrayApiBackend, Backend, NumPyBackend, is_from
from ._core import HOST_MEMORY, Array
from ._types import decode


def is_arrow(data: object) -> bool:
    return is_from(type(data), "pyarrow", "Array", "ChunkedArray")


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
    if is_from(kind, "pyarrow", "Array", "ChunkedArray"):
        from ._arrow import ArrowBackend

        return lambda _: ArrowBackend()
    if issubclass(kind, np.ndarray):
        return lambda _: NumPyBackend()
    return _dlpack_backend if hasattr(kind, "__dlpack__") else lambda _: Backend()


def backend_of(data: object) -> Backend:
    kind: type = type(data)
    return _chooser(kind)(data)


def take_array(backend: Backend, source: Any, name: str) -> Array:
    """The data or another argument of its call, of any library. It must be on the data's device."""
    if not isinstance(source, backend.array_class):
        if is_arrow(source):
            backend.check_device(HOST_MEMORY, name)
            return backend_of(source).view(source, name)
        if is_from(type(source), "torch", "Tensor"):
            # Its own backend knows what DLPack would miss, and DLPack refuses a tracked tensor.
            source = backend_of(source).view(source, name).source.detach()
    return backend.view(source, name)


def read_numbers(source: Any, name: str) -> NDArray[Any]:
    """Any library's array in host memory. It is copied only if it has to be."""
    backend = backend_of(source)
    array = backend.view(source, name)
    return decode(backend.to_numpy(array), array.type)
