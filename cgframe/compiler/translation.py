"""Translate entries, and all that they call, into a module of LLVM text."""

import ast
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from pkgutil import iter_modules
from types import FunctionType

from cgframe.compiler import library
from cgframe.compiler.front import calls, expressions, origins, statements, variables
from cgframe.compiler.front.context import Context, Location, RefusalError, Scope, Value
from cgframe.compiler.front.type_inference import Carried, Inference
from cgframe.compiler.front.values import integer
from cgframe.compiler.ir import workspace
from cgframe.compiler.ir.blocks import Function, Terminator
from cgframe.compiler.ir.builder import UnreachableError
from cgframe.compiler.ir.llvm_text import ModuleText
from cgframe.compiler.ir.precision import PRECISIONS, Precision
from cgframe.compiler.ir.types import LISTED, WORD, ItemVar
from cgframe.compiler.module import Module
from cgframe.compiler.objects.catalogue import Catalogue
from cgframe.compiler.order.analysis import Analysis
from cgframe.compiler.order.trace import LOOK_UP, MAKE
from cgframe.runtime.forks import fork_safe

for _module in iter_modules(library.__path__):  # each registers what it implements
    import_module(f"{library.__name__}.{_module.name}")

Entries = Mapping[str, "partial[None]"]

NOWHERE: Location = "", 0
_MAX_PASSES = 60
_PYTHON_FRAMES = 20_000  # each level of calls in the rules takes dozens here
_translating = fork_safe(threading.RLock())


class NotCompiledError(Exception):
    """The code does not compile. `reasons` says why, for each file and line."""

    def __init__(self, reasons: Mapping[Location, str]) -> None:
        self.reasons = dict(sorted(reasons.items()))
        super().__init__(
            "\n".join(f"line {line}: {why}" for (_, line), why in self.reasons.items())
        )


class _Pass(Context):
    """A pass translates every entry once, with the types that are known so far."""

    def evaluate(self, node: ast.expr) -> Value:
        return expressions.evaluate(self, node)

    def run(self, statements_: Sequence[ast.stmt]) -> None:
        statements.run(self, statements_)

    def call(self, callee: Value, /, *arguments: Value, **keywords: Value) -> Value:
        return calls.call(self, callee, arguments, keywords)

    def entry(self, name: str, bound: "partial[None]") -> Function:
        function = Function(name, (WORD, WORD), entry=True)
        self.block = function.start
        assert isinstance(bound.func, FunctionType)
        routine = calls.routine_of(self, bound.func)
        self.scope = Scope(routine, self.inference.number(name), function, NOWHERE)
        given = [*map(self.known, bound.args), *map(integer, function.parameters)]
        try:
            with suppress(UnreachableError):
                self.call(self.known(bound.func), *given)
                self.block.terminator = Terminator("return")
        except RefusalError as refusal:
            self.note(refusal)
        return function


def translate(
    entries: Entries, catalogue: Catalogue | None = None, precision: Precision = PRECISIONS[0]
) -> Module:
    inference = Inference(catalogue or Catalogue(), precision)
    with _translating:
        frames = sys.getrecursionlimit()
        sys.setrecursionlimit(max(frames, _PYTHON_FRAMES))
        try:
            t, functions = _last_pass(entries, inference)
        finally:
            sys.setrecursionlimit(frames)
    text = ModuleText(functions, t.tables, workspace.CONSTANTS + t.constant_words)
    module = Module(
        body=text.text,
        words=text.words,
        stops=["", *t.stops],
        precision=inference.precision,
        has_caches=bool(inference.caches),
        catalogue=inference.catalogue,
        channel_types=inference.channel_types(),
        constant_objects=t.constants,
        computed=inference.computed,
        assumptions=inference.assumptions,
    )
    module.write_constants()
    return module


def _follow_set_order(t: _Pass, entries: list[Function]) -> None:
    """Find where the next pass must check for a set's order. Its first checks may spare others."""
    if t.trace.sources:
        functions = [*entries, *(instance.function for instance in t.instances.values())]
        reaching = t.inference.reaching(Carried(*marker) for marker in t.trace.markers)
        analysis = Analysis(t.trace, functions, {m for m in reaching if isinstance(m, Carried)})
        t.inference.reached.update(analysis.answered())
        if t.inference.has_converged():
            t.inference.reached.update(analysis.shown())


def _mark_listed(t: _Pass) -> None:
    for kind, target in t.trace.effects:
        if isinstance(target, ItemVar) and kind not in (MAKE, LOOK_UP):
            target.root.marks.add(LISTED)


def _last_pass(entries: Entries, inference: Inference) -> tuple[_Pass, list[Function]]:
    for _ in range(_MAX_PASSES):
        inference.begin_pass()
        t = _Pass(inference)
        functions = [t.entry(name, bound) for name, bound in entries.items()]
        variables.unify_outer_reads(t)
        if not inference.refusals:
            for coroutine in t.generators.values():
                coroutine.connect(t)
            _follow_set_order(t, functions)
        _mark_listed(t)
        if inference.has_converged():
            break
    else:
        reason = "a value nests itself, or changes its type, without end; keep values flat"
        inference.refusals.setdefault(NOWHERE, reason)
    origins.settle_changes(t)
    if inference.refusals:
        raise NotCompiledError(inference.refusals)
    return t, functions
