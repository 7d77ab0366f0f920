"""What the benchmarks of host data share."""

import statistics
import time
from collections.abc import Callable

import cprim


def seconds(call: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
        del result
    return statistics.median(times)


def print_header() -> None:
    print(f"{cprim.devices()[0].name}\n")
    print("| Case | cprim | Beside | Target |")
    print("| --- | --- | --- | --- |")


def print_row(case: str, ours: str, beside: str, target: str, is_met: bool) -> None:
    print(f"| {case} | {ours} | {beside} | {target}: {'met' if is_met else 'missed'} |", flush=True)
