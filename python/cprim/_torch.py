"""The backend for PyTorch's tensors. Its operators are in torch.py."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch._C import _is_tracing, _len_torch_dispatch_stack, _len_torch_function_stack
from torch.compiler import is_dynamo_compiling
from torch.utils.dlpack import to_dlpack

from . import _core
from ._backend import Backend, Queue, Shape
from ._core import HOST_MEMORY, Array
from ._types import FLOATS

# Up to this size a call uses the library's own block of scratch, which is already cleared. That
# saves an allocation and a launch.
SMALL_SCRATCH_BYTES = 64 * 1024


def _array(tensor: torch.Tensor, type: int = 0) -> Array:
    return _core.view(to_dlpack(tensor), tensor, type)


def _lack_of_memory(array: Array, name: str, room: int) -> Exception:
    needed = array.source.storage_offset() * array.itemsize + array.span
    if needed > room:
        return ValueError(
            f"{name} reaches byte {needed} of a storage of {room}, which was freed or shrunk"
        )
    return TypeError(
        f"{name} is a {type(array.source).__name__} with no memory of its own; give a plain "
        "tensor, such as a DTensor's to_local()"
    )


def refuse_gradient(tensor: object) -> None:
    if isinstance(tensor, torch.Tensor) and tensor.requires_grad and torch.is_grad_enabled():
        raise ValueError("the data requires a gradient, which cprim does not compute; detach it")


class TorchBackend(Backend):
    array_class = torch.Tensor

    def __init__(self, device: torch.device) -> None:
        if device.type not in ("cpu", "cuda"):
            raise ValueError(f"the data is on {device}; move it to the CPU or to cuda")
        self._device = device
        self._template = lru_cache(maxsize=256)(self._make_template)
        super().__init__(_array(torch.empty(0, device=device)).device)
        self.waits = self.device == HOST_MEMORY

    def _make_template(self, shape: Shape, dtype: str) -> Array:
        """For torch.empty_like and Array.moved_to, which are the quickest way to an output.

        It holds no memory, since that might be a graph's.
        """
        template = torch.empty(shape, dtype=getattr(torch, dtype), device=self._device)
        layout = _array(template)
        template.untyped_storage().resize_(0)
        return layout

    def stream(self) -> int:
        return self.queue()[1] or 0

    def queue(self) -> Queue:
        if self.device == HOST_MEMORY:
            return super().queue()
        # torch.cuda.current_stream takes as long as a launch. Triton calls this too.
        stream = torch._C._cuda_getCurrentRawStream(self.device)
        in_graph = stream != 0 and torch.cuda.is_current_stream_capturing()
        return self.device, stream, self._scratch, 0 if in_graph else SMALL_SCRATCH_BYTES, None

    def is_capturing(self) -> bool:
        return self.device != HOST_MEMORY and bool(torch.cuda.is_current_stream_capturing())

    def _scratch(self, size: int) -> Array:
        return _array(torch.empty(size, dtype=torch.uint8, device=self._device))

    def view(self, source: Any, name: str) -> Array:
        if not isinstance(source, torch.Tensor):
            return super().view(source, name)
        try:
            array = _core.view(to_dlpack(source), source)
            room = source.untyped_storage().nbytes()
        except (BufferError, RuntimeError) as error:
            raise TypeError(f"{name} is not a plain dense tensor: {error}") from None
        if not array.lies_within(room, source.storage_offset()):  # which DLPack does not check
            raise _lack_of_memory(array, name, room)
        if array.device != self.device:
            self.check_device(array.device, name)
        # A negation may not have reached memory yet.
        return _array(source.resolve_neg()) if source.is_neg() else array

    def to_numpy(self, array: Array) -> NDArray[Any]:
        # A copy on the default stream may still be filling pinned memory.
        if self.device == HOST_MEMORY and self.owns(array) and array.source.is_pinned():
            torch.cuda.default_stream(self.gpu).synchronize()
        return super().to_numpy(array)

    def from_numpy(self, items: NDArray[Any]) -> Array:
        return _array(torch.from_numpy(items))

    def owns(self, array: Array) -> bool:
        return isinstance(array.source, torch.Tensor)

    def wrap(self, items: Any, type: int = 0) -> Array:
        return _array(items, type)

    def cast(self, items: Any, dtype: str) -> Any:
        return items.detach().to(getattr(torch, dtype))

    def reinterpret(self, items: Any, dtype: str) -> Any:
        return items.view(getattr(torch, dtype))

    def mask(self, flags: NDArray[np.bool_]) -> Any:
        return self._upload(flags, self.empty(flags.shape, "bool"))

    def encode(self, numbers: NDArray[Any], type: int) -> NDArray[Any]:
        # PyTorch rounds twice on its way to float16.
        return super().encode(numbers.astype(np.float32) if type == _core.F16 else numbers, type)

    def rounds_values(self, type: int, values: Array | None) -> bool:
        return values is None or values.ndim == 0 or values.type not in FLOATS

    def refuse_gradient(self, items: Array) -> None:
        refuse_gradient(items.source)

    def empty(self, shape: Shape, dtype: str = "int64") -> Array:
        if is_dynamo_compiling():  # it would read a template
            return _array(torch.empty(shape, dtype=getattr(torch, dtype), device=self._device))
        template = self._template(shape, dtype)
        tensor = torch.empty_like(template.source)
        return template.moved_to(tensor.data_ptr(), tensor)

    def full(self, shape: Shape, value: float, dtype: str = "int64") -> Array:
        return _array(torch.full(shape, value, dtype=getattr(torch, dtype), device=self._device))

    def arange(self, count: int, step: int = 1) -> Array:
        return _array(torch.arange(0, count * step, step, device=self._device))

    def head(self, array: Array, count: int) -> Array:
        return _array(array.source[:count].clone())

    def pack(self, array: Array) -> Array:
        if not self.owns(array):
            return super().pack(array)
        return _array(array.source.contiguous())

    def bounds(self, shape: Shape, pitch: int, lengths: Array | None) -> tuple[Array, Array]:
        if lengths is not None and not self.owns(lengths):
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
            if lengths.type == _core.U64:  # those from 2**63 have wrapped
                wide = wide.masked_fill(wide < 0, width)
            ends = wide.clamp_max(width).add_(begins)
        return _array(begins), _array(ends)

    def result(self, array: Array) -> Any:
        return array.source


_backend_on = cache(TorchBackend)


def _is_in_make_fx() -> bool:
    from torch.fx.experimental.proxy_tensor import get_proxy_mode  # slow to import

    return get_proxy_mode() is not None


def backend_of_tensor(tensor: torch.Tensor) -> Backend:
    # A tracer would record that the outputs are allocated, but not that they are written.
    has_modes = _len_torch_dispatch_stack() or _len_torch_function_stack()
    if _is_tracing() or (has_modes and _is_in_make_fx()):
        raise TypeError("a trace cannot record this call; call torch.ops.cprim instead")
    if has_modes and type(torch.empty(0)) is not torch.Tensor:
        raise TypeError("fake tensors have no items to search; call torch.ops.cprim instead")
    return _backend_on(tensor.device)
