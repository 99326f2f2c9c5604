"""Hold the state of one pass of translation: values, scopes, and points in the flow of control."""

from __future__ import annotations

import ast
import builtins
import os
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any, NamedTuple

from typing_extensions import override

from cgframe.compiler.front.registry import HELPERS, has_trait, is_trusted
from cgframe.compiler.front.type_inference import Inference, Possibility
from cgframe.compiler.ir import types, workspace
from cgframe.compiler.ir.blocks import Block, Function, Op, Operand, Slot, Terminator
from cgframe.compiler.ir.builder import Builder, UnreachableError
from cgframe.compiler.ir.types import ItemVar, Type
from cgframe.compiler.objects.definitions import Definition
from cgframe.compiler.objects.records import ABSENT
from cgframe.compiler.order.trace import Trace

Location = tuple[str, int]

# The code may stop for these where Python would go on, so it must never take them as caught.
_NOT_EXACT = ("TypeError", "AttributeError", "NameError", "MemoryError", "RecursionError")


class RefusalError(Exception):
    """A construct does not compile. With no message, it follows from one that was refused."""


class Value(NamedTuple):
    """A value is a type and its operands. A constant has an `origin`; a tuple may keep `items`."""

    type: Type
    parts: tuple[Operand, ...] = ()
    origin: Any = ABSENT
    items: tuple[Value, ...] | None = None


NONE_VALUE = Value(types.NONE, (), None)
REFUSED = Value(types.UNKNOWN)


class Binding(NamedTuple):
    """A binding is what a variable may hold here; and its value, if only one assignment set it."""

    possibilities: tuple[Possibility, ...]
    value: Value | None = None


UNBOUND = Binding((None,))
Bindings = Mapping[str, Binding]


class Point(NamedTuple):
    """A point is an unfinished block, with the variables as they are at its end."""

    block: Block
    bindings: Bindings


class Handler(NamedTuple):
    """A handler is an `except` clause, with the blocks that jump to it, or `None` if none may."""

    classes: tuple[type, ...]
    predecessors: dict[Block, str] | None  # each with its reason


class Change(NamedTuple):
    """A change is a write to a container, with the operation that stops unless that is new."""

    item_var: ItemVar
    location: Location
    block: Block
    check: Op


@dataclass
class Loop:
    """A loop collects the points of its `break` and `continue` statements."""

    breaks: list[Point] = field(default_factory=list)
    continues: list[Point] = field(default_factory=list)


@dataclass(eq=False)
class Routine:
    """A routine is something to call. The scope `outer` made it, with variables `at_creation`."""

    definition: Definition
    function: FunctionType  # the outermost one, which has the globals
    defaults: Mapping[str, Value] | None = None
    outer: Scope | None = None
    at_creation: Bindings = field(default_factory=dict)
    builds: str | None = None  # for an `__init__`, the name of its `self`


class Scope:
    """A scope is one translation of a function's body."""

    def __init__(self, routine: Routine, site: int, owner: Function, called_at: Location) -> None:
        self.routine, self.definition = routine, routine.definition
        self.site, self.owner, self.called_at = site, owner, called_at
        self.is_trusted = is_trusted(routine.function)
        self.is_machine = has_trait(routine.function, "machine")
        self.is_order_free = has_trait(routine.function, "order_free")
        self.start: Block | None = None
        self.node: ast.AST | None = None
        self.bindings: Bindings = {}
        self.is_running = False
        self.tags: dict[str, Slot] = {}
        self.cleared: set[str] = set()
        self.slots: dict[tuple[str, Hashable], list[Slot]] = {}
        self.given: dict[str, Type] = {}  # the parameters
        self.ever: dict[str, dict[Possibility, None]] = {}
        self.loops: list[Loop] = []
        self.returns: list[tuple[Point, Value]] = []
        self.yields: list[tuple[Block, Value, Block]] = []  # each with the block that follows it
        self.cleanups = 0  # the `finally` and `with` statements around the code being written
        self.at_yield: Callable[[Value], None] | None = None  # for a context manager
        self.seen: Counter[Hashable] = Counter()

    def types(self, name: str) -> list[Type]:
        """Return the types that a variable has been given."""
        assigned = (self.given.get(name), *self.ever.get(name, ()))
        return [typ for typ in assigned if isinstance(typ, Type)]

    def is_builtin(self, name: str) -> bool:
        function, scope = self.routine.function, self
        while name not in scope.definition.variables:
            if scope.routine.outer is None:
                return name not in (*function.__globals__, *function.__code__.co_freevars)
            scope = scope.routine.outer
        return False


class Context(Builder, ABC):
    """A context, always named `t`, is the state of one pass of translation.

    The modules of the front end call each other back through its abstract methods.
    """

    scope: Scope

    def __init__(self, inference: Inference) -> None:
        super().__init__()
        self.inference, self.catalogue = inference, inference.catalogue
        self.constants: list[tuple[object, Type]] = []
        self.constant_offsets: dict[Hashable, int] = {}
        self.constant_words = 0
        self.closures: dict[int, Routine] = {}
        self.generators: dict[int, Any] = {}
        self.instances: dict[Hashable, Any] = {}
        self.running: list[Hashable] = []  # the calls being translated, to notice recursion
        self.depth = 0
        self.loop_head: object = None  # the innermost loop around the code being written
        self.outer_reads: list[tuple[Scope, str]] = []
        self.eager_generators: set[Function] = set()  # recursive ones, which run at once
        self.changes: list[Change] = []
        self.made: dict[Operand, ItemVar] = {}  # what stands for each new instance in the trace
        self.handlers: tuple[Handler, ...] = ()  # innermost first
        self._exceptions: dict[str, type] = {}
        self.branch_numbers: dict[Hashable, int] = {}
        self.trace = Trace()

    @abstractmethod
    def evaluate(self, node: ast.expr) -> Value: ...

    @abstractmethod
    def run(self, statements: Sequence[ast.stmt]) -> None: ...

    @abstractmethod
    def call(self, callee: Value, /, *arguments: Value, **keywords: Value) -> Value: ...

    def known(self, obj: object) -> Value:
        return Value(self.catalogue.known(obj), (), obj)

    def use(self, function: object, *arguments: Value) -> Value:
        """Call one of Python's functions, or a helper in the library by its name."""
        callee = HELPERS[function] if isinstance(function, str) else function
        return self.call(self.known(callee), *arguments)

    @property
    def location(self) -> Location:
        scope = self.scope
        if scope.is_trusted or scope.node is None:
            return scope.called_at
        return scope.routine.function.__code__.co_filename, getattr(scope.node, "lineno", 0)

    @property
    def place(self) -> str:
        """Return the location as a reason to stop gives it."""
        file, line = self.location
        return f"({os.path.basename(file)}, line {line})"

    def site(self, what: Hashable) -> int:
        """Return a number for this place in the translation, which is the same in the next pass."""
        scope = self.scope
        scope.seen[key := (scope.node, what)] += 1
        return self.inference.number((scope.site, key, scope.seen[key]))

    def note(self, refusal: RefusalError) -> None:
        if refusal.args:
            self.inference.refusals.setdefault(self.location, str(refusal))

    @contextmanager
    def inside(self, scope: Scope) -> Iterator[None]:
        outer, self.scope = self.scope, scope
        scope.start, scope.is_running = self.block, True
        self.depth += 1
        try:
            yield
        finally:
            self.scope, scope.is_running = outer, False
            self.depth -= 1

    def reason_for(self, cls: object) -> str:
        """Return the reason to stop that stands for raising an exception of a class."""
        if not isinstance(cls, type):
            return "an exception is raised"
        if self._exceptions.setdefault(cls.__name__, cls) is not cls:
            return f"two exceptions are called {cls.__name__}"
        return cls.__name__

    def class_for(self, reason: str) -> object:
        return self._exceptions.get(reason) or getattr(builtins, reason, None)

    def handler_of(self, reason: str) -> Handler | None:
        if not isinstance(cls := self.class_for(reason), type):
            return None
        return next((each for each in self.handlers if issubclass(cls, each.classes)), None)

    @contextmanager
    def uncaught(self, cls: type) -> Iterator[None]:
        """Keep exceptions of a class from the handlers outside this block."""
        outer = self.handlers
        self.handlers = (Handler((cls,), None), *outer) if outer else ()
        try:
            yield
        finally:
            self.handlers = outer

    @override
    def end_with_stop(self, reason: str) -> None:
        if (handler := self.handler_of(reason)) is None:
            super().end_with_stop(reason)
        elif handler.predecessors is None or reason in _NOT_EXACT:
            super().end_with_stop(f"catching {reason} is not compiled here")
        else:
            handler.predecessors[self.block] = reason

    @override
    def stop_if(self, condition: Operand, reason: str) -> None:
        if isinstance(condition, int) or self.handler_of(reason) is None:
            return super().stop_if(condition, reason)
        raising, going = self.new_block(), self.new_block()
        self.block.terminator = Terminator("branch", (condition,), (raising, going))
        self.block = raising
        self.end_with_stop(reason)
        self.block = going
        return None

    def here(self) -> Point:
        return Point(self.block, self.scope.bindings)

    def resume(self, point: Point) -> None:
        self.block, self.scope.bindings = point

    def meet(self, points: Sequence[Point]) -> None:
        """Go on from wherever any of these points is reached."""
        if not points:
            raise UnreachableError
        if len(points) == 1:
            self.resume(points[0])
            return
        block = Block(points[0].block.function)
        bindings = points[0].bindings
        for point in points:
            point.block.jump(block)
            if point.bindings is not bindings:
                bindings = _merged(bindings, point.bindings)
        self.resume(Point(block, bindings))

    def fork(self, condition: Operand) -> tuple[list[Point], list[Point]]:
        """Return the points where a condition holds, and where it does not: one of each at most."""
        if isinstance(condition, int):
            return ([self.here()], []) if condition else ([], [self.here()])
        arms = self.new_block(), self.new_block()
        self.block.terminator = Terminator("branch", (condition,), arms)
        return [Point(arms[0], self.scope.bindings)], [Point(arms[1], self.scope.bindings)]

    def cover(self, block: Block, branch: Hashable) -> None:
        """Have the code set a coverage bit here, so that each branch can be audited once."""
        if not self.scope.is_trusted:
            number = self.branch_numbers.setdefault(branch, len(self.branch_numbers))
            block.ops.append(Op("cover", 0, (), (), number % workspace.COVERAGE_BITS))


def _merged(first: Bindings, second: Bindings) -> Bindings:
    merged = {}
    for name in {**first, **second}:
        one, other = first.get(name, UNBOUND), second.get(name, UNBOUND)
        if one is not other:
            possibilities = tuple(dict.fromkeys(one.possibilities + other.possibilities))
            one = Binding(possibilities, one.value if one.value is other.value else None)
        merged[name] = one
    return merged
