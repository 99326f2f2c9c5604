"""Translate a loop's body once for each item, where the items differ in type or name attributes."""

import ast
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from cgframe.compiler.front import instances
from cgframe.compiler.front.constants import constant, object_in
from cgframe.compiler.front.context import Context, Loop, Point, RefusalError, Value
from cgframe.compiler.front.values import integer, items_of, literal_of, tuple_of
from cgframe.compiler.ir.blocks import Operand
from cgframe.compiler.ir.builder import UnreachableError

Round = tuple[Callable[[], Operand], Callable[[], Value]]  # whether it is run, and its item


class Unrolled:
    """This class marks a loop's source, where each iteration is translated for its own number."""


class Attributes:
    """This stands for `__dict__.items()`, and holds the instance."""


def rounds_of(t: Context, node: ast.For, source: Value) -> Sequence[Round] | None:
    """Return the rounds of a loop that is to be unrolled."""
    if source.type.cls is Unrolled:
        count = literal_of(items_of(source)[0]) or 0
        return [(lambda: 1, partial(integer, number)) for number in range(count)]
    if source.type.cls is Attributes:
        if node.orelse or not all(_only_copies(statement, node.target) for statement in node.body):
            raise RefusalError("a loop over a __dict__ may only give each name to setattr")
        (owner,) = items_of(source)

        def pair(name: str) -> Value:
            value = instances.get_field(t, owner, name)
            return tuple_of(tuple, [constant(t, name, written=True), value])

        names = list(instances.fields_of(owner))
        return [(partial(instances.has_field, t, owner, n), partial(pair, n)) for n in names]
    names = object_in(source)
    is_names = type(names) in (tuple, list) and all(type(name) is str for name in names)
    if is_names and not node.orelse and any(_sets(part, node.target) for part in ast.walk(node)):
        return [(lambda: 1, partial(constant, t, name, written=True)) for name in names]
    return None


def _sets(node: ast.AST, name: ast.expr) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Name("setattr"), [_, given, _])):
            pass
        case ast.Assign([ast.Subscript(ast.Attribute(_, "__dict__"), given)]):
            pass
        case _:
            return False
    return ast.unparse(given) == ast.unparse(name)


def _only_copies(node: ast.stmt, target: ast.expr) -> bool:
    """Return whether a statement is the same in any order of the attributes, which is not kept."""
    if isinstance(node, ast.If):
        return all(_only_copies(inner, target) for inner in node.body + node.orelse)
    is_pair = isinstance(target, ast.Tuple) and _sets(node, target.elts[0])
    return is_pair or isinstance(node, ast.Continue | ast.Pass)


def run_rounds(t: Context, rounds: Sequence[Round], use: Callable[[Value], None]) -> list[Point]:
    """Translate the rounds in turn. Return the points that reach the line after the loop."""
    t.scope.loops.append(loop := Loop())
    ends = [t.here()]
    try:
        for is_run, item in rounds:
            if ends:
                t.meet(ends)
                running, ends = t.fork(is_run())
                with suppress(UnreachableError):
                    t.meet(running)
                    use(item())
                    ends.append(t.here())
                ends, loop.continues = ends + loop.continues, []
    finally:
        t.scope.loops.pop()
    return ends + loop.breaks
