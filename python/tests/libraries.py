"""The array libraries that the tests can run with."""

from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Library:
    module: ModuleType
    array: Callable[[np.ndarray], Any]
    owns: Callable[[Any], bool]
    reverses: bool = True

    def read(self, result: Any) -> Any:
        """A result as Python's numbers, which must be of this library and on its device."""
        assert self.owns(result), type(result)
        return result.tolist()

    def check(self, result: Any, expected: np.ndarray) -> None:
        """The same shape, type and items."""
        assert tuple(result.shape) == expected.shape
        assert str(result.dtype).removeprefix("torch.") == expected.dtype.name
        found = np.array(self.read(result), expected.dtype).reshape(expected.shape)
        np.testing.assert_array_equal(found, expected)

    def bytes(self, text: bytes) -> Any:
        return self.array(np.frombuffer(text, np.uint8))


def load(name: str) -> Library:
    if name == "numpy":
        return Library(np, np.array, lambda x: isinstance(x, np.ndarray | np.generic))
    if name == "cupy":
        import cupy

        return Library(cupy, cupy.array, lambda x: isinstance(x, cupy.ndarray))
    import torch

    device = {"torch": "cpu", "torch_cuda": "cuda"}[name]
    return Library(
        torch,
        lambda x: torch.from_numpy(np.array(x)).to(device),
        lambda x: isinstance(x, torch.Tensor) and x.device.type == device,
        reverses=False,
    )
