"""Conditions as branches. Each gives the points where it holds, and those where it does not."""

import ast
from contextlib import suppress

from cgframe.compiler.front import operators, variables
from cgframe.compiler.front.context import Context, Point, RefusalError, Value
from cgframe.compiler.front.values import split
from cgframe.compiler.ir import types
from cgframe.compiler.ir.builder import UnreachableError

Outcome = tuple[list[Point], list[Point]]


def test(t: Context, node: ast.expr) -> Outcome:
    match node:
        case ast.UnaryOp(ast.Not(), operand):
            holds, fails = test(t, operand)
            return fails, holds
        case ast.BoolOp(operator, operands):
            settling = int(isinstance(operator, ast.And))  # the side that ends it early
            settled: list[Point] = []
            going = [t.here()]
            for operand in operands:
                outcome = test_from(t, going, operand)
                settled += outcome[settling]
                going = outcome[1 - settling]
            return (going, settled) if settling else (settled, going)
    if (name := _subject(t, node)) is None:
        return branch(t, t.evaluate(node), node)
    # Asking about each of a variable's types in turn tells both branches which it can have.
    holds, fails = [], []
    for point, member in split(t, t.evaluate(name)):
        t.resume(point)
        variables.narrow(t, name.id, member)
        with suppress(UnreachableError):
            outcome = branch(t, t.evaluate(node), node)
            holds, fails = holds + outcome[0], fails + outcome[1]
    return holds, fails


def test_from(t: Context, points: list[Point], node: ast.expr) -> Outcome:
    with suppress(UnreachableError):
        t.meet(points)
        return test(t, node)
    return [], []


def branch(t: Context, value: Value, node: ast.AST) -> Outcome:
    try:
        held = operators.truth(t, value)
        if held.type is types.UNKNOWN:
            raise RefusalError
    except RefusalError as refusal:
        if t.scope.is_trusted:
            raise
        t.note(refusal)  # and look for more on both sides
        return [Point(t.new_block(), t.scope.bindings)], [Point(t.new_block(), t.scope.bindings)]
    outcome = t.fork(held.parts[0])
    for side, points in enumerate(outcome):
        for point in points:
            if all(outcome) or isinstance(node, ast.Name | ast.Compare | ast.Call):
                t.mark(point.block, (node, side))
    return outcome


def _subject(t: Context, node: ast.expr) -> ast.Name | None:
    """The variable that a condition starts by reading, if it may have several types."""
    match node:
        case ast.Compare(name, [ast.Is() | ast.IsNot() | ast.Eq() | ast.NotEq()]):
            node = name
        case ast.Call(ast.Name("isinstance"), [name, _]):
            node = name
    local, shared = t.scope.definition.variables, t.scope.definition.shared
    if not isinstance(node, ast.Name) or node.id not in local or node.id in shared:
        return None
    return node if isinstance(t.evaluate(node).type, types.Union) else None
