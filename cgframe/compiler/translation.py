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
from cgframe.compiler.front import calls, expressions, statements, variables
from cgframe.compiler.front.context import Context, Place, RefusalError, Scope, Value
from cgframe.compiler.front.type_inference import PRECISIONS, Carried, Facts, Precision
from cgframe.compiler.front.values import integer
from cgframe.compiler.ir import workspace
from cgframe.compiler.ir.blocks import Exit, Function
from cgframe.compiler.ir.builder import UnreachableError
from cgframe.compiler.ir.llvm_text import Text
from cgframe.compiler.ir.types import WORD, Type
from cgframe.compiler.library.entries import Channel
from cgframe.compiler.objects.catalogue import Catalogue
from cgframe.compiler.objects.marshalling import Writer
from cgframe.compiler.order.analysis import Analysis
from cgframe.compiler.specialization import UNTAILORED, Word, tailored
from cgframe.runtime.forks import fork_safe

for _module in iter_modules(library.__path__):  # each registers what it implements
    import_module(f"{library.__name__}.{_module.name}")

NOWHERE: Place = "", 0
_MOST_PASSES = 60
_PYTHON_FRAMES = 20_000  # each level of calls in the rules takes dozens here
_translating = fork_safe(threading.RLock())


class NotCompiledError(Exception):
    """Attributes:
    reasons: Why, for each file and line that does not compile.
    """

    def __init__(self, reasons: Mapping[Place, str]) -> None:
        self.reasons = dict(sorted(reasons.items()))
        super().__init__(
            "\n".join(f"line {line}: {why}" for (_, line), why in self.reasons.items())
        )


class _Pass(Context):
    def evaluate(self, node: ast.expr) -> Value:
        return expressions.evaluate(self, node)

    def run(self, statements_: Sequence[ast.stmt]) -> None:
        statements.run(self, statements_)

    def call(self, callee: Value, *arguments: Value, **keywords: Value) -> Value:
        return calls.call(self, callee, arguments, keywords)

    def entry(self, name: str, bound: "partial[None]") -> Function:
        function = Function(name, (WORD, WORD), entry=True)
        self.block = function.start
        assert isinstance(bound.func, FunctionType)
        routine = calls.routine_of(self, bound.func)
        self.scope = Scope(routine, self.facts.number(name), function, NOWHERE)
        given = [*map(self.known, bound.args), *map(integer, function.parameters)]
        try:
            with suppress(UnreachableError):
                self.call(self.known(bound.func), *given)
                self.block.exit = Exit("return")
        except RefusalError as refusal:
            self.note(refusal)
        return function


class Module:
    """An entry is a function with its first arguments given. It takes two more, which are words.

    In the machine code it is `entry(workspace, first, second)`, and returns 0 or a stop's number.

    Attributes:
        text: The LLVM text, which decides all that the code does with its constants.
        words: The size of a workspace.
        constants: The words of the constants, which point into memory that the module keeps.
        stops: The reason for each number that an entry may return, from 1.
        precision: How wide its integers are; at least as wide as was asked.
    """

    def __init__(
        self,
        entries: Mapping[str, "partial[None]"],
        catalogue: Catalogue | None = None,
        precision: Precision = PRECISIONS[0],
    ) -> None:
        self.catalogue = catalogue or Catalogue()
        self._facts = facts = Facts(self.catalogue, precision)
        with _translating:
            frames = sys.getrecursionlimit()
            sys.setrecursionlimit(max(frames, _PYTHON_FRAMES))
            try:
                t, functions = _settled(entries, facts)
            finally:
                sys.setrecursionlimit(frames)
        text = Text(functions, t.tables, workspace.CONSTANTS + t.constant_words)
        self.text, self.words, self._body = text.text + UNTAILORED, text.words, text.text
        self.precision, self.stops = facts.precision, ["", *t.stops]
        self.has_caches = bool(facts.caches)
        self._writer = Writer(self.catalogue)
        self.constants = [word for pair in t.constants for word in self._writer.words(*pair)]

    def text_for(self, words: Sequence[Word]) -> str:
        """The text, with its constants, or what else it takes as `fixed`, written into it."""
        return self._body + tailored(words)

    def type_in(self, channel: Channel) -> Type:
        return self._facts.type_at(channel)


def _follow_set_order(t: _Pass, entries: list[Function]) -> None:
    """Find where the next pass must check for a set's order. Its first checks may spare others."""
    if t.trace.sources:
        functions = [*entries, *(instance.function for instance in t.instances.values())]
        reaching = t.facts.reaching(Carried(*marker) for marker in t.trace.markers)
        analysis = Analysis(t.trace, functions, {m for m in reaching if isinstance(m, Carried)})
        t.facts.reached.update(analysis.answered())
        if t.facts.is_settled():
            t.facts.reached.update(analysis.shown())


def _settled(entries: Mapping[str, "partial[None]"], facts: Facts) -> tuple[_Pass, list[Function]]:
    for _ in range(_MOST_PASSES):
        facts.begin_pass()
        t = _Pass(facts)
        functions = [t.entry(name, bound) for name, bound in entries.items()]
        variables.unite_outer_reads(t)
        if not facts.refusals:
            for coroutine in t.generators.values():
                coroutine.connect(t)
            _follow_set_order(t, functions)
        if facts.is_settled():
            break
    else:
        reason = "a value nests itself, or changes its type, without end; keep values flat"
        facts.refusals.setdefault(NOWHERE, reason)
    for cell, place in t.changes:
        if cell.root.is_constant:
            facts.refusals.setdefault(
                place,
                "this may change a list, set or dict that outlives the call; change a copy, "
                "and remember results with @functools.cache",
            )
    if facts.refusals:
        raise NotCompiledError(facts.refusals)
    return t, functions
