"""CuPy's streams and graphs, and its arrays as any other library's."""

import gc
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import cupy
import numpy as np
import pytest

import cprim
from lenders import LikeTensorFlow, OnlyDLPack

SLEEP = cupy.RawKernel(
    'extern "C" __global__ void spin(long long cycles) {'
    "    for (long long start = clock64(); clock64() - start < cycles;) {}"
    "}",
    "spin",
)


def write_late(data: cupy.ndarray) -> cupy.cuda.Event:
    """Adds 1 to the data after half a second. The event marks the end of that wait."""
    SLEEP((1,), (1,), (np.int64(1_000_000_000),))
    slept = cupy.cuda.get_current_stream().record()
    data += 1
    return slept


@pytest.fixture(params=["own", "per-thread"])
def stream(request: pytest.FixtureRequest) -> Iterator[cupy.cuda.Stream]:
    own = request.param == "own"
    with cupy.cuda.Stream(non_blocking=True) if own else cupy.cuda.Stream.ptds as stream:
        yield stream
        stream.synchronize()


@pytest.mark.usefixtures("stream")
def test_work_goes_on_the_current_stream_and_nothing_waits() -> None:
    data = cupy.arange(5000)
    data += 1
    assert int(cprim.find(data, [100, 101])) == 99
    slept = write_late(data)
    position = cprim.find(data, [100, 101])
    assert not slept.done
    assert int(position) == 98


def test_threads_on_their_default_streams() -> None:
    def count(n: int) -> list[int]:
        with cupy.cuda.Stream.ptds:
            return keys.count(cupy.full(100_000 * n, 7)).tolist()

    keys = cprim.Keys([[7]])
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(count, range(40))) == [[100_000 * n] for n in range(40)]


def test_a_lender_that_takes_no_stream(stream: cupy.cuda.Stream) -> None:
    data, key = cupy.arange(5000), cupy.array([100, 101])
    key += 1
    assert cprim.find(LikeTensorFlow(data), LikeTensorFlow(key)) == 101
    assert cprim.Keys([LikeTensorFlow(key)]).count(LikeTensorFlow(data)).tolist() == [1]
    assert int(cprim.find(data, LikeTensorFlow(key))) == 101

    class OnTheDefaultStream(LikeTensorFlow):
        def __dlpack__(self, **options: object) -> object:
            with cupy.cuda.Stream.null:
                return super().__dlpack__(**options)

    with cupy.cuda.Stream.null:
        write_late(key)
    assert int(cprim.find(data, OnTheDefaultStream(key))) == 102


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


def collect_until(is_done: Callable[[], bool]) -> bool:
    """CUDA says that a graph has ended a moment later, on a thread of its own."""
    for _ in range(200):
        gc.collect()
        if is_done():
            return True
        time.sleep(0.01)
    return False


KEYS = cprim.Keys([[1], [2, 3]])

# Each takes a matrix and its rows' lengths, and makes temporary arrays or drops some outputs.
CALLS: dict[str, Callable[[cupy.ndarray, cupy.ndarray], cupy.ndarray]] = {
    "rows": lambda matrix, _: cprim.find_rows(matrix, [5]),
    "transposed": lambda matrix, _: cprim.find_rows(matrix.T, matrix[0, :1].copy()),
    "suffix": lambda matrix, lengths: cprim.longest_suffix(matrix, lengths, shortest=1).drafts,
    "keys in rows": lambda matrix, _: KEYS.find_rows(matrix).counts,
    "top k": lambda matrix, _: cprim.top_k(matrix[:, 1:], 2).positions,
    "sort": lambda matrix, _: cprim.sort(matrix.T),
    "bincount": lambda matrix, _: cprim.bincount(matrix, 5),
    "unique": lambda matrix, _: cprim.unique_counts(matrix.view("f8"), limit=9).counts,
    "ragged": lambda matrix, lengths: cprim.reduce_rows(cprim.Rows(matrix[:, 0], lengths), "add"),
    "strided": lambda matrix, _: KEYS.count(matrix[:, 0]),
    "other values": lambda matrix, lengths: cprim.searchsorted(matrix[0, :7], lengths),
    "listed values": lambda matrix, _: cprim.searchsorted(matrix[0, :7], [2.5, 1e30]),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_a_graph_keeps_the_memory_of_its_calls(
    stream: cupy.cuda.Stream, call: Callable[[cupy.ndarray, cupy.ndarray], cupy.ndarray]
) -> None:
    matrix = cupy.array(np.arange(48).reshape(6, 8) % 7)
    lengths = cupy.array([8, 8, 3, 9, -1, 300], cupy.int32)
    call(matrix, lengths)
    pool = cupy.cuda.MemoryPool()
    with cupy.cuda.using_allocator(pool.malloc):
        stream.begin_capture()
        result = call(matrix, lengths)
        graph = stream.end_capture()
        others = [cupy.full(64, -7) for _ in range(20)]
    for _ in range(2):
        matrix += 1
        graph.launch(stream)
        assert [other.tolist() for other in others] == [[-7] * 64] * 20
        assert result.tolist() == call(matrix, lengths).tolist()
    del graph, result, others
    assert collect_until(lambda: pool.used_bytes() == 0)


def test_a_graph_outlives_its_keys(stream: cupy.cuda.Stream) -> None:
    data, keys = cupy.array([1, 2, 1, 2, 3]), cprim.Keys([[1, 2], [3]])
    keys.count(data)
    stream.begin_capture()
    counts = keys.count(data)
    graph = stream.end_capture()
    del keys
    others = [cprim.Keys([[2], [7, 7]]) for _ in range(4)]
    assert [keys.count(data).tolist() for keys in others] == [[2, 0]] * 4
    graph.launch(stream)
    assert counts.tolist() == [2, 1]


def test_refused() -> None:
    with pytest.raises(ValueError, match="device is 999"):
        cprim.sort(cupy.arange(9), device=999)
    with pytest.raises(ValueError, match="one device"):
        cprim.find(cupy.arange(9), np.arange(2))
