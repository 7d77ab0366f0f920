"""What examples/decontaminate.py computes, by a plain loop in one process. It checks no input.

Usage: plain_loop.py SHARDS NGRAMS END_TOKEN OUTPUT
"""

import csv
import sys
from pathlib import Path

import numpy as np

import cprim


def main(shards: Path, ngrams_path: Path, end_token: int, output: Path) -> None:
    ngrams = np.load(ngrams_path, mmap_mode="r")
    items = np.append(ngrams, ngrams.dtype.type(end_token))
    offsets = np.append(np.arange(0, items.size, ngrams.shape[1]), items.size)
    keys = cprim.Keys(cprim.Rows(items, offsets))
    totals = np.zeros(len(ngrams), np.int64)
    rows, earlier_documents = [("document", "matches", "shard", "offset")], 0
    for path in sorted(shards.iterdir()):
        positions, which = keys.find_all(np.load(path, mmap_mode="r"))
        is_end = which == len(ngrams)
        ends, starts = positions[is_end], positions[~is_end]
        np.add.at(totals, which[~is_end], 1)
        documents = ends.searchsorted(starts) + earlier_documents
        found, first, matches = np.unique(documents, return_index=True, return_counts=True)
        rows += [(d, m, path.name, s) for d, m, s in np.c_[found, matches, starts[first]].tolist()]
        earlier_documents += ends.size
    output.mkdir()
    np.save(output / "totals.npy", totals)
    with open(output / "documents.csv", "w", newline="") as file:
        csv.writer(file).writerows(rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]), Path(sys.argv[4]))
