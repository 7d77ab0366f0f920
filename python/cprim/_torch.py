"""The backend for PyTorch's tensors. Its operators are in torch.py."""

from functools import cache
from typing import Any

import torch
from torch.utils.dlpack import to_dlpack

from . import _core
from ._backend import Backend, Queue, Shape
from ._core import HOST_MEMORY, Array

# Up to this size a call uses the library's own block of scratch, which is already cleared. That
# saves an allocation and a launch.
SMALL_SCRATCH_BYTES = 64 * 1024


def _array(tensor: torch.Tensor) -> Array:
    return _core.view(to_dlpack(tensor), tensor)


class TorchBackend(Backend):
    def __init__(self, device: torch.device) -> None:
        if device.type not in ("cpu", "cuda"):
            raise ValueError(f"the data is on {device}; move it to the CPU or to cuda")
        # Its new_empty is quicker than torch.empty with a type and a device.
        self._template = torch.empty(0, dtype=torch.int64, device=device)
        super().__init__(_array(self._template).device)

    def queue(self) -> Queue:
        if self.device == HOST_MEMORY:
            return super().queue()
        # torch.cuda.current_stream takes as long as a launch. Triton calls this too.
        return self.device, torch._C._cuda_getCurrentRawStream(self.device), self._scratch

    def is_capturing(self) -> bool:
        return self.device != HOST_MEMORY and bool(torch.cuda.is_current_stream_capturing())

    def _scratch(self, size: int) -> Array | None:
        if size <= SMALL_SCRATCH_BYTES and not torch.cuda.is_current_stream_capturing():
            return None
        return self.empty(((size + 7) // 8,))

    def view(self, source: Any, name: str) -> Array:
        if not isinstance(source, torch.Tensor):
            return super().view(source, name)
        if source.is_neg():  # a negation that has not reached memory
            source = source.resolve_neg()
        try:
            array = _core.view(to_dlpack(source), source)
        except (BufferError, RuntimeError) as error:
            raise TypeError(f"{name} is not a plain dense tensor: {error}") from None
        if array.device != self.device:
            self.check_device(array.device, name)
        return array

    def empty(self, shape: Shape) -> Array:
        tensor = self._template.new_empty(shape)
        return _core.view(to_dlpack(tensor), tensor)

    def empty_like(self, array: Array, shape: Shape) -> Array:
        return _array(self._template.new_empty(shape, dtype=array.source.dtype))

    def full(self, shape: Shape, value: int) -> Array:
        return _array(self._template.new_full(shape, value))

    def head(self, array: Array, count: int) -> Array:
        return _array(array.source[:count].clone())

    def pack(self, array: Array) -> Array:
        if not isinstance(array.source, torch.Tensor):
            return super().pack(array)
        return _array(array.source.contiguous())

    def bounds(self, shape: Shape, pitch: int, lengths: Array | None) -> tuple[Array, Array]:
        if lengths is not None and not isinstance(lengths.source, torch.Tensor):
            return super().bounds(shape, pitch, lengths)
        rows, width = shape
        begins = torch.arange(0, rows * pitch, pitch, device=self._template.device)
        if lengths is None:
            return _array(begins), _array(begins + width)
        holds_width = lengths.type == _core.I32 and width < 2**31
        wide = lengths.source if holds_width else lengths.source.long()
        return _array(begins), _array(begins + wide.clamp(0, width))

    def result(self, array: Array) -> Any:
        return array.source


_backend_on = cache(TorchBackend)


def backend_of_tensor(tensor: torch.Tensor) -> Backend:
    return _backend_on(tensor.device)
