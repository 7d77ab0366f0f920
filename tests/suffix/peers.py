"""Compares the drafts of cprim_longest_suffix with those of Hugging Face's prompt lookup.

Usage: python3 peers.py LIBCPRIM.SO. Exits 77 if PyTorch or transformers is missing.
"""

import ctypes as c
import importlib.util
import itertools
import random
import sys

if not all(map(importlib.util.find_spec, ["torch", "transformers"])):
    print("Skipped: PyTorch or transformers is missing.")
    sys.exit(77)

import torch
from transformers.generation.candidate_generator import PromptLookupCandidateGenerator

I64 = 8


class View(c.Structure):
    _fields_ = [
        ("data", c.c_void_p),
        ("count", c.c_size_t),
        ("stride", c.c_ssize_t),
        ("type", c.c_uint32),
        ("zero", c.c_uint32 * 9),
    ]


class Rows(c.Structure):
    _fields_ = [("items", View), ("begins", View), ("ends", View)]


class Out(c.Structure):
    _fields_ = [
        ("data", c.c_void_p),
        ("count", c.c_size_t),
        ("type", c.c_uint32),
        ("zero", c.c_uint32 * 5),
    ]


cprim = c.CDLL(sys.argv[1])
cprim.cprim_last_error.restype = c.c_char_p


def check(status: int) -> None:
    if status != 0:
        sys.exit(cprim.cprim_last_error().decode())


def our_drafts(queue: c.c_void_p, rows: list[list[int]], longest: int, k: int) -> list[list[int]]:
    items = torch.tensor([token for row in rows for token in row])
    offsets = torch.tensor([0, *itertools.accumulate(map(len, rows))])
    drafts = torch.zeros(len(rows), k, dtype=torch.int64)
    views = [
        View(part.data_ptr(), len(part), 8, I64) for part in (items, offsets[:-1], offsets[1:])
    ]
    check(
        cprim.cprim_longest_suffix(
            queue,
            Rows(*views),
            c.c_size_t(1),
            c.c_size_t(longest),
            Out(),
            Out(),
            Out(drafts.data_ptr(), drafts.numel(), I64),
            None,
        )
    )
    return [[token for token in draft if token != -1] for draft in drafts.tolist()]


def their_draft(row: list[int], longest: int, k: int) -> list[int]:
    lookup = PromptLookupCandidateGenerator(
        eos_token_id=torch.tensor([-2]),
        num_output_tokens=k,
        max_matching_ngram_size=longest,
        max_length=2**30,
    )
    return lookup.get_candidates(torch.tensor([row]))[0][0, len(row) :].tolist()


def main() -> None:
    context, queue = c.c_void_p(), c.c_void_p()
    check(cprim.cprim_context_create(None, c.c_size_t(0), c.byref(context)))
    check(cprim.cprim_queue_create(context, 0, 0, c.byref(queue)))
    chance = random.Random(42)
    rows = [
        chance.choices(range(vocabulary), k=chance.randint(1, most))
        for vocabulary in (1, 2, 5, 50, 50000)
        for most in (4, 40, 4000)
        for _ in range(8)
    ]
    with open(__file__, "rb") as file:
        text = list(file.read())
    rows += [text[:end] for end in range(1, len(text), 37)]
    drafted = 0
    settings = [(1, 1), (2, 10), (5, 10), (12, 3), (40, 64)]
    for longest, k in settings:
        for row, ours in zip(rows, our_drafts(queue, rows, longest, k), strict=True):
            if ours != (theirs := their_draft(row, longest, k)):
                sys.exit(f"With {longest} and {k}, {row} gives {ours}, not {theirs}.")
            drafted += bool(ours)
    check(cprim.cprim_queue_destroy(queue))
    check(cprim.cprim_context_destroy(context))
    print(f"All {len(rows) * len(settings)} drafts agree, and {drafted} of them have tokens.")


main()
