"""Searches PyTorch tensors in place, on PyTorch's stream, through ctypes.

Usage: python3 torch_search.py [path/to/libcprim.so]
"""

import ctypes
import sys
from ctypes import byref, c_char_p, c_size_t, c_ssize_t, c_uint32, c_uint64, c_void_p

import torch

cprim = ctypes.CDLL(sys.argv[1] if len(sys.argv) > 1 else "libcprim.so.0")
cprim.cprim_last_error.restype = cprim.cprim_platform.restype = c_char_p

TYPES = {
    torch.uint8: 1, torch.int8: 2, torch.int16: 4, torch.int32: 6, torch.int64: 8,
    torch.float16: 9, torch.bfloat16: 10, torch.float32: 11, torch.float64: 12,
}


class View(ctypes.Structure):
    _fields_ = [
        ("data", c_void_p), ("count", c_size_t), ("stride", c_ssize_t), ("type", c_uint32),
        ("index_type", c_uint32), ("indices", c_void_p), ("extent", c_size_t),
        ("reserved", c_uint64 * 2),
    ]


class Out(ctypes.Structure):
    _fields_ = [
        ("data", c_void_p), ("count", c_size_t), ("type", c_uint32), ("reserved", c_uint64 * 2),
    ]


def check(status):
    if status != 0:
        raise RuntimeError(cprim.cprim_last_error().decode())


def view(tensor):
    if tensor.dim() != 1 or tensor.dtype not in TYPES:
        raise ValueError(f"cannot search a {tensor.dim()}-dimensional tensor of {tensor.dtype}")
    stride = tensor.stride(0) * tensor.element_size()
    return View(tensor.data_ptr(), len(tensor), stride, TYPES[tensor.dtype])


def search(context, items, key):
    """The key's first position, or len(items), as a tensor. On a GPU nothing waits for it."""
    position = torch.empty((), dtype=torch.int64, device=items.device)
    stream = torch.cuda.current_stream(items.device).cuda_stream if items.is_cuda else None
    queue = c_void_p()
    check(cprim.cprim_queue_wrap(context, items.device.index or 0, c_void_p(stream), byref(queue)))
    try:
        out = Out(position.data_ptr(), 1, TYPES[position.dtype])
        check(cprim.cprim_search(queue, view(items), view(key), out, None))
    finally:
        cprim.cprim_queue_destroy(queue)
    return position


def main():
    device = "cpu" if cprim.cprim_platform() == b"host" else "cuda"
    if device == "cuda" and not torch.cuda.is_available():
        sys.exit("PyTorch sees no GPU")
    context = c_void_p()
    check(cprim.cprim_context_create(None, c_size_t(0), byref(context)))

    with torch.cuda.stream(torch.cuda.Stream() if device == "cuda" else None):
        for dtype in TYPES:
            matrix = torch.randint(0, 100, (100_000, 4), device=device).to(dtype)
            column = matrix[:, 2]  # strided, and not copied
            key = torch.tensor([101, 102, 103], dtype=dtype, device=device)
            column[77_777:77_780] = key
            assert search(context, column, key).item() == 77_777
            assert search(context, matrix.flatten(), key).item() == matrix.numel()

    check(cprim.cprim_context_destroy(context))
    print(f"searched tensors of {len(TYPES)} types on {device}")


if __name__ == "__main__":
    main()
