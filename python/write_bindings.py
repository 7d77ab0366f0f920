"""Writes the bindings of the C functions that cprim/_calls.py names, and their stubs.

Usage: write_bindings.py BINDINGS STUBS
"""

import re
import runpy
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
NOTICE = "Written by python/write_bindings.py."


class Kind(NamedTuple):
    member: str  # of calls.c's `argument`; its converter is to_MEMBER
    annotation: str


KINDS = {
    "cprim_view": Kind("view", "Array | tuple[Array, Array]"),
    "cprim_rows": Kind("rows", "tuple[Array, Array, Array]"),
    "cprim_out": Kind("out", "Array | None"),
    "size_t": Kind("size", "int"),
    "cprim_op": Kind("op", "int"),
    "const cprim_keys *": Kind("keys", "object"),
    "const cprim_motif *": Kind("motif", "object"),
    "const cprim_motif_set *": Kind("motif_set", "object"),
}


def read_parameters(headers: str, function: str) -> dict[str, Kind]:
    """Those between the queue and the options."""
    prototype = re.search(rf"^cprim_status cprim_{function}\((.*?)\);", headers, re.M | re.S)
    if prototype is None:
        sys.exit(f"No header declares cprim_{function}.")
    parameters = {}
    for declaration in prototype[1].split(",")[1:-1]:
        c_type, name, _ = re.split(r"(\w+)$", " ".join(declaration.split()))
        if c_type.strip() not in KINDS:
            sys.exit(f"cprim_{function}'s {name} is a {c_type.strip()}, which KINDS lacks.")
        parameters[name] = KINDS[c_type.strip()]
    return parameters


def binding(function: str, parameters: dict[str, Kind]) -> str:
    members = [kind.member for kind in parameters.values()]
    slots = [f"c->arguments[{i}].{member}" for i, member in enumerate(members)]
    converters = [f"to_{member}, &{slot}" for member, slot in zip(members, slots, strict=True)]
    return (
        f"CALL({function},\n"
        f"     cprim_{function}(c->queue, {', '.join(slots)}, &c->options),\n"
        f'     "{"O&" * len(members)}", {", ".join(converters)})\n'
    )


def stub(function: str, parameters: dict[str, Kind]) -> str:
    listed = ", ".join(f"{name}: {kind.annotation}" for name, kind in parameters.items())
    return f"def {function}(queue: Queue, flags: int, {listed}, /) -> None: ...\n"


def update(path: Path, text: str) -> None:
    """An unchanged file keeps its time, so that nothing is compiled again."""
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


def main(bindings_path: Path, stubs_path: Path) -> None:
    calls = runpy.run_path(str(ROOT / "python/cprim/_calls.py"))["CALLS"]
    headers = "".join(path.read_text("utf-8") for path in ROOT.glob("include/cprim/*.h"))
    bindings = f"/* {NOTICE} */\n"
    stubs = f'"""{NOTICE}"""\n\nfrom ._core import Array\nfrom ._libcprim import Queue\n\n'
    for function in sorted({function for call in calls for function in call.c_functions}):
        parameters = read_parameters(headers, function)
        bindings += binding(function, parameters)
        stubs += stub(function, parameters)
    update(bindings_path, bindings)
    update(stubs_path, stubs)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
