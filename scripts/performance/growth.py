"""The targets and table of docs/timings/growth.md: jobs whose cost must follow their size."""

import re

from . import tables, verdict
from .device_wide import Target
from .markdown import table
from .run import Case, Run
from .targets import R, names
from .verdict import Measure, at_most, seconds, times, with_output

CASES = re.compile(
    r"(scaling|motif_set|keys/count-apart|keys/create/150-and-1-MiB)/.*"
    r"|find_all/text/(parenthesis|self)"
)
HUNTED = ["hunt/993/count-apart/substitution/I16/6773", "hunt/1056/count-apart/low-entropy/U8/165"]
TEN_TIMES = "× a tenth's time"


def targets(run: Run) -> list[Target]:
    def guides(mismatches: int) -> list[str]:
        return names("motif_set", ["count", "find_all"], mismatches, 30000)

    def apart(*lists: str) -> list[str]:
        return names("keys/count-apart", list(lists))

    with_overlap = times("count", "× the time with overlap")
    long_key = apart("own-words-and-3000/10001", "made-up-and-3000/10001")
    words = apart("own-words-11/10000", "own-words-4/10000")
    others = [case.name for case in run.matching("keys/count-apart/.*")]
    others = [name for name in others if name not in long_key + words]
    families = ["Zipf", "constant", "periodic", "long-period", "Fibonacci"]
    suffixes = [names("scaling/longest_suffix", each, [10 * 2**20, 2**20]) for each in families]
    growth = Measure(lambda large, small: large.us / small.us, TEN_TIMES)
    calls = [case.name for case in run.matching(r"scaling/\w+/\w+")]
    frequent = names("find_all/text", ["parenthesis", "self"])
    create = ["keys/create/150-and-1-MiB/100001"]
    return [
        ("30,000 guides with a PAM, no mismatch", guides(0), R, at_most(15)),
        ("The same with 3 mismatches", guides(3), R, at_most(50)),
        ("Making a set of 100,000 keys, and one of 1 MiB", create, seconds(), at_most(1)),
        ("Many keys without overlap, one of 3,000 bytes", long_key, with_overlap, at_most(2)),
        ("The same for a text's own words", words, with_overlap, at_most(2)),
        ("The same for other keys", others, with_overlap, at_most(2)),
        ("One key without overlap, at middling density", HUNTED, R, at_most(6)),
        ("find_all in text, beyond two reads of its output", frequent, with_output(), at_most(1.6)),
        ("Longest suffix of any length, in ten times the tokens", suffixes, growth, at_most(12)),
        ("Every call, at ten times the job", calls, times("tenth", TEN_TIMES), at_most(12)),
    ]


def target_rows(run: Run) -> list[list[str]]:
    return [verdict.judge(run.cases, *target) for target in targets(run)]


def case_table(run: Run) -> str:
    groups: dict[str, list[Case]] = {}
    for case in run.matching(CASES):
        group = re.sub(r"^scaling/\w+/(\w+)$", r"scaling/*/\1", case.name)
        groups.setdefault(group, []).append(case)
    header = ["Cases", "µs", "Time", "Speed"]
    return table(header, [tables.row(group, cases) for group, cases in groups.items()])
