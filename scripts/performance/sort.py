"""The targets, table and plot of docs/timings/sort.md: sort, top-k and merge."""

import re
from statistics import geometric_mean

from . import plots, tables, verdict
from .device_wide import Target
from .markdown import table
from .run import PEER, Case, Run
from .targets import R, names
from .verdict import at_least, at_most, mean_speed, speed

CASES = re.compile(r"(sort|sort_pairs|sort_rows|top_k|top_k_rows|merge)/.*")
USUAL = ["uniform", "normal", "Zipf", "100-distinct", "20-bits", "ascending", "AND-of-3", "equal"]
HARD = ["descending", "nearly-ascending", "nearly-equal", "any-scale", "AND-of-6", "runs-of-64"]
HARD += ["2-bits-a-byte"]
WIDTHS = [32, 64]
SPEED, MEAN_SPEED = speed(PEER), mean_speed(PEER)


def whole_sorts() -> list[Target]:
    def uniform(bits: int, least: float) -> Target:
        return f"Uniform keys, {bits} bits", [f"sort/usual/{bits}/uniform"], SPEED, at_least(least)

    def average(goal: str, call: str, bits: int, least: float) -> Target:
        cases = names(call, "usual", bits, USUAL)
        return f"{goal}, {bits} bits", [cases], MEAN_SPEED, at_least(least)

    def every_spread(call: str) -> list[str]:
        return [*names(call, "usual", WIDTHS, USUAL), *names(call, "hard", WIDTHS, HARD)]

    sizes = names("sort/size", WIDTHS, [10**power for power in range(3, 8)])
    return [
        uniform(32, 1.3),
        uniform(64, 2.2),
        average("The eight usual spreads, on average", "sort", 32, 1.5),
        average("The eight usual spreads, on average", "sort", 64, 2.3),
        average("The same with U32 values", "sort_pairs", 32, 1.2),
        average("The same with U32 values", "sort_pairs", 64, 1.8),
        ("Keys of any spread", every_spread("sort"), SPEED, at_least(0.8)),
        ("Pairs of any spread", every_spread("sort_pairs"), SPEED, at_least(0.8)),
        ("Uniform keys, 1,000 to 10^7 of them", sizes, SPEED, at_least(0.9)),
    ]


def rows() -> list[Target]:
    calls = names("sort_rows", ["keys/uniform", "order/uniform"])
    short = [2, 8, 9, 13, 17, 33, 65, 100, 300, 600, "1-to-1000"]
    return [
        ("Short rows", names(calls, short), SPEED, at_least(0.8)),
        ("Rows of 2,000 and more", names(calls, [2000, 7000, 128000]), SPEED, at_least(2)),
        ("A few huge rows; a power law", names(calls, ["huge", "power-law"]), SPEED, at_least(10)),
    ]


def top_k_and_merge() -> list[Target]:
    def top(ks: list[int]) -> list[str]:
        return names("top_k", ks, WIDTHS, [*USUAL, "descending"])

    def mean_reads(*cases: Case) -> float:
        return geometric_mean(R.of(case) for case in cases)

    small = top([10, 100, 1000])
    average = R._replace(of=mean_reads, of_one=R.of)
    return [
        ("Top 1", top([1]), R, at_most(1.1)),
        ("Top 10 to 1,000, on average", [small], average, at_most(1.5)),
        ("Top 10 to 1,000, any spread", small, R, at_most(2.5)),
        ("Top 100,000, against a top-k in no order", top([100000]), SPEED, at_least(1)),
        ("Merge", names("merge", WIDTHS, ["uniform", "100-distinct"]), SPEED, at_least(0.9)),
    ]


def target_rows(run: Run) -> list[list[str]]:
    targets = whole_sorts() + rows() + top_k_and_merge()
    return [verdict.judge(run.cases, *target) for target in targets]


def case_table(run: Run) -> str:
    groups: dict[str, list[Case]] = {}
    for case in run.matching(CASES):
        group = re.sub(r"^(top_k/\d+/\d+)/.*", r"\1/*", case.name)
        groups.setdefault(group, []).append(case)
    header = ["Cases", "µs", "Time", "Speed"]
    return table(header, [tables.row(group, cases) for group, cases in groups.items()])


def plot(run: Run) -> str:
    """Time against the number of uniform keys."""
    peer = next((case.peer_name for case in run.matching(CASES) if case.peer_name), "peer")
    series = [(peer, *plots.SERIES[0][1:]), plots.SERIES[1]]
    panels = [
        plots.panel(
            f"{bits}-bit {what}",
            run.matching(rf"{call}/(size/{bits}/\d+|usual/{bits}/uniform)"),
            lambda case, bits=bits: case.bytes * 8 // bits,
            series,
        )
        for call, what in [("sort", "keys"), ("sort_pairs", "keys with U32 values")]
        for bits in WIDTHS
    ]
    labels = ["1k", "10k", "100k", "1M", "10M", "100M"]
    x_tics = [(1000 * 10**power, label) for power, label in enumerate(labels)]
    return plots.draw(panels, 2, "keys", x_tics, f"Time of a sort on {run.device}", series)
