"""Plain Python that the results are compared with."""

import re
from collections.abc import Sequence

import numpy as np


def random_text(rng: np.random.Generator, length: int, letters: bytes = b"abA") -> bytes:
    return rng.choice(np.frombuffer(letters, np.uint8), length).tobytes()


def regex_starts(
    pattern: bytes, text: bytes, overlapping: bool = False, ignore_case: bool = False
) -> list[int]:
    flags = re.DOTALL | (re.IGNORECASE if ignore_case else 0)
    pattern = b"(?=" + pattern + b")" if overlapping else pattern
    return [match.start() for match in re.finditer(pattern, text, flags)]


def starts(items: Sequence[float], key: Sequence[float]) -> list[int]:
    return [i for i in range(len(items) - len(key) + 1) if items[i : i + len(key)] == key]


def first(items: Sequence[float], key: Sequence[float]) -> int:
    return next(iter(starts(items, key)), -1)


def padded(values: list[int], length: int) -> list[int]:
    return (values + [-1] * length)[:length]


def key_matches(text: bytes, keys: list[bytes], overlapping: bool) -> list[tuple[int, int]]:
    if overlapping:
        return sorted((at, k) for k, key in enumerate(keys) for at in starts(text, key))
    longest_first = b"|".join(sorted(map(re.escape, keys), key=len, reverse=True))
    return [(match.start(), keys.index(match[0])) for match in re.finditer(longest_first, text)]


def longest_suffix(
    row: list[int], shortest: int, longest: int, draft: int, latest: bool = False
) -> tuple[int, int, list[int]]:
    for length in range(min(longest, len(row) - 1), shortest - 1, -1):
        if found := starts(row[:-1], row[-length:]):
            at = found[-1 if latest else 0]
            return at, length, padded(row[at + length :], draft)
    return -1, 0, [-1] * draft
