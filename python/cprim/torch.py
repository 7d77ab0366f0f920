"""Importing this registers the package's calls as torch.ops.cprim.*.

They take the same arguments, with tensors for keys, and work under torch.compile(fullgraph=True)
and, unless the call waits, in CUDA graphs. Their results have a fixed size, so a `limit` is
required. In place of Rows, give their items, and `offsets` as the last argument.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from inspect import Parameter, signature
from operator import attrgetter
from sys import modules
from types import SimpleNamespace
from typing import Any, Literal, get_origin

import torch

from ._calls import CALLS, Call
from ._keys import Keys
from ._motif import Motif
from ._motifs import Motifs
from ._pattern_set import BY_HANDLE, PatternSet
from ._rows import AnyRows, Rows
from ._torch import refuse_gradient
from ._types import sum_dtype

# torch.library.custom_op would cost ten times as much for each call.
_library = torch.library.Library("cprim", "DEF")

_SCHEMA_TYPES = {bool: "bool", int: "SymInt", str: "str", str | bytes: "str", Literal: "str"}


# By the name of the parameter that takes a set's handle.
_SETS: dict[str, type[PatternSet]] = {"keys": Keys, "motifs": Motifs}


def _find_set(parameter: str, handle: str) -> PatternSet:
    found, kind = BY_HANDLE.get(handle), _SETS[parameter]
    if not isinstance(found, kind):
        raise ValueError(
            f"{parameter} is not the handle of a cprim.{kind.__name__} that is still alive"
        )
    return found


def _by_handle(parameter: str) -> tuple[list[Parameter], Callable[[str], PatternSet]]:
    handle = Parameter(parameter, Parameter.POSITIONAL_OR_KEYWORD, annotation=str)
    return [handle], partial(_find_set, parameter)


# An operator takes no objects. For each class: what stands for one, and what makes one of that.
_OBJECTS: dict[str, tuple[list[Parameter], Callable[..., Any]]] = {
    **{kind.__name__: _by_handle(parameter) for parameter, kind in _SETS.items()},
    "Motif": (list(signature(Motif).parameters.values()), lru_cache(maxsize=256)(Motif)),
}


def _declare(parameter: Parameter) -> str:
    annotation, default = parameter.annotation, parameter.default
    kind = Literal if get_origin(annotation) is Literal else annotation
    schema_type = _SCHEMA_TYPES.get(kind, "Tensor?" if default is None else "Tensor")
    declaration = f"{schema_type} {parameter.name}"
    return declaration if default is Parameter.empty else f"{declaration}={default!r}"


class _Operator:
    """Its parameters are the data, what stands for a method's object, and then the call's own."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self._function = attrgetter(call.function)(modules["cprim"])
        class_name, _, _ = call.function.rpartition(".")
        self._object_parameters: list[Parameter]
        self._make_object: Callable[..., Any] | None
        self._object_parameters, self._make_object = _OBJECTS.get(class_name, ([], None))

        declared = signature(self._function)
        data, *own = (
            parameter
            for name, parameter in declared.parameters.items()
            if name not in ("self", "limit", "device")
        )
        self._parameters = [data, *self._object_parameters, *own]
        self._takes_rows = data.annotation == AnyRows
        if self._takes_rows:
            self._parameters.append(
                Parameter("offsets", Parameter.POSITIONAL_OR_KEYWORD, default=None)
            )
        self._defaults = [parameter.default for parameter in self._parameters]
        self._has_limit = "limit" in declared.parameters
        self._fields = getattr(declared.return_annotation, "_fields", None)

    def schema(self) -> str:
        name = self._call.function.lower().replace(".", "_")
        listed = ", ".join(map(_declare, self._parameters))
        limit = ", *, SymInt limit" if self._has_limit else ""
        results = f"({', '.join(['Tensor'] * len(self._fields))})" if self._fields else "Tensor"
        return f"{name}({listed}{limit}) -> {results}"

    def _complete(self, given: tuple[Any, ...]) -> list[Any]:
        """PyTorch leaves out the last arguments where they have their defaults."""
        return [*given, *self._defaults[len(given) :]]

    def run(self, *given: Any, **limit: int) -> Any:
        arguments = self._complete(given)
        if self._takes_rows and (offsets := arguments.pop()) is not None:
            arguments[0] = Rows(arguments[0], offsets)
        if self._make_object is not None:
            end = 1 + len(self._object_parameters)
            arguments[:end] = self._make_object(*arguments[1:end]), arguments[0]
        result = self._function(*arguments, **limit)
        return tuple(result) if self._fields else result

    def fake(self, *given: Any, **limit: int) -> Any:
        """Makes outputs of the right shapes and types for the compiler."""
        data = given[0]
        # One meta tensor sends a call here, where real data would get an unwritten result.
        if not data.is_meta and any(getattr(other, "is_meta", False) for other in given):
            raise ValueError(f"the data is on {data.device}, and another argument on meta")
        names = [parameter.name for parameter in self._parameters]
        call = SimpleNamespace(**dict(zip(names, self._complete(given), strict=True)), **limit)
        call.shape = data.shape
        if self._takes_rows:
            call.row_count = data.shape[0] if call.offsets is None else call.offsets.shape[0] - 1
        for name in _SETS.keys() & names:
            setattr(call, name, _find_set(name, getattr(call, name)))
        results = self._call.results(call)
        if any(kind != "int64" for kind, _ in results):
            refuse_gradient(data)
        sums = getattr(torch, sum_dtype(str(data.dtype).removeprefix("torch.")))
        dtypes = {"int64": torch.int64, "items": data.dtype, "sums": sums}
        outputs = [data.new_empty(shape, dtype=dtypes[kind]) for kind, shape in results]
        return tuple(outputs) if self._fields else outputs[0]


for _operator in map(_Operator, CALLS):
    _name = _library.define(_operator.schema(), tags=[torch.Tag.pt2_compliant_tag])
    _library.impl(_name, _operator.run, "CompositeExplicitAutograd")
    torch.library.register_fake(f"cprim::{_name}", _operator.fake, lib=_library)
