"""Translate statements: branches, loops, and leaving a function."""

import ast
import importlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from cgframe.compiler.front import assignments, conditions, context, generators, patterns, variables
from cgframe.compiler.front.attributes import attribute
from cgframe.compiler.front.cleanups import run_finally, run_with
from cgframe.compiler.front.constants import const_eval, object_in
from cgframe.compiler.front.context import NONE_VALUE, Context, Point, RefusalError, Value
from cgframe.compiler.front.expressions import closure
from cgframe.compiler.front.handlers import run_try
from cgframe.compiler.front.output import evaluate_unread
from cgframe.compiler.front.unrolling import rounds_of, run_rounds
from cgframe.compiler.ir.blocks import Block
from cgframe.compiler.ir.builder import UnreachableError
from cgframe.compiler.objects.definitions import assigned_in
from cgframe.compiler.order.trace import UNKNOWN_EFFECT, LoopTrace

_ADVICE = {
    ast.TryStar: "`except*` does not compile; use a plain `except`",
    ast.ClassDef: "a class cannot be defined here; define it at the top of the file",
}


def run(t: Context, statements: Sequence[ast.stmt]) -> None:
    scope = t.scope
    for node in statements:
        scope.node = node
        function, bindings = t.function, scope.bindings
        try:
            _RUNNERS.get(type(node), _refuse)(t, node)
        except RefusalError as refusal:
            if scope.is_trusted:
                raise
            scope.node = node
            t.note(refusal)
            t.resume(Point(Block(function), bindings))
            for name in assigned_in(node):
                if variables.owner_of(t, name):
                    variables.assign(t, name, context.REFUSED)


def _refuse(t: Context, node: ast.stmt) -> None:
    raise RefusalError(_ADVICE.get(type(node), "this statement does not compile; leave it out"))


def _expression(t: Context, node: ast.Expr) -> None:
    match node.value:
        case ast.Constant():
            pass
        case ast.Yield(item):
            generators.emit_yield(t, t.evaluate(item) if item else NONE_VALUE)
        case ast.YieldFrom(source):
            _loop_over(t, node, t.evaluate(source), lambda item: generators.emit_yield(t, item))
        case other:
            t.evaluate(other)


def _run_from(t: Context, points: list[Point], body: Sequence[ast.stmt]) -> list[Point]:
    """Translate statements from some points, and return the point where they end, if they do."""
    with suppress(UnreachableError):
        t.meet(points)
        t.run(body)
        return [t.here()]
    return []


def _if(t: Context, node: ast.If) -> None:
    holds, fails = conditions.test(t, node.test)
    t.meet(_run_from(t, holds, node.body) + _run_from(t, fails, node.orelse))


def _try(t: Context, node: ast.Try) -> None:
    if node.finalbody:
        run_finally(t, node, lambda: run_try(t, node, _run_from))
    else:
        run_try(t, node, _run_from)


def _match(t: Context, node: ast.Match) -> None:
    subject, ends = t.evaluate(node.subject), []
    waiting = [t.here()]
    for case in node.cases:
        if waiting:
            t.meet(waiting)
            t.scope.node = case.pattern
            holds, waiting = patterns.match(t, case.pattern, subject)
            if case.guard:
                holds, turned_away = conditions.test_from(t, holds, case.guard)
                waiting += turned_away
            ends += _run_from(t, holds, case.body)
    t.meet(ends + waiting)


def _loop(
    t: Context, node: ast.stmt, site: int, iterate: Callable[[list[Point], list[Block]], None]
) -> None:
    """Translate a loop. `iterate` writes one iteration, and notes where it ends and repeats."""
    names, loop, loop_head = assigned_in(node), context.Loop(), t.loop_head
    variables.enter_loop(t, site, names)
    ends: list[Point] = []
    heads: list[Block] = []
    t.scope.loops.append(loop)
    try:
        with suppress(UnreachableError):
            iterate(ends, heads)
            loop.continues.append(t.here())
    finally:
        t.scope.loops.pop()
        t.loop_head = loop_head
    for point in loop.continues:
        variables.repeat_loop(t, site, names, point)
        point.block.jump(heads[0])
    breaks = [variables.leave_loop(site, names, point) for point in loop.breaks]
    t.meet(_run_from(t, ends, getattr(node, "orelse", ())) + breaks)


def _while(t: Context, node: ast.While) -> None:
    def iterate(ends: list[Point], heads: list[Block]) -> None:
        t.block.jump(head := t.new_block())
        t.block = t.loop_head = head
        heads.append(head)
        holds, fails = conditions.test(t, node.test)
        ends += fails
        t.meet(holds)
        t.run(node.body)

    _loop(t, node, t.site("loop"), iterate)


def _loop_over(t: Context, node: ast.stmt, source: Value, use: Callable[[Value], None]) -> None:
    iterator, site, effects = t.use(iter, source), t.site("loop"), t.trace.effects

    def iterate(ends: list[Point], heads: list[Block]) -> None:
        start, caught, is_fresh = len(effects), _caught(t), generators.is_fresh(t, iterator)
        item, t.loop_head = generators.next_item(t, iterator, ends)
        getting, start = effects[start:], len(effects)
        if source.type.cls is set:  # which cannot change meanwhile, or the loop would stop
            getting = []
        heads.append(t.loop_head)
        t.cover(t.block, node)
        try:
            use(item)
        finally:
            # An exception may cut the loop short, and the next run of it may get what was left.
            getting += [] if is_fresh and _caught(t) == caught else [UNKNOWN_EFFECT]
            loop = LoopTrace(iterator.type, node, t.scope, site, getting, effects[start:])
            t.trace.loops.append(loop)

    _loop(t, node, site, iterate)


def _caught(t: Context) -> int:
    """Count the ways out so far after which code may still read this function's variables."""
    returns = len(t.scope.returns) if t.scope.cleanups else 0
    return returns + sum(len(handler.predecessors or ()) for handler in t.handlers)


def _for(t: Context, node: ast.For) -> None:
    def use(item: Value) -> None:
        assignments.assign(t, node.target, item)
        t.run(node.body)

    source = t.evaluate(node.iter)
    try:
        if (rounds := rounds_of(t, node, source)) is None:
            _loop_over(t, node, source, use)
        else:
            t.meet(run_rounds(t, rounds, use))
    except RefusalError as refusal:
        if t.scope.is_trusted:
            raise
        t.note(refusal)
        _loop_over(t, node, context.REFUSED, use)


def _leave(points: list[Point], t: Context) -> None:
    points.append(t.here())
    raise UnreachableError


def _return(t: Context, node: ast.Return) -> None:
    value = t.evaluate(node.value) if node.value else NONE_VALUE
    value = NONE_VALUE if t.scope.definition.is_generator else variables.result_of(t, value)
    t.scope.returns.append((t.here(), value))
    raise UnreachableError


def _raise(t: Context, node: ast.Raise) -> None:
    """Stop with the exception's name; Python gives the message. Our code may give a sentence."""
    match node.exc:
        case ast.Call(ast.Name("NotImplementedError"), [text]) if t.scope.is_trusted:
            t.stop(object_in(t.evaluate(text)))
        case ast.Call(named) | (ast.Name() as named):
            reason = t.reason_for(object_in(t.evaluate(named)))
            if t.handler_of(reason) and isinstance(node.exc, ast.Call):  # the code goes on
                for argument in (*node.exc.args, *(k.value for k in node.exc.keywords)):
                    evaluate_unread(t, argument)
            t.stop(reason)
    t.stop(t.reason_for(None))


def _assert(t: Context, node: ast.Assert) -> None:
    if __debug__:
        holds, fails = conditions.test(t, node.test)
        for point in fails:
            t.resume(point)
            with suppress(UnreachableError):
                if node.msg and t.handler_of("AssertionError"):
                    evaluate_unread(t, node.msg)
                t.stop("AssertionError")
        t.meet(holds)


def _define(t: Context, node: ast.FunctionDef) -> None:
    decorators = [*map(t.evaluate, node.decorator_list)]
    function = closure(t, node)
    for decorator in reversed(decorators):
        function = t.call(decorator, function)
    variables.assign(t, node.name, function)


def _import(t: Context, node: ast.Import | ast.ImportFrom) -> None:
    package = t.scope.routine.function.__globals__.get("__package__")

    def imported(name: str) -> Value:
        return t.known(
            const_eval(t, (name, package), lambda: importlib.import_module(name, package))
        )

    for alias in node.names:
        name = alias.asname or alias.name.partition(".")[0]
        if isinstance(node, ast.ImportFrom):
            value = attribute(t, imported("." * node.level + (node.module or "")), alias.name)
        else:
            value = imported(alias.name)
            value = value if alias.asname else imported(name)
        variables.assign(t, name, value)


_RUNNERS: dict[type, Callable[[Context, Any], None]] = {
    ast.Assign: assignments.run_assignment,
    ast.AnnAssign: assignments.run_assignment,
    ast.AugAssign: assignments.run_augmented,
    ast.Delete: assignments.run_delete,
    ast.Expr: _expression,
    ast.If: _if,
    ast.Match: _match,
    ast.Try: _try,
    ast.With: run_with,
    ast.While: _while,
    ast.For: _for,
    ast.Break: lambda t, _: _leave(t.scope.loops[-1].breaks, t),
    ast.Continue: lambda t, _: _leave(t.scope.loops[-1].continues, t),
    ast.Return: _return,
    ast.Raise: _raise,
    ast.Assert: _assert,
    ast.FunctionDef: _define,
    ast.Import: _import,
    ast.ImportFrom: _import,
    **dict.fromkeys((ast.Pass, ast.Nonlocal, ast.Global), lambda t, node: None),
}
