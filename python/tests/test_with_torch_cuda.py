"""PyTorch on a GPU: streams, scratch, the compiler and graphs."""

import gc
import weakref

import numpy as np
import pytest
import torch

import cprim
from lenders import OnlyDLPack
from operators import call_all, check_all, opcheck_all, random_inputs

SLEEP_CYCLES = 1_000_000_000  # about half a second


def test_work_goes_on_the_current_stream_and_nothing_waits(rng: np.random.Generator) -> None:
    inputs, later = random_inputs(rng, "cuda"), random_inputs(rng, "cuda")
    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        # The first round loads kernels and allocates, and either may wait.
        for cycles in (1, SLEEP_CYCLES):
            side.synchronize()
            torch.cuda._sleep(cycles)
            slept = side.record_event()
            for tensor, new in zip(inputs, later, strict=True):
                tensor.copy_(new if cycles > 1 else tensor.clone())
            results = call_all(*inputs)
            position = cprim.find(inputs[0][0], "ab")
        assert not slept.query()
        assert int(position) == bytes(later[0][0].tolist()).find(b"ab")
        check_all(results, *later)


def test_opcheck(rng: np.random.Generator) -> None:
    opcheck_all(*random_inputs(rng, "cuda"))


def test_offsets_on_the_gpu_are_clamped() -> None:
    items, offsets = torch.arange(9, device="cuda"), torch.tensor([-3, 4, 2, 99], device="cuda")
    assert cprim.reduce_rows(cprim.Rows(items, offsets), "add").tolist() == [6, 0, 35]


def test_scratch_comes_from_pytorch() -> None:
    data = torch.zeros(1 << 26, dtype=torch.uint8, device="cuda")
    data[12345] = 1
    gc.collect()
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_allocated()
    assert cprim.find_all(data, [0, 1], limit=2).tolist() == [12344, -1]
    assert torch.cuda.max_memory_allocated() > before + (1 << 20)
    assert torch.cuda.memory_allocated() == before


@pytest.mark.parametrize("mode", ["default", "reduce-overhead"])
def test_compiled(rng: np.random.Generator, mode: str) -> None:
    torch.compiler.reset()
    call_all(*random_inputs(rng, "cuda"))
    compiled = torch.compile(call_all, fullgraph=True, mode=mode)
    for _ in range(4):
        inputs = random_inputs(rng, "cuda")
        check_all(compiled(*inputs), *inputs)


def test_a_graph_replays_with_new_data(rng: np.random.Generator) -> None:
    inputs = random_inputs(rng, "cuda")
    call_all(*inputs)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        results = call_all(*inputs)
    for _ in range(5):
        for tensor, new in zip(inputs, random_inputs(rng, "cuda"), strict=True):
            tensor.copy_(new)
        graph.replay()
        check_all(results, *inputs)


def test_a_call_that_would_wait_leaves_the_capture_valid() -> None:
    data = torch.arange(9, device="cuda")
    cprim.find(data, [4])
    letters, motifs = data.byte(), cprim.Motifs(["?"])
    motifs.count(letters)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        with pytest.raises(ValueError, match="count with overlapping=False waits"):
            motifs.count(letters, overlapping=False)
        with pytest.raises(ValueError, match="find_rows waits"):
            motifs.find_rows(letters[None])
        with pytest.raises(ValueError, match="give a limit"):
            cprim.find_all(data, [4])
        with pytest.raises(ValueError, match="search once before"):
            cprim.Keys([[4]]).count(data)
        with pytest.raises(ValueError, match="give a limit"):
            cprim.unique_counts(data)
        position = cprim.find(data, [4])
    data += 1
    graph.replay()
    assert int(position) == 3


def test_dropped_graphs_leave_no_memory() -> None:
    data = torch.zeros(1 << 22, dtype=torch.uint8, device="cuda")
    data[77] = 1

    def free_bytes_after(graphs: int) -> int:
        with torch.cuda.stream(side):
            for _ in range(graphs):
                graph = torch.cuda.CUDAGraph()
                graph.capture_begin()
                results = cprim.find(data, [1]), cprim.find_all(data, [1], limit=2)
                graph.capture_end()
            graph.replay()
            assert [result.tolist() for result in results] == [77, [77, -1]]
        del graph, results
        gc.collect()
        torch.cuda.synchronize()
        torch.cuda.empty_cache()
        return torch.cuda.mem_get_info()[0]

    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    before, after = free_bytes_after(10), free_bytes_after(1000)
    print(f"free bytes before and after: {before}, {after}")
    assert after >= before


def test_refused() -> None:
    data = torch.arange(9, device="cuda")
    with pytest.raises(ValueError, match="key is in host memory but the data is on GPU 0"):
        cprim.find(data, data.cpu())
    with pytest.raises(ValueError, match="key is on GPU 0 but the data is in host memory"):
        cprim.find(np.arange(9), data)
    with pytest.raises(TypeError, match="key is int32 but the data is int64"):
        cprim.find(data, data.int())


def test_pinned_memory() -> None:
    assert cprim.find(torch.arange(9000).pin_memory(), [8000, 8001]) == 8000


def test_host_data_does_not_wait_for_the_default_stream() -> None:
    assert cprim.count(b"abcb", "b") == 2
    torch.cuda._sleep(SLEEP_CYCLES)
    slept = torch.cuda.current_stream().record_event()
    assert cprim.count(b"abcb", "b") == 2
    assert not slept.query()
    slept.synchronize()


def test_pinned_memory_is_read_after_a_copy_on_the_default_stream() -> None:
    pinned, data = torch.zeros(9000).pin_memory(), torch.ones(9000, device="cuda")
    assert cprim.count(pinned, [1]) == 0
    torch.cuda._sleep(SLEEP_CYCLES)
    pinned.copy_(data, non_blocking=True)
    assert cprim.count(pinned, [1]) == 9000


def test_a_loan_lasts_as_long_as_the_graph_that_reads_it() -> None:
    data, key = torch.arange(9, device="cuda"), OnlyDLPack(torch.tensor([4], device="cuda"))
    cprim.find(data, [4])
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        position = cprim.find(data, key)
    lender = weakref.ref(key)
    del key
    gc.collect()
    assert lender() is not None
    data += 1
    graph.replay()
    assert int(position) == 3
