"""`--libraries` says what to test with. One that is named must work, and the rest are reported."""

import os
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import libraries

# The tests that need certain libraries are in test_with_NAME.py or test_with_NAME_and_NAME.py.
RUN_EVERY_TEST = ["numpy", "torch", "torch_cuda", "cupy"]
KNOWN = [*RUN_EVERY_TEST, "pyarrow", "pandas", "polars", "dask", "jax", "transformers"]


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--libraries", default="numpy", help=f"some of {','.join(KNOWN)}")


def chosen(config: pytest.Config) -> list[str]:
    names = config.getoption("libraries").split(",")
    if not set(names) <= set(KNOWN):
        raise pytest.UsageError(f"--libraries takes some of {','.join(KNOWN)}")
    return names


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    needed = set(collection_path.stem.removeprefix("test_with_").split("_and_")) & set(KNOWN)
    return None if needed <= set(chosen(config)) else True


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "library" in metafunc.fixturenames:
        names = [name for name in chosen(metafunc.config) if name in RUN_EVERY_TEST]
        metafunc.parametrize("library", names, indirect=True)


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    lines = [
        f"the Python tests with {name} (not in --libraries)"
        for name in KNOWN
        if name not in chosen(config)
    ]
    for report in terminalreporter.stats.get("skipped", []):
        _, _, reason = report.longrepr
        lines.append(f"{report.nodeid} ({reason.removeprefix('Skipped: ')})")
    for line in lines:
        terminalreporter.write_line(f"Skipped: {line}")


@pytest.fixture
def library(request: pytest.FixtureRequest) -> libraries.Library:
    return libraries.load(request.param)


@pytest.fixture
def rng(request: pytest.FixtureRequest) -> np.random.Generator:
    seed = int(os.environ.get("CPRIM_TEST_SEED", "1"), 0)
    print(f"CPRIM_TEST_SEED={seed}")
    return np.random.default_rng([seed, zlib.crc32(request.node.name.encode())])
