"""Devices, threads, forks, and the manual's examples."""

import doctest
import re
import subprocess
import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import cprim

ROOT = Path(__file__).parents[2]


def run_python(code: str) -> str:
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_library_that_another_thread_is_still_importing() -> None:
    code = """
import sys, types, cprim
for name in ["dask.array", "torch", "cupy", "pyarrow", "pandas", "polars"]:
    sys.modules[name] = types.ModuleType(name)
print(cprim.count(b"abab", "ab"), *cprim.find_rows(cprim.Rows(b"abab", [0, 1, 4]), "b"))
"""
    assert run_python(code) == "2 -1 0\n"


def test_devices_and_check() -> None:
    devices = cprim.devices()
    assert [device.number for device in devices] == list(range(len(devices)))
    assert devices[0].wave_width in (32, 64)
    report = cprim.check()
    assert report, report.cause
    assert report.bytes_per_second > 0
    absent = cprim.check(len(devices), timeout=10**400)
    assert (bool(absent), absent.verdict) == (False, "skipped")


@pytest.mark.skipif(cprim.platform != "host", reason="this needs devices that are simulated")
def test_host_data_goes_to_the_device_that_is_named(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("CPRIM_HOST_DEVICES", "3")
    monkeypatch.setenv("CPRIM_HOST_OPENED", str(tmp_path / "opened"))
    monkeypatch.setenv("CPRIM_HOST_FAULTS", "0:no-kernel")
    output = run_python("""
import numpy as np, cprim
from cprim import *
x = np.uint8([[2, 1, 2]])
keys, motif = Keys([[2]]), Motif("?")
calls = {
    find: (x[0], 1), rfind: (x[0], 1), count: (x[0], 1), find_all: (x[0], 1), find_rows: (x, 1),
    sort: (x,), argsort: (x,), top_k: (x, 1), cumsum: (x,), bincount: (x, 3), unique_counts: (x,),
    reduce_rows: (x, "add"), longest_suffix: (x,), keys.find_all: (x[0],), keys.count: (x[0],),
    keys.find_rows: (x,), motif.find_all: (x[0],), motif.count: (x[0],),
}
for call, arguments in calls.items():
    assert repr(call(*arguments, device=2)) == repr(call(*arguments, device=1))
print(keys.count(x[0], device=2))
""")
    assert output == "[2]\n"
    assert {"1", "2"} <= set((tmp_path / "opened").read_text().split())


def test_threads_share_a_set() -> None:
    keys = cprim.Keys(["ab", "c"])
    with ThreadPoolExecutor(4) as pool:
        counts = list(pool.map(lambda n: keys.count(b"ab" * n + b"c").tolist(), range(40)))
    assert counts == [[n, 1] for n in range(40)]


def test_other_threads_run_during_a_wait() -> None:
    # With no switching by time, the other thread runs only once this one lets the GIL go.
    data = bytes(1 << 20)
    begin, ran = threading.Event(), threading.Event()
    other = threading.Thread(target=lambda: begin.wait() and ran.set())
    assert cprim.find(data, b"x") == -1
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        begin.set()
        assert any(cprim.find(data, b"x") == -1 and ran.is_set() for _ in range(1000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_threads_race_to_the_first_call_and_leave_the_gil_as_it_was() -> None:
    output = run_python("""
import sys, threading, cprim
from concurrent.futures import ThreadPoolExecutor

def count(n):
    start.wait()
    return cprim.count(b"ab" * n, "b")

start = threading.Barrier(8)
print(*ThreadPoolExecutor(8).map(count, range(8)), getattr(sys, "_is_gil_enabled", lambda: True)())
""")
    has_gil = not sysconfig.get_config_var("Py_GIL_DISABLED")
    assert output == f"0 1 2 3 4 5 6 7 {has_gil}\n"


def test_a_fork_after_use_is_refused_and_one_before_is_not() -> None:
    output = run_python("""
import os, cprim

def in_child():
    if os.fork() == 0:
        try:
            print(cprim.find(b"abc", "c"), flush=True)
        except RuntimeError as error:
            print(error, flush=True)
        os._exit(0)
    os.wait()

in_child()
cprim.find(b"abc", "c")
in_child()
""")
    assert re.fullmatch(r"2\n.*'spawn'.*\n", output)


def test_importing_loads_no_optional_library() -> None:
    code = "import cprim, sys; cprim.find(b'a', 'a'); print(*sys.modules)"
    assert not {"torch", "cupy", "pyarrow", "dask"} & set(run_python(code).split())


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manual_is_right(page: str) -> None:
    failed, tried = doctest.testfile(str(ROOT / page), module_relative=False)
    assert tried > 0
    assert failed == 0
