"""The targets and tables of docs/timings/device-wide.md."""

import re
from itertools import product

from . import tables, verdict
from .markdown import table
from .run import PEER, Case, Run
from .targets import R, names
from .verdict import Limit, Measure, at_least, at_most, mean_speed, speed, times

Target = tuple[str, list[str] | list[list[str]], Measure, Limit]

CASES = re.compile(
    r"(reduce|scan|select|partition|unique|bincount|histogram|transform|convert|iota|gather|scatter"
    r"|pack_rows|items-).*"
)
F = times("F", "F")
INTEGERS = [f"{sign}{bits}" for bits, sign in product([8, 16, 32, 64], "UI")]
FLOATS = ["F16", "BF16", "F32", "F64"]
SPREADS = ["uniform", "Zipf", "ascending", "equal"]


def reductions_and_scans() -> list[Target]:
    reductions = [
        *names("reduce", ["add", "multiply", "min", "max", "odd-start"], INTEGERS + FLOATS),
        *names("reduce", ["and", "or", "xor"], INTEGERS),
        *names("reduce/add", ["U8-U64", "I16-I64", "U32-U64", "F16-F32", "F32-F64"]),
    ]
    lengths = [1, 4, 32, 1000, 100000, "huge", "power-law", "half-in-one", "mostly-empty"]
    calls = ["reduce_rows", "scan_rows"]
    scans = names("scan", ["U32", "F32", "U64", "F64"])
    with_gaps = names(calls, ["32-with-gaps", "1000-with-gaps"])
    return [
        ("Reduce: any type, operator and alignment", reductions, R, at_most(1.1)),
        ("Scan of 4 and 8 bytes", scans, speed(PEER), at_least(1)),
        ("Scan of bytes", ["scan/U8"], F, at_most(2)),
        ("Reduce and scan of rows, any spread", names(calls, lengths), F, at_most(2)),
        ("The same, with gaps between the rows", with_gaps, F, at_most(2)),
    ]


def selections() -> list[Target]:
    cases = [
        *names("select", ["flags", "items"], [1, 50, 99]),
        "partition/flags/50",
        *names(["unique", "unique_counts", "reduce_by_key", "scan_by_key"], [2, 1000]),
    ]
    goal = "Select, partition, unique and by key, on average"
    return [
        (goal, [cases], mean_speed(PEER), at_least(1.2)),
        ("Their every case", cases, speed(PEER), at_least(0.9)),
    ]


def histograms() -> list[Target]:
    bins = [256, 4096]
    few = ["bincount/U8/256", *names("bincount", [*SPREADS, "U16", "I64"], bins)]
    even = ["histogram/U8/256", *names("histogram", ["U16", "I32", "I64", "F32", "F64"], bins)]
    many = names("bincount", SPREADS, [50000, 2**20])
    return [
        ("Bincount, up to 4,096 bins", few, R, at_most(1.3)),
        ("Histogram with even edges", even, R, at_most(2)),
        ("Bincount of 50,000 to 2^20 bins, any spread", many, speed(PEER), at_least(3)),
    ]


def item_by_item() -> list[Target]:
    pairs = ["U8-F32", "F32-U8", "F32-F16", "F32-BF16", "F32-I32", "I32-I64", "F64-F32"]
    packed = [
        *names("transform", ["add", "times-one-item"], ["U8", "F16", "U32", "F32", "I64"]),
        *names(["transform/divide", "iota"], ["U8", "U32", "I64"]),
        *names("convert", pairs),
    ]
    packings = names("pack_rows/U8", [10, 100, 5000, "power-law"])
    calls = ["gather", *names("scatter", ["assign", "add", "min"])]
    by_index = names(calls, ["ascending", "shuffled"])
    return [
        ("Transform, convert and iota", packed, F, at_most(1.15)),
        ("pack_rows", packings, times("batch", "\u00d7 a batched copy's time"), at_most(1.2)),
        ("Gather and scatter", by_index, speed("plain kernel"), at_least(0.95)),
    ]


def few_items() -> list[Target]:
    calls = ["reduce", "scan", "reduce_rows", "select", "partition", "unique", "unique_counts"]
    calls += ["reduce_by_key", "scan_by_key", "bincount", "histogram", "transform"]
    return [
        (f"{count:,} items", names(f"items-{count}", calls), speed(PEER), at_least(0.8))
        for count in (1000, 100000)
    ]


def target_rows(run: Run) -> list[list[str]]:
    targets = reductions_and_scans() + selections() + histograms() + item_by_item() + few_items()
    return [verdict.judge(run.cases, *target) for target in targets]


def group_of(name: str) -> str:
    for pattern, group in [
        (r"reduce/odd-start/B?F.*", "reduce/odd-start/{floats}"),
        (r"reduce/[\w-]+/[UI]8", "reduce/*/{U8,I8}"),
        (r"(reduce|iota|convert)/.*", r"\1/*"),
        (r"bincount/\w+/(256|4096)", "bincount/*/{256,4096}"),
        (r"(scatter|histogram/[IF]\d\d|transform/add)/.*", r"\1/*"),
    ]:
        if match := re.fullmatch(pattern, name):
            return match.expand(group)
    return name


def case_table(run: Run) -> str:
    groups: dict[str, list[Case]] = {}
    for case in run.matching(CASES):
        groups.setdefault(group_of(case.name), []).append(case)
    rows = [tables.row(group, cases) for group, cases in groups.items()]
    return table(["Cases", "µs", "Time", "Speed"], rows)
