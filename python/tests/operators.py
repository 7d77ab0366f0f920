"""Every operator of torch.ops.cprim that a graph can capture, and what it should give."""

from typing import Any

import numpy as np
import torch
from torch.utils._python_dispatch import TorchDispatchMode

import cprim
import cprim.torch
from cprim._calls import CALLS

KEYS = cprim.Keys(["ab", "bca", "c"])
MOTIFS = cprim.Motifs(["a?cb", "[ab]c"], mismatches=[1, 0])


def random_inputs(rng: np.random.Generator, device: str, rows: int = 6) -> list[torch.Tensor]:
    """A matrix of letters, a key, and the rows' lengths."""
    return [
        torch.from_numpy(items).to(device)
        for items in (
            rng.integers(97, 100, (rows, 50), dtype=np.uint8),
            rng.integers(97, 100, 3, dtype=np.uint8),
            rng.integers(0, 60, rows, dtype=np.int32),
        )
    ]


def call_all(matrix: torch.Tensor, key: torch.Tensor, lengths: torch.Tensor) -> list[torch.Tensor]:
    ops, data, offsets = torch.ops.cprim, matrix.flatten(), (lengths // 2).cumsum(0)
    return [
        ops.find(matrix[:, 1], key[:1]) + 1,
        ops.rfind(data, key),
        ops.count(data, key, overlapping=True),
        ops.find_all(data, key, limit=20),
        ops.find_rows(matrix, key),
        ops.searchsorted(lengths.cumsum(0), matrix.T.long(), side="right"),
        *ops.longest_suffix(matrix, lengths, draft=3),
        *ops.keys_find_all(data, KEYS.handle, limit=9),
        ops.keys_count(data, KEYS.handle, overlapping=False),
        *ops.keys_find_rows(matrix, KEYS.handle),
        *ops.motif_find_all(data, "a?cb", mismatches=1, limit=9),
        ops.motif_count(data, "A?", ignore_case=True),
        *ops.motifs_find_all(data, MOTIFS.handle, limit=9),
        ops.motifs_count(data, MOTIFS.handle),
        ops.find_rows(data, key - 32, ignore_case=True, offsets=offsets),
        *ops.keys_find_rows(data, KEYS.handle, offsets),
        ops.reduce_rows(data.int(), "add", offsets),
        ops.reduce_rows(matrix, "max"),
        ops.sort(data.float(), descending=True),
        ops.argsort(matrix),
        ops.searchsorted(matrix, matrix[:, :3], sorter=ops.argsort(matrix)),
        *ops.top_k(matrix, 4),
        ops.cumsum(lengths),
        ops.bincount(matrix, 99),
        *ops.unique_counts(data.float(), limit=3),
    ]


def check_all(results: list[torch.Tensor], *inputs: torch.Tensor) -> None:
    """Compares with the package's calls on NumPy arrays, which the other tests check."""
    matrix, key, lengths = (tensor.cpu().numpy() for tensor in inputs)
    data = matrix.flatten()
    rows = cprim.Rows(data, (lengths // 2).cumsum())
    expected = [
        cprim.find(matrix[:, 1], key[:1]) + 1,
        cprim.rfind(data, key),
        cprim.count(data, key, overlapping=True),
        cprim.find_all(data, key, limit=20),
        cprim.find_rows(matrix, key),
        np.searchsorted(lengths.cumsum(), matrix.T, side="right"),
        *cprim.longest_suffix(matrix, lengths, draft=3),
        *KEYS.find_all(data, limit=9),
        KEYS.count(data, overlapping=False),
        *KEYS.find_rows(matrix),
        *cprim.Motif("a?cb", mismatches=1).find_all(data, limit=9),
        cprim.Motif("a?").count(data),
        *MOTIFS.find_all(data, limit=9),
        MOTIFS.count(data),
        cprim.find_rows(rows, key),
        *KEYS.find_rows(rows),
        cprim.reduce_rows(rows, "add"),
        matrix.max(1),
        np.sort(data)[::-1],
        matrix.argsort(kind="stable"),
        (matrix[:, None] < matrix[:, :3, None]).sum(2),
        *cprim.top_k(matrix, 4),
        lengths.cumsum(),
        cprim.bincount(matrix, 99),
        *np.unique(data, return_counts=True),
    ]
    assert [result.tolist() for result in results] == [result.tolist() for result in expected]
    assert {result.device for result in results} == {inputs[0].device}


class Recorder(TorchDispatchMode):
    """Notes the calls of cprim's operators."""

    def __init__(self) -> None:
        super().__init__()
        self.calls: list[tuple[Any, ...]] = []

    def __torch_dispatch__(self, operator: Any, _: Any, arguments: Any, named: Any) -> Any:
        if operator.namespace == "cprim":
            self.calls.append((operator, arguments, named))
        return operator(*arguments, **named)


def opcheck_all(*inputs: torch.Tensor) -> None:
    with Recorder() as recorder:
        call_all(*inputs)
        torch.ops.cprim.motifs_find_rows(inputs[0], MOTIFS.handle)
    assert len({operator for operator, _, _ in recorder.calls}) == len(CALLS)
    for call in recorder.calls:
        assert set(torch.library.opcheck(*call).values()) == {"SUCCESS"}
