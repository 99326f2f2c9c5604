"""Translate a condition into branches: the points where it holds, and those where it fails."""

import ast
from contextlib import suppress

from cgframe.compiler.front import operators, variables
from cgframe.compiler.front.context import Context, Point, RefusalError, Value
from cgframe.compiler.front.values import split
from cgframe.compiler.ir import types
from cgframe.compiler.ir.builder import UnreachableError

Branches = tuple[list[Point], list[Point]]


def test(t: Context, node: ast.expr) -> Branches:
    match node:
        case ast.UnaryOp(ast.Not(), operand):
            holds, fails = test(t, operand)
            return fails, holds
        case ast.BoolOp(operator, operands):
            deciding = int(isinstance(operator, ast.And))  # the side that ends it early
            decided: list[Point] = []
            going = [t.here()]
            for operand in operands:
                branches = test_from(t, going, operand)
                decided += branches[deciding]
                going = branches[1 - deciding]
            return (going, decided) if deciding else (decided, going)
    if (name := _subject(t, node)) is None:
        return branch(t, t.evaluate(node), node)
    # Asking about each of a variable's types in turn tells both branches which it can have.
    holds, fails = [], []
    for point, member in split(t, t.evaluate(name)):
        t.resume(point)
        variables.narrow(t, name.id, member)
        with suppress(UnreachableError):
            branches = branch(t, t.evaluate(node), node)
            holds, fails = holds + branches[0], fails + branches[1]
    return holds, fails


def test_from(t: Context, points: list[Point], node: ast.expr) -> Branches:
    with suppress(UnreachableError):
        t.meet(points)
        return test(t, node)
    return [], []


def branch(t: Context, value: Value, node: ast.AST) -> Branches:
    try:
        held = operators.truth(t, value)
        if held.type is types.UNKNOWN:
            raise RefusalError
    except RefusalError as refusal:
        if t.scope.is_trusted:
            raise
        t.note(refusal)  # and look for more on both sides
        return [Point(t.new_block(), t.scope.bindings)], [Point(t.new_block(), t.scope.bindings)]
    branches = t.fork(held.parts[0])
    for side, points in enumerate(branches):
        for point in points:
            if all(branches) or isinstance(node, ast.Name | ast.Compare | ast.Call):
                t.cover(point.block, (node, side))
    return branches


def _subject(t: Context, node: ast.expr) -> ast.Name | None:
    """Return the variable that a condition starts by reading, if it may have several types."""
    match node:
        case ast.Compare(name, [ast.Is() | ast.IsNot() | ast.Eq() | ast.NotEq()]):
            node = name
        case ast.Call(ast.Name("isinstance"), [name, _]):
            node = name
    local, shared = t.scope.definition.variables, t.scope.definition.shared
    if not isinstance(node, ast.Name) or node.id not in local or node.id in shared:
        return None
    return node if isinstance(t.evaluate(node).type, types.Union) else None
