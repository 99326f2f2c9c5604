"""Compile one function and call it from Python. The compiler is tested through this module."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import attrs

from cgframe.compiler.front.registry import machine
from cgframe.compiler.ir.precision import Precision
from cgframe.compiler.ir.types import Channel, FixedTuple, Int, size_of
from cgframe.compiler.library.entries import begin, receive, send
from cgframe.compiler.module import Module
from cgframe.compiler.objects.catalogue import Catalogue, retyping
from cgframe.compiler.objects.marshalling import Marshaller
from cgframe.compiler.objects.object_types import type_of_constant
from cgframe.compiler.objects.unmarshalling import read
from cgframe.compiler.running import Workspace
from cgframe.compiler.translation import translate
from cgframe.runtime import native


class StoppedError(Exception):
    """Compiled code stopped. `reason` names Python's exception there, or says what else it was."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


@machine
def _entry(function: Any, given: Channel, result: Channel, source: int, target: int) -> None:
    begin()
    send(result, target, function(*receive(given, source)))


def compile_function(
    function: Callable[..., object],
    examples: Sequence[object],
    *,
    bits: int = 64,
    optimize: bool = True,
    everywhere: bool = True,
    catalogue: Catalogue | None = None,
) -> Callable[..., Any]:
    """Compile a function for arguments like the examples. `Precision` explains the integers."""
    catalogue = catalogue or Catalogue()

    def attempt() -> tuple[Module, Channel, Channel]:
        typs = tuple(type_of_constant(catalogue, example, ()) for example in examples)
        if everywhere:
            typs = tuple(attrs.evolve(k, bits=bits) if isinstance(k, Int) else k for k in typs)
        given, result = Channel(FixedTuple(tuple, typs)), Channel()
        entries = {"entry": partial(_entry, function, given, result)}
        return translate(entries, catalogue, Precision(bits, everywhere)), given, result

    module, given, result = retyping(attempt)
    code = native.Code(native.compiled(module.text, effort="full" if optimize else "none"))
    entry, workspace = code.function("entry", 3), Workspace(module)

    def call(*arguments: object) -> Any:
        writer, typ = Marshaller(catalogue), module.type_in(result)
        source = writer.address_of(writer.words(arguments, module.type_in(given)))
        target = writer.address_of([0] * size_of(typ))
        if status := entry(workspace.address, source, target):
            raise StoppedError(module.stops[status])
        return read(typ, target, catalogue)

    return call
