"""Checks a corpus of token shards for the n-grams of a benchmark, on every GPU of a Dask cluster.

The shards are the .npy files of a folder: rows of tokens of one type. In the order of their names
they are one stream, in which END_TOKEN ends each document. NGRAMS is a .npy matrix, with an n-gram
in each row. The new folder OUTPUT gets two files:

  documents.csv  each contaminated document's number, its matches, and where the first one starts
  totals.npy     how often each n-gram occurs
"""

import argparse
import csv
import logging
import os
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import dask
import dask.array as da
import numpy as np
from distributed import Client, KilledWorker, Nanny, Scheduler, SpecCluster, as_completed
from numpy.typing import NDArray

import cprim


class Shard(NamedTuple):
    path: Path
    size: int
    dtype: np.dtype[Any]


class Findings(NamedTuple):
    """Of one shard. Its documents are numbered from the one that is open at its start."""

    ended_documents: int
    documents: NDArray[np.int64]
    first_positions: NDArray[np.int64]
    matches: NDArray[np.int64]
    ngrams: NDArray[np.int64]
    totals: NDArray[np.int64]


def map_tokens(path: Path, dimensions: int) -> NDArray[Any]:
    try:
        tokens: NDArray[Any] = np.lib.format.open_memmap(path, "r")
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from None
    except ValueError as error:
        raise ValueError(f"{path} is cut short, or is no .npy file: {error}") from None
    if tokens.ndim != dimensions or tokens.dtype.kind not in "iu" or not tokens.dtype.isnative:
        raise ValueError(
            f"{path} has {tokens.dtype} in the shape {tokens.shape}; give integers in "
            f"{dimensions} dimensions"
        )
    return tokens


def list_shards(folder: Path) -> list[Shard]:
    shards = []
    for path in sorted(folder.absolute().iterdir()):
        if path.suffix == ".npy":
            tokens = map_tokens(path, 1)
            shards.append(Shard(path, tokens.size, tokens.dtype))
            if tokens.dtype != shards[0].dtype:
                raise ValueError(f"{path} has {tokens.dtype}, and earlier shards {shards[0].dtype}")
    if not shards:
        raise ValueError(f"{folder} has no .npy files")
    return shards


def load_shard(shards: NDArray[np.object_]) -> NDArray[Any]:
    (shard,) = shards
    tokens = map_tokens(shard.path, 1)
    if (tokens.size, tokens.dtype) != (shard.size, shard.dtype):
        raise ValueError(f"{shard.path} has changed since the job began")
    return tokens


def open_corpus(shards: list[Shard]) -> da.Array:
    listed = da.from_array(np.fromiter(shards, object), chunks=1, name=False)
    sizes = tuple(shard.size for shard in shards)
    return listed.map_blocks(load_shard, chunks=(sizes,), meta=np.empty(0, shards[0].dtype))


def read_keys(path: Path, end_token: int, dtype: np.dtype[Any]) -> cprim.Keys:
    """The end token is the last key, so that one pass finds the documents too."""
    ngrams, limits = map_tokens(path, 2), np.iinfo(dtype)
    if ngrams.size == 0:
        raise ValueError(f"{path} has no n-grams")
    for name, token in (("END_TOKEN", end_token), (path, ngrams.min()), (path, ngrams.max())):
        if not limits.min <= int(token) <= limits.max:
            raise ValueError(f"{name} has the token {token}, which the shards' {dtype} cannot hold")
    items = np.append(ngrams.astype(dtype, copy=False), dtype.type(end_token))
    offsets = np.append(np.arange(0, items.size, ngrams.shape[1]), items.size)
    return cprim.Keys(cprim.Rows(items, offsets))


def summarize(positions: NDArray[np.int64], which: NDArray[np.int64], end_key: int) -> Findings:
    is_end = which == end_key
    ends, starts = positions[is_end], positions[~is_end]
    documents, first, matches = np.unique(
        ends.searchsorted(starts), return_index=True, return_counts=True
    )
    ngrams, totals = np.unique(which[~is_end], return_counts=True)
    return Findings(ends.size, documents, starts[first], matches, ngrams, totals)


def search(client: Client, shards: list[Shard], keys: cprim.Keys) -> list[Findings]:
    positions, which = keys.find_all(open_corpus(shards))  # each has a block for each shard
    findings = da.map_blocks(summarize, positions, which, len(keys) - 1, meta=np.empty(0, object))
    futures = client.compute(list(findings.to_delayed()))
    try:
        for done, future in enumerate(as_completed(futures), 1):
            if future.status != "finished":
                future.result()  # which raises the error, and so ends the job
            print(f"\r{done} of {len(shards)} shards", end="", file=sys.stderr, flush=True)
    finally:
        print(file=sys.stderr)
    return list(client.gather(futures))


def write_results(folder: Path, shards: list[Shard], findings: list[Findings], ngrams: int) -> None:
    totals = np.zeros(ngrams, np.int64)
    rows: dict[int, list[Any]] = {}  # a document may lie in several shards
    earlier_documents, origin = 0, 0
    for shard, found in zip(shards, findings, strict=True):
        totals[found.ngrams] += found.totals
        documents, offsets = found.documents + earlier_documents, found.first_positions - origin
        for document, offset, matches in np.c_[documents, offsets, found.matches].tolist():
            rows.setdefault(document, [document, 0, shard.path.name, offset])[1] += matches
        earlier_documents += found.ended_documents
        origin += shard.size
    np.save(folder / "totals.npy", totals)
    with open(folder / "documents.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("document", "matches", "shard", "offset"), *rows.values()])


def start_cluster() -> SpecCluster:
    """A worker process for each GPU, which sees only that one."""
    variable = "HIP_VISIBLE_DEVICES" if cprim.platform == "amd" else "CUDA_VISIBLE_DEVICES"
    gpus = [str(device.number) for device in cprim.devices()]
    if variable in os.environ:
        gpus = os.environ[variable].split(",")[: len(gpus)]
    if not gpus:
        raise ValueError("this machine has no GPU; give --scheduler")
    loopback = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    options = {**loopback, "nthreads": 2, "silence_logs": logging.WARNING}
    workers = {gpu: {"cls": Nanny, "options": {**options, "env": {variable: gpu}}} for gpu in gpus}
    scheduler = {"cls": Scheduler, "options": loopback}
    # Dask holds tasks back to save memory. These keep little, and the GPU would wait for each.
    with dask.config.set({"distributed.scheduler.worker-saturation": float("inf")}):
        return SpecCluster(workers, scheduler, silence_logs=logging.WARNING)


def run(arguments: argparse.Namespace) -> None:
    if arguments.output.exists():
        raise ValueError(f"{arguments.output} exists; name a new folder")
    if not arguments.output.parent.is_dir():
        raise ValueError(f"{arguments.output.parent} is no folder; make it first")
    shards = list_shards(arguments.shards)
    keys = read_keys(arguments.ngrams, arguments.end_token, shards[0].dtype)
    # The output appears whole or not at all.
    with ExitStack() as stack:
        scratch = stack.enter_context(tempfile.TemporaryDirectory(dir=arguments.output.parent))
        cluster = arguments.scheduler or stack.enter_context(start_cluster())
        findings = search(stack.enter_context(Client(cluster)), shards, keys)
        folder = Path(scratch, "output")
        folder.mkdir()
        write_results(folder, shards, findings, len(keys) - 1)
        folder.rename(arguments.output)


def main(command_line: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("shards", metavar="SHARDS", type=Path)
    parser.add_argument("ngrams", metavar="NGRAMS", type=Path)
    parser.add_argument("end_token", metavar="END_TOKEN", type=int)
    parser.add_argument("output", metavar="OUTPUT", type=Path)
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="of a cluster that sees the shards at the same path"
    )
    try:
        run(parser.parse_args(command_line))
    except (KilledWorker, MemoryError, OSError, ValueError) as error:
        sys.exit(f"{parser.prog}: {error}")


if __name__ == "__main__":
    main()
