"""What is particular to PyTorch, on the CPU."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import torch
from torch._subclasses import FakeTensorMode
from torch.fx.experimental.proxy_tensor import make_fx
from torch.utils.flop_counter import FlopCounterMode

import cprim
from lenders import OnlyDLPack
from operators import call_all, check_all, opcheck_all, random_inputs


def test_operators_and_their_fakes(rng: np.random.Generator) -> None:
    inputs = random_inputs(rng, "cpu")
    results = call_all(*inputs)
    check_all(results, *inputs)
    with FakeTensorMode() as mode:
        fakes = call_all(*map(mode.from_tensor, inputs))
    for fake, result in zip(fakes, results, strict=True):
        assert (fake.shape, fake.stride(), fake.dtype) == (
            result.shape,
            result.stride(),
            result.dtype,
        )


def test_operators_give_every_match_of_many_keys_or_a_motif_by_default() -> None:
    ops, data = torch.ops.cprim, torch.tensor(list(b"aaab"), dtype=torch.uint8)
    keys = cprim.Keys(["aa", "ab"])
    assert ops.keys_count(data, keys.handle).tolist() == [2, 1]
    assert ops.keys_count(data, keys.handle, overlapping=False).tolist() == [1, 1]
    assert ops.keys_find_all(data, keys.handle, limit=3)[0].tolist() == [0, 1, 2]
    assert ops.keys_find_all(data, keys.handle, False, limit=3)[0].tolist() == [0, 2, -1]
    assert ops.motif_find_all(data, "aab", mismatches=1, limit=2)[0].tolist() == [0, 1]
    assert ops.count(data, data[:2]) == b"aaab".count(b"aa")


def test_operators_of_many_motifs() -> None:
    ops, data = torch.ops.cprim, torch.tensor(list(b"aaab"), dtype=torch.uint8)
    motifs = cprim.Motifs(["a?", "b"])
    assert ops.motifs_count(data, motifs.handle, overlapping=False).tolist() == [2, 0]
    found = ops.motifs_find_rows(data, motifs.handle, torch.tensor([0, 1, 4]))
    assert [column.tolist() for column in found] == [[-1, 0], [-1, 0], [0, 3]]
    with pytest.raises(ValueError, match=r"not the handle of a cprim\.Keys"):
        ops.keys_count(data, motifs.handle)


def test_opcheck(rng: np.random.Generator) -> None:
    opcheck_all(*random_inputs(rng, "cpu"))


def test_a_gradient_is_not_lost_in_silence() -> None:
    x = torch.tensor([[3.0, 1.0]], requires_grad=True)
    with FakeTensorMode() as mode, pytest.raises(ValueError, match="requires a gradient"):
        torch.ops.cprim.sort(mode.from_tensor(x))
    for call in (
        cprim.sort,
        cprim.cumsum,
        cprim.unique_counts,
        partial(torch.ops.cprim.top_k, k=1),
        partial(cprim.reduce_rows, op="add"),
    ):
        with pytest.raises(ValueError, match="requires a gradient"):
            call(x)
    assert cprim.argsort(x).tolist() == [[1, 0]]
    with torch.no_grad():
        assert cprim.sort(x).tolist() == [[1, 3]]


def test_results_in_bfloat16() -> None:
    x = torch.tensor([2.5, -1, 2.5, 256], dtype=torch.bfloat16)
    assert torch.equal(cprim.sort(x), x.sort().values)
    assert torch.equal(cprim.cumsum(x), x.float().cumsum(0).bfloat16())
    assert cprim.unique_counts(x).counts.tolist() == [1, 2, 1]
    assert cprim.sort(OnlyDLPack(x)).tolist() == [-1, 2.5, 2.5, 256]


def test_compiled(rng: np.random.Generator) -> None:
    # Inductor would take a minute to build its C++. The tests on a GPU use it.
    compiled = torch.compile(call_all, fullgraph=True, backend="aot_eager")
    for rows in (6, 11):
        inputs = random_inputs(rng, "cpu", rows)
        check_all(compiled(*inputs), *inputs)


def test_the_manuals_compiled_function(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(torch, "compile", partial(torch.compile, backend="aot_eager"))
    page = (Path(__file__).parents[2] / "docs/python.md").read_text()
    names: dict[str, Any] = {}
    exec(page.split("```python")[1].split("```")[0], names)
    found = names["worst_documents"](torch.tensor([7, 3, 1, 2, 7]), torch.tensor([0, 1, 2, 5]))
    assert [column.tolist() for column in found] == [[2, 1], [2, 0]]


@pytest.mark.filterwarnings("ignore")  # of each break in the graph
def test_a_plain_call_in_a_compiled_function() -> None:
    compiled = torch.compile(lambda data: cprim.find(data + 1, [5]) * 2, backend="eager")
    assert [int(compiled(torch.arange(start, 9))) for start in (0, 1)] == [8, 6]


def test_bfloat16(rng: np.random.Generator) -> None:
    numbers = [1 + 2**-8, 1 + 3 * 2**-8, *rng.normal(size=20).tolist()]
    data = torch.tensor([0, *numbers], dtype=torch.bfloat16)
    assert cprim.find(data, numbers) == 1
    assert cprim.find(data.float(), data[2:]) == 2
    with pytest.raises(ValueError, match="257, which bfloat16 cannot hold"):
        cprim.find(data, [257])


@pytest.mark.parametrize("side", ["left", "right"])
def test_searchsorted_in_bfloat16(rng: np.random.Generator, side: str) -> None:
    values = torch.tensor([*rng.normal(size=200), 0, 1e-300, -1e-300, 1e300, -1e300, np.inf])
    data = values.bfloat16().sort().values
    for given in (values, values.half(), (values[:200] * 3).long(), values[0], values[0].item()):
        expected = torch.searchsorted(data, given, side=side)
        assert torch.equal(cprim.searchsorted(data, given, side), expected)
    expected = torch.searchsorted(data, values, side=side)
    assert torch.equal(cprim.searchsorted(data, values.numpy(), side), expected)
    expected = torch.searchsorted(torch.arange(-3, 3), data, side=side)
    assert torch.equal(cprim.searchsorted(torch.arange(-3, 3), data, side), expected)


def test_searchsorted_stands_in_for_pytorchs(rng: np.random.Generator) -> None:
    data, values = torch.from_numpy(rng.normal(size=(2, 3, 20))).float()
    expected = torch.searchsorted(data, values, side="right", sorter=data.argsort())
    assert torch.equal(
        torch.ops.cprim.searchsorted(data, values, "right", data.argsort()), expected
    )


def test_lazy_and_tracked_tensors() -> None:
    assert cprim.find(torch.tensor([1j, -1j]).conj().imag, [1]) == 1
    assert cprim.count(torch.nn.Parameter(torch.ones(3)).expand(2, 3)[:, 0], [1]) == 2


def test_arrays_of_two_libraries() -> None:
    assert cprim.find(torch.arange(9), np.array([4, 5])) == 4
    assert cprim.find(np.arange(9), torch.tensor([4, 5])) == 4
    assert cprim.searchsorted(torch.arange(9), np.eye(2, 3, dtype=int).T)[1].tolist() == [0, 1]


def test_refused() -> None:
    with pytest.raises(TypeError, match="dense"):
        cprim.find(torch.ones(3).to_sparse(), [1])
    with pytest.raises(TypeError, match="DLPack's type 5"):
        cprim.find(torch.ones(3, dtype=torch.complex64), [1])
    with pytest.raises(ValueError, match="on meta"):
        cprim.find(torch.ones(3, device="meta"), [1])
    with pytest.raises(ValueError, match="another argument on meta"):
        torch.ops.cprim.find(torch.ones(3), torch.ones(1, device="meta"))
    with pytest.raises(ValueError, match="still alive"):
        torch.ops.cprim.keys_count(torch.arange(3), cprim.Keys([[1]]).handle)


def test_results_are_plain_tensors_whatever_the_mode_of_an_earlier_call() -> None:
    data = torch.arange(9)
    with torch.inference_mode():
        assert cprim.searchsorted(data, [[4] * 13]).sum() == 52
    assert cprim.searchsorted(data, [[4] * 13]).add_(1).sum() == 65


def test_lazy_and_tracked_keys_beside_other_data() -> None:
    data = np.array([-3, 3])
    assert cprim.find(data, torch.tensor([-3j]).conj().imag) == 1
    assert cprim.find(data, torch.nn.Parameter(torch.tensor([3.0]))) == 1
    with pytest.raises(TypeError, match="key is not a plain dense tensor"):
        cprim.find(data, torch.ones(1).to_sparse())


def test_a_call_under_fake_tensors_does_not_spoil_later_ones() -> None:
    data = torch.arange(9)
    with FakeTensorMode(), pytest.raises(TypeError, match="fake tensors"):
        cprim.searchsorted(data, [[4]] * 17)
    assert cprim.searchsorted(data, [[4]] * 17).sum() == 68


class Wrapper(torch.Tensor):
    """Like a row of a DTensor, it has an offset but no memory."""

    def __new__(cls, offset: int) -> "Wrapper":
        return cls._make_wrapper_subclass(cls, (4,), (1,), offset, dtype=torch.int64)

    @classmethod
    def __torch_dispatch__(cls, operator: Any, *_: Any) -> "Wrapper":
        assert operator is torch.ops.aten.detach.default
        return Wrapper(4)


def view_of_storage(bytes_left: int) -> torch.Tensor:
    view = torch.arange(8)[4:]
    view.untyped_storage().resize_(bytes_left)
    return view


@pytest.mark.parametrize(
    ("make", "error", "sentence"),
    [
        (lambda: Wrapper(4), TypeError, "is a Wrapper with no memory"),
        (lambda: Wrapper(0), TypeError, "is a Wrapper with no memory"),
        (lambda: view_of_storage(0), ValueError, "freed or shrunk"),
        (lambda: view_of_storage(63), ValueError, "byte 64 of a storage of 63"),
    ],
    ids=["wrapper", "wrapper from its start", "freed", "shrunk"],
)
def test_a_tensor_without_its_memory_is_refused(
    make: Callable[[], torch.Tensor], error: type[Exception], sentence: str
) -> None:
    for call in (
        lambda: cprim.find(make(), [11]),
        lambda: cprim.find(torch.arange(9), make()),
        lambda: cprim.find(np.arange(9), make()),
        lambda: cprim.searchsorted(torch.ones(3), make()),
        lambda: cprim.longest_suffix(torch.ones(4, 3).long(), make()),
        lambda: cprim.Keys([make()]),
    ):
        with pytest.raises(error, match=sentence):
            call()
    assert cprim.find(view_of_storage(64), [7]) == 3


def by_make_fx(function: Callable[..., Any], *inputs: torch.Tensor, **options: Any) -> Any:
    return make_fx(function, **options)(*inputs)


def by_jit(function: Callable[..., Any], *inputs: torch.Tensor) -> Any:
    return torch.jit.trace(function, inputs, check_trace=False)


@pytest.mark.filterwarnings("ignore:.*torch.jit.trace")  # it is deprecated
@pytest.mark.parametrize(
    "trace",
    [by_make_fx, partial(by_make_fx, pre_dispatch=True), by_jit],
    ids=["make_fx", "pre_dispatch", "jit"],
)
def test_a_trace_records_operators_and_refuses_plain_calls(
    rng: np.random.Generator, trace: Callable[..., Any]
) -> None:
    for call in (
        lambda data: cprim.find(data, [4]),
        lambda data: cprim.Keys([[4]]).count(data),
        lambda data: data + int(cprim.find(np.arange(9), data)),
    ):
        with pytest.raises(TypeError, match="a trace cannot record"):
            trace(call, torch.arange(9))
    traced = trace(lambda *inputs: tuple(call_all(*inputs)), *random_inputs(rng, "cpu"))
    inputs = random_inputs(rng, "cpu")
    check_all(traced(*inputs), *inputs)


def test_modes_that_do_not_trace_are_no_obstacle() -> None:
    with FlopCounterMode(display=False), torch.device("cpu"):
        assert cprim.find(torch.arange(9), [4]) == 4
