"""Holds a run's cases to a target."""
import operator
from statistics import geometric_mean
from typing import Callable, NamedTuple

from .markdown import code, number
from .run import PEER

HEADER = ["Goal", "Target", "Result", "Worst case", "Verdict"]
NOT_MEASURED = "not measured"


class Limit(NamedTuple):
    sign: str
    holds: Callable
    value: float


def at_most(value):
    return Limit("≤", operator.le, value)


def below(value):
    return Limit("<", operator.lt, value)


def at_least(value):
    return Limit("≥", operator.ge, value)


def above(value):
    return Limit(">", operator.gt, value)


class Measure(NamedTuple):
    """`of` takes one case, or several if the target lists groups. None stands for no figure."""
    of: Callable
    unit: str
    worst: Callable = max
    of_one: Callable = None  # finds a group's worst case, if that is not its first


def us():
    return Measure(lambda case: case.us, "µs")


def seconds():
    return Measure(lambda case: case.us / 1e6, "s")


def throughput():
    return Measure(lambda case: case.bytes / case.us, "MB/s", min)


def times(other, unit):
    return Measure(lambda case: case.us / case.others[other] if other in case.others else None,
                   unit)


def with_output():
    return Measure(lambda case: (case.us - 2 * case.others.get("output", 0)) / case.others["R"],
                   "R")


def margin(other):
    return Measure(lambda case: round(case.us - case.others[other], 2) if other in case.others
                   else None, "µs")


def growth():
    return Measure(lambda large, small: large.us / large.bytes / (small.us / small.bytes),
                   "× the step before")


def speed(other):
    def of(case):
        if other in case.others:
            return case.others[other] / case.us
        # A lower bound on the peer's time can show that we are faster, but not that we are slower.
        return case.peer_takes_over / case.us if case.peer_takes_over > case.us else None

    return Measure(of, "× {peer}'s speed" if other == PEER else f"× the {other}'s speed", min)


def mean_speed(other):
    each = speed(other)

    def of(*cases):
        speeds = [each.of(case) for case in cases]
        return None if None in speeds else geometric_mean(speeds)

    return each._replace(of=of, of_one=each.of)


def shown(figure, limit):
    """With enough digits that rounding does not seem to change the verdict."""
    for digits in range(3, 9):
        rounded = float(number(figure, digits).replace(",", ""))
        if limit is None or limit.holds(rounded, limit.value) == limit.holds(figure, limit.value):
            break
    return number(figure, digits)


def judge(cases_by_name, goal, members, measure, limit):
    """A row of the table. A member is a case's name, or a group of them that gives one figure."""
    groups = [[member] if isinstance(member, str) else member for member in members]
    groups = [[cases_by_name.get(name) for name in group] for group in groups]
    results = [(measure.of(*group), group) for group in groups if None not in group]
    results = [result for result in results if result[0] is not None]
    peers = (case.peer_name for group in groups for case in group if case and case.peer_name)
    unit = measure.unit.format(peer=next(peers, "the peer"))
    target = f"{limit.sign} {limit.value:g} {unit}" if limit else "none for this card"
    if not results:
        return [goal, target, "", "", NOT_MEASURED]

    figure, group = measure.worst(results, key=lambda result: result[0])
    worst = measure.worst(group, key=measure.of_one) if measure.of_one else group[0]
    misses = sum(not limit.holds(each, limit.value) for each, _ in results) if limit else 0
    verdicts = []
    if misses:
        share = f" in {misses} of {len(groups)}" if len(groups) > 1 else ""
        verdicts.append(f"**missed**{share}")
    if len(results) < len(groups):
        verdicts.append(f"{len(groups) - len(results)} of {len(groups)} {NOT_MEASURED}")
    verdict = "; ".join(verdicts) or ("met" if limit else "no target")
    return [goal, target, f"{shown(figure, limit)} {unit.split()[0]}", code(worst.name), verdict]
