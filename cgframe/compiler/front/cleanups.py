"""Translate `finally` and `with`. Each way out of the body runs the cleanup, and then goes on."""

import ast
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from types import TracebackType
from typing import NamedTuple

from cgframe.compiler.front import assignments, calls, conditions, invocation, variables
from cgframe.compiler.front.attributes import call_method, find
from cgframe.compiler.front.constants import object_in
from cgframe.compiler.front.context import (
    NONE_VALUE,
    REFUSED,
    Bindings,
    Context,
    Handler,
    Loop,
    Point,
    RefusalError,
    Value,
)
from cgframe.compiler.front.values import items_of, merge_arms, tuple_of
from cgframe.compiler.ir import types
from cgframe.compiler.ir.blocks import Block, Slot
from cgframe.compiler.ir.builder import UnreachableError
from cgframe.compiler.objects.definitions import assigned_in, own_nodes
from cgframe.compiler.objects.records import ABSENT

Writer = Callable[[], object]  # it translates some statements

_NOT_ENTERED, _IN_THE_BODY = -1, -2


class _Exit(NamedTuple):
    """An exit is a way out of a body: its points, and how it goes on after the cleanup."""

    points: list[Point]
    go_on: Writer
    reason: str = ""  # if it is an exception


def _exits(t: Context, body: Writer) -> list[_Exit]:
    """Translate a body, and hold back its end and each `break`, `continue` and `return`."""
    scope, loop, ends = t.scope, Loop(), []
    loops, returns = scope.loops, scope.returns
    scope.loops, scope.returns, scope.cleanups = [loop], [], scope.cleanups + 1
    try:
        with suppress(UnreachableError):
            body()
            ends.append(t.here())
    finally:
        held = scope.returns
        scope.loops, scope.returns, scope.cleanups = loops, returns, scope.cleanups - 1

    def leave(note: Callable[[Point], None]) -> None:
        note(t.here())
        raise UnreachableError

    def give(value: Value) -> None:
        leave(lambda point: returns.append((point, variables.result_of(t, value))))

    exits = [
        _Exit(ends, lambda: None),
        _Exit(loop.breaks, lambda: leave(loops[-1].breaks.append)),
        _Exit(loop.continues, lambda: leave(loops[-1].continues.append)),
        *(_Exit([point], partial(give, value)) for point, value in held),
    ]
    return [each for each in exits if each.points]


def _broken_off(t: Context, node: ast.stmt, before: Bindings) -> Bindings:
    return variables.at_any_time(t, before, assigned_in(node))


def _exits_and_raises(t: Context, node: ast.stmt, body: Writer) -> tuple[list[_Exit], list[_Exit]]:
    raising: dict[Block, str] = {}
    outer, before = t.handlers, t.scope.bindings
    t.handlers = (Handler((BaseException,), raising), *outer)
    try:
        exits = _exits(t, body)
    finally:
        t.handlers = outer
    raises: dict[str, _Exit] = {}
    bindings = _broken_off(t, node, before)
    for block, reason in raising.items():
        raises.setdefault(reason, _Exit([], partial(t.stop, reason), reason))
        raises[reason].points.append(Point(block, bindings))
    return exits, list(raises.values())


def _gather(t: Context, exits: Sequence[_Exit], taken: Slot) -> Value:
    """Bring exits together, and note which was taken. Return the arguments for `__exit__`."""
    arms = []
    for number, each in enumerate(exits):
        t.meet(each.points)
        t.set(taken, number)
        about = [NONE_VALUE] * 3
        if each.reason:
            cls = t.class_for(each.reason)
            about = [t.known(cls), tuple_of(cls, []), tuple_of(TracebackType, [])]
        arms.append((t.here(), tuple_of(tuple, about)))
    return merge_arms(t, arms)


def _scatter(t: Context, exits: Sequence[_Exit], taken: Slot) -> list[Point]:
    """Go on as the exit that was taken would have. Return the points that reach the next line."""
    ends = []
    for number, each in enumerate(exits):
        is_it, is_not = t.fork(1 if each is exits[-1] else t.op("eq", t.get(taken), number))
        with suppress(UnreachableError):
            t.meet(is_it)
            each.go_on()
            ends.append(t.here())
        for point in is_not:
            t.resume(point)
    return ends


def run_finally(t: Context, node: ast.Try, body: Writer) -> None:
    ends = []
    for exits in _exits_and_raises(t, node, body):
        with suppress(UnreachableError):
            _gather(t, exits, taken := Slot(types.WORD, t.function))
            t.scope.cleanups += 1
            try:
                t.run(node.finalbody)
            finally:
                t.scope.cleanups -= 1
            ends += _scatter(t, exits, taken)
    t.meet(ends)


def run_with(t: Context, node: ast.With, first: int = 0) -> None:
    if first == len(node.items):
        t.run(node.body)
        return
    item = node.items[first]

    def body(entered: Value) -> None:
        if item.optional_vars:
            assignments.assign(t, item.optional_vars, entered)
        run_with(t, node, first + 1)

    manager = t.evaluate(item.context_expr)
    if manager.type is types.UNKNOWN:  # to find what else blocks it
        body(REFUSED)
    elif manager.type.cls is calls.GeneratorManager and isinstance(item.context_expr, ast.Call):
        _with_generator(t, node, manager, body)
    elif any(find(typ.cls, "__exit__") is ABSENT for typ in types.members_of(manager.type)):
        raise RefusalError("`with` needs a class with __exit__, or a call of a @contextmanager")
    else:
        _with_object(t, node, manager, partial(body, call_method(t, manager, "__enter__")))


def _with_object(t: Context, node: ast.With, manager: Value, body: Writer) -> None:
    ends = []
    for exits in _exits_and_raises(t, node, body):
        with suppress(UnreachableError):
            about = _gather(t, exits, taken := Slot(types.WORD, t.function))
            t.scope.node = node
            result = call_method(t, manager, "__exit__", *items_of(about))
            if exits[0].reason:
                swallowed, passed_on = conditions.branch(t, result, node)
                ends += swallowed
                t.meet(passed_on)
            ends += _scatter(t, exits, taken)
    t.meet(ends)


def _with_generator(
    t: Context, node: ast.With, manager: Value, body: Callable[[Value], None]
) -> None:
    """Translate a `@contextmanager` inline, with the body in the place of its `yield`."""
    function, *given = items_of(manager)
    routine = calls.routine_of(t, object_in(function))
    nodes = list(own_nodes(routine.definition.body))
    loops = [each for each in nodes if isinstance(each, ast.For | ast.While)]
    if _count_yields(nodes) != 1 or _count_yields(own_nodes(loops)):
        raise RefusalError("a @contextmanager compiles only with one `yield`, outside any loop")
    scope, before, taken = t.scope, t.scope.bindings, Slot(types.WORD, t.function)
    exits: list[_Exit] = []
    after = before

    def at_yield(entered: Value) -> None:
        nonlocal after
        t.set(taken, _IN_THE_BODY)
        inner, t.scope = t.scope, scope
        try:
            exits.extend(_exits(t, partial(body, entered)))
            _gather(t, exits, taken)
            after = scope.bindings
        finally:
            t.scope = inner

    t.set(taken, _NOT_ENTERED)
    arguments = dict(zip(routine.definition.parameters, given, strict=True))
    invocation.run_around(t, routine, arguments, at_yield)
    t.stop_if(t.op("eq", t.get(taken), _NOT_ENTERED), "RuntimeError")
    ends, scope.bindings = [], after
    if any(isinstance(each, ast.ExceptHandler | ast.Return | ast.With) for each in nodes):
        (swallowed,), resumed = t.fork(t.op("eq", t.get(taken), _IN_THE_BODY))
        ends.append(Point(swallowed.block, _broken_off(t, node, before)))
        t.meet(resumed)
    t.meet(ends + _scatter(t, exits, taken))


def _count_yields(nodes: Iterable[ast.AST]) -> int:
    """Return the number of `yield` statements. One `yield from` may stand for several."""
    return sum(isinstance(node, ast.Yield) + 2 * isinstance(node, ast.YieldFrom) for node in nodes)
