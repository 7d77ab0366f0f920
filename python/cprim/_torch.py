"""The backend for PyTorch's tensors. Its operators are in torch.py."""

from functools import cache, lru_cache
from typing import Any

import torch
from torch.compiler import is_dynamo_compiling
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
        self._device = device
        self._template = lru_cache(maxsize=256)(self._make_template)
        super().__init__(_array(torch.empty(0, device=device)).device)

    def _make_template(self, shape: Shape, dtype: torch.dtype) -> torch.Tensor:
        """For torch.empty_like, which is the quickest way to allocate.

        It holds no memory, since that might be a graph's.
        """
        template = torch.empty(shape, dtype=dtype, device=self._device)
        if type(template) is not torch.Tensor:  # kept, it would spoil every later call
            raise TypeError("fake tensors have no items to search; call torch.ops.cprim instead")
        template.untyped_storage().resize_(0)
        return template

    def queue(self) -> Queue:
        if self.device == HOST_MEMORY:
            return super().queue()
        # torch.cuda.current_stream takes as long as a launch. Triton calls this too.
        stream = torch._C._cuda_getCurrentRawStream(self.device)
        in_graph = stream != 0 and torch.cuda.is_current_stream_capturing()
        return self.device, stream, self._scratch, 0 if in_graph else SMALL_SCRATCH_BYTES

    def is_capturing(self) -> bool:
        return self.device != HOST_MEMORY and bool(torch.cuda.is_current_stream_capturing())

    def _scratch(self, size: int) -> Array:
        return _array(torch.empty(size, dtype=torch.uint8, device=self._device))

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

    def empty(self, shape: Shape, dtype: torch.dtype = torch.int64) -> Array:
        if is_dynamo_compiling():  # it would read a template
            tensor = torch.empty(shape, dtype=dtype, device=self._device)
        else:
            tensor = torch.empty_like(self._template(shape, dtype))
        return _core.view(to_dlpack(tensor), tensor)

    def empty_like(self, array: Array, shape: Shape) -> Array:
        return self.empty(shape, array.source.dtype)

    def full(self, shape: Shape, value: int) -> Array:
        return _array(torch.full(shape, value, dtype=torch.int64, device=self._device))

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
        begins = torch.arange(0, rows * pitch, pitch, device=self._device)
        if lengths is None:
            return _array(begins), _array(begins + width)
        # A negative length needs no clamping: to the library that row is empty.
        if lengths.type == _core.I32 and width < 2**31:
            ends = begins + lengths.source.clamp_max(width)
        else:
            wide = lengths.source if lengths.type == _core.I64 else lengths.source.long()
            ends = wide.clamp_max(width).add_(begins)
        return _array(begins), _array(ends)

    def result(self, array: Array) -> Any:
        return array.source


_backend_on = cache(TorchBackend)


def backend_of_tensor(tensor: torch.Tensor) -> Backend:
    return _backend_on(tensor.device)
