"""What Keys and Motifs share: a handle, and tables that are built once for each device."""

import threading
import uuid
from abc import ABC, abstractmethod
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from ._backend import Backend, Queue


class RowMatches(NamedTuple):
    positions: Any
    which: Any
    counts: Any


# PyTorch's operators take no objects, so they find a set by its handle.
BY_HANDLE: "WeakValueDictionary[str, PatternSet]" = WeakValueDictionary()


class PatternSet(ABC):
    def __init__(self) -> None:
        self._tables: dict[tuple[int, int], object] = {}
        self._building = threading.Lock()
        self.handle = uuid.uuid4().hex
        BY_HANDLE[self.handle] = self

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def _build_table(self, queue: Queue, type: int) -> object: ...

    def _table(self, backend: Backend, type: int) -> object:
        place = backend.gpu, type
        if place not in self._tables:
            if backend.is_capturing():
                raise ValueError("a graph cannot build the set's tables; search once before it")
            with self._building:  # a large set would not fit the device once for each thread
                if place not in self._tables:
                    gpu, stream, _, _, join = backend.queue()
                    self._tables[place] = self._build_table((gpu, stream, None, 0, join), type)
        return self._tables[place]

    def _unknown_pickle(self, version: object) -> ValueError:
        name = type(self).__name__
        return ValueError(f"this pickle of {name} has version {version}; upgrade cprim")
