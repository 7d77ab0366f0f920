"""Random chunkings, and the calls that take data in chunks."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import cprim
from oracles import random_text


def random_chunking(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Letters with long runs, and cuts that leave chunks empty or shorter than a key."""
    runs = [
        random_text(rng, rng.integers(1, 3)) * rng.integers(12) for _ in range(rng.integers(12))
    ]
    items = np.frombuffer(b"".join(runs), np.uint8)
    cuts = rng.integers(items.size + 1, size=rng.integers(4))
    near = (cuts + rng.integers(3, size=cuts.size)).clip(max=items.size)
    return items, np.sort([*cuts, *near]).astype(np.int64)


def random_calls(rng: np.random.Generator) -> list[Callable[[Any], Any]]:
    key = random_text(rng, rng.integers(1, 3)) * rng.integers(1, 5) + b"a" * rng.integers(2)
    keys = cprim.Keys([key, "a", "ab", key[:2], "bbbA"])
    motif = cprim.Motif("a?bA", mismatches=1)
    motifs = cprim.Motifs(["a?bA", "b", "[ab]a"], mismatches=[1, 0, 0])
    modes = {"ignore_case": bool(rng.integers(2))}
    limit = rng.choice([None, None, 0, 3, 500])
    return [
        *(partial(call, key=key) for call in (cprim.find, cprim.rfind)),
        partial(rng.choice([cprim.find, cprim.rfind, cprim.count]), key=b""),
        *(partial(cprim.count, key=key, overlapping=o, **modes) for o in (False, True)),
        *(
            partial(cprim.find_all, key=key, overlapping=o, limit=limit, **modes)
            for o in (False, True)
        ),
        keys.count,
        partial(keys.find_all, limit=limit),
        motif.count,
        partial(motif.find_all, limit=limit),
        motifs.count,
        partial(motifs.find_all, limit=limit),
    ]
