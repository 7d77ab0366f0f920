"""Times examples/decontaminate.py against a plain loop, each as a whole process, on one GPU.

Usage: python3 python/bench/corpus.py FOLDER

It writes 16 GiB of shards into the folder, unless an earlier run has.
"""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from measure import print_header, print_row, seconds

HERE = Path(__file__).resolve().parent
PLAIN_LOOP = HERE / "plain_loop.py"
EXAMPLE = HERE.parents[1] / "examples/decontaminate.py"

END_TOKEN = 50_256
SHARDS, SHARD_TOKENS = 64, 1 << 27
PLANTED = 100  # in each shard


def write_corpus(folder: Path, ngram_count: int = 5_000_000) -> None:
    def write_shard(number: int) -> None:
        rng = np.random.default_rng([2, number])
        tokens = rng.integers(END_TOKEN, size=SHARD_TOKENS, dtype=np.uint16)
        tokens[rng.integers(SHARD_TOKENS, size=SHARD_TOKENS // 1000)] = END_TOKEN
        starts = rng.choice(SHARD_TOKENS // 16, PLANTED, replace=False) * 16
        tokens[starts[:, None] + np.arange(13)] = rng.choice(ngrams, PLANTED)
        tokens[-1] = END_TOKEN  # the plain loop knows of no document in two shards
        np.save(folder / f"shards/{number:02}.npy", tokens)

    ngrams = np.random.default_rng(1).integers(END_TOKEN, size=(ngram_count, 13), dtype=np.uint16)
    (folder / "shards").mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor() as pool:
        list(pool.map(write_shard, range(SHARDS)))
    np.save(folder / "ngrams.npy", ngrams)


def run(program: Path, folder: Path, shards: str = "shards") -> None:
    arguments = folder / shards, folder / "ngrams.npy", str(END_TOKEN), folder / program.stem
    shutil.rmtree(folder / program.stem, ignore_errors=True)
    done = subprocess.run([sys.executable, program, *arguments], capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(done.stderr)


def main(folder: Path) -> None:
    if not (folder / "ngrams.npy").exists():
        write_corpus(folder)
    loop, ours = (seconds(partial(run, p, folder), 3) for p in (PLAIN_LOOP, EXAMPLE))
    for name in ("documents.csv", "totals.npy"):
        if (folder / EXAMPLE.stem / name).read_bytes() != (
            folder / "plain_loop" / name
        ).read_bytes():
            sys.exit(f"The two programs differ in {name}.")
    np.testing.assert_equal(np.load(folder / "plain_loop/totals.npy").sum(), SHARDS * PLANTED)
    print_header()
    print_row(
        "`decontaminate.py` with one worker, 5 million 13-grams in 16 GiB of cached shards",
        f"{ours:.2f} s",
        f"A plain loop: {loop:.2f} s",
        "1.5 ×",
        ours <= 1.5 * loop,
    )

    (folder / "one").mkdir(exist_ok=True)
    shutil.copy(folder / "shards/00.npy", folder / "one")
    loop, ours = (seconds(partial(run, p, folder, "one"), 1) for p in (PLAIN_LOOP, EXAMPLE))
    print(
        f"| The same on one shard of 256 MiB | {ours:.2f} s | A plain loop: {loop:.2f} s | None |"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
