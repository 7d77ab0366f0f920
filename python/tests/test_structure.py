"""The package's modules, and its table of calls."""

import ast
import graphlib
import inspect
from pathlib import Path

import cprim
from cprim._calls import CALLS


def imported_siblings(path: Path) -> set[str]:
    """Those that a function imports count too."""
    found = set()
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom) and node.level == 1:
            found |= {node.module} if node.module else {alias.name for alias in node.names}
    return found


def test_imports_make_no_circle() -> None:
    paths = Path(cprim.__file__).parent.glob("*.py")
    graph = {path.stem: imported_siblings(path) for path in paths}
    order = list(graphlib.TopologicalSorter(graph).static_order())
    assert order.index("_backend") < order.index("_torch") < order.index("_dispatch")


def test_every_call_is_in_the_table() -> None:
    functions = {name for name in cprim.__all__ if inspect.isfunction(getattr(cprim, name))}
    methods = {
        f"{owner.__name__}.{name}"
        for owner in (cprim.Keys, cprim.Motif, cprim.Motifs)
        for name in vars(owner)
        if not name.startswith("_")
    }
    assert {call.function for call in CALLS} == (functions | methods) - {"check", "devices"}
