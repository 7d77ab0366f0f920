"""CuPy's streams and graphs, and its arrays as any other library's."""

import gc
from typing import Any

import cupy
import numpy as np
import pytest

import cprim

SLEEP = cupy.RawKernel(
    'extern "C" __global__ void spin(long long cycles) {'
    "    for (long long start = clock64(); clock64() - start < cycles;) {}"
    "}",
    "spin",
)


class OnlyDLPack:
    def __init__(self, items: cupy.ndarray) -> None:
        self.items = items

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.items.__dlpack_device__()

    def __dlpack__(self, **options: Any) -> object:
        return self.items.__dlpack__(**options)


def write_late(data: cupy.ndarray) -> cupy.cuda.Event:
    """Adds 1 to the data after half a second. The event marks the end of that wait."""
    SLEEP((1,), (1,), (np.int64(1_000_000_000),))
    slept = cupy.cuda.get_current_stream().record()
    data += 1
    return slept


def test_work_goes_on_the_current_stream_and_nothing_waits() -> None:
    with cupy.cuda.Stream(non_blocking=True):
        data = cupy.arange(5000)
        data += 1
        assert int(cprim.find(data, [100, 101])) == 99
        slept = write_late(data)
        position = cprim.find(data, [100, 101])
        assert not slept.done
        assert int(position) == 98


def test_dlpack_orders_the_default_stream_after_the_lender() -> None:
    with cupy.cuda.Stream(non_blocking=True):
        data = cupy.arange(5000)
        data += 1
        assert cprim.find(OnlyDLPack(data), [100, 101]) == 99
        write_late(data)
        assert cprim.find(OnlyDLPack(data), [100, 101]) == 98


def test_dlpack_layouts() -> None:
    matrix = cupy.arange(12).reshape(3, 4)
    assert cprim.find_rows(OnlyDLPack(matrix[::-1, ::-1]), [6, 5]).tolist() == [-1, 1, -1]


def test_graphs_replay_with_new_data_and_leave_no_memory() -> None:
    def free_bytes_after(graphs: int) -> int:
        for i in range(graphs):
            stream.begin_capture()
            positions = cprim.find_all(data, [1], limit=2)
            graph = stream.end_capture()
            if i % 100 == 0:
                data.fill(0)
                data[i] = 1
                graph.launch(stream)
                assert positions.tolist() == [i, -1]
        del graph
        gc.collect()
        stream.synchronize()
        return cupy.cuda.runtime.memGetInfo()[0]

    with cupy.cuda.Stream(non_blocking=True) as stream:
        data = cupy.zeros(1 << 24, cupy.uint8)
        assert cprim.find_all(data, [1], limit=2).tolist() == [-1, -1]
        before, after = free_bytes_after(100), free_bytes_after(1000)
    print(f"free bytes before and after: {before}, {after}")
    # Each graph has 2 MiB of scratch, and the library keeps a few idle blocks.
    assert before - after < 32 << 20


def test_refused() -> None:
    with pytest.raises(ValueError, match="one device"):
        cprim.find(cupy.arange(9), np.arange(2))
