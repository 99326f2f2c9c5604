"""Translate `try` and `except`. A stop that names an exception becomes a jump to its handler."""

import ast
from collections.abc import Callable, Sequence

from cgframe.compiler.front import output, variables
from cgframe.compiler.front.constants import object_in
from cgframe.compiler.front.context import REFUSED, Context, Handler, Point, RefusalError
from cgframe.compiler.ir.blocks import Block
from cgframe.compiler.objects.definitions import assigned_in, uses_of

RunFrom = Callable[[Context, list[Point], Sequence[ast.stmt]], list[Point]]


def run_try(t: Context, node: ast.Try, run_from: RunFrom) -> None:
    handlers = [Handler(_classes(t, clause), {}) for clause in node.handlers]
    outer, before = t.handlers, t.scope.bindings
    t.handlers = (*handlers, *outer)
    try:
        finished = run_from(t, [t.here()], node.body)
    finally:
        t.handlers = outer
    ends = run_from(t, finished, node.orelse)
    names = [name for statement in node.body for name in assigned_in(statement)]
    bindings = variables.at_any_time(t, before, names)
    for clause, handler in zip(node.handlers, handlers, strict=True):
        if clause.name and _looks_at(clause.name, clause):
            t.scope.node = clause
            t.note(RefusalError(f"an exception cannot be looked at; leave out `as {clause.name}`"))
            t.resume(Point(Block(t.scope.owner), bindings))
            variables.assign(t, clause.name, REFUSED)
        if clause.name and clause.name not in t.scope.definition.exceptions:
            raise RefusalError(f"`except` would delete `{clause.name}`; give it another name")
        points = [Point(block, bindings) for block in handler.predecessors or ()]
        for point in points:
            t.cover(point.block, clause)
        ends += run_from(t, points, clause.body)
    t.meet(ends)


def _looks_at(name: str, clause: ast.ExceptHandler) -> bool:
    """Return whether a handler uses its exception, other than in a message or another exception."""
    unread = [n for n in ast.walk(clause) if isinstance(n, ast.Raise) or output.may_write(n)]
    return bool({*uses_of(name, [clause])} - {*uses_of(name, unread)})


def _classes(t: Context, clause: ast.ExceptHandler) -> tuple[type, ...]:
    named = object_in(t.evaluate(clause.type)) if clause.type else BaseException
    classes = named if isinstance(named, tuple) else (named,)
    if not all(isinstance(cls, type) for cls in classes):
        raise RefusalError("`except` must name its classes")
    return classes
