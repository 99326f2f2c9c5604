"""Translate expressions, in Python's order of evaluation."""

import ast
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from cgframe.compiler.front import (
    calls,
    conditions,
    context,
    displays,
    operators,
    output,
    variables,
)
from cgframe.compiler.front.attributes import attribute
from cgframe.compiler.front.binding import unpack_keywords
from cgframe.compiler.front.constants import constant, object_in, outside_name
from cgframe.compiler.front.context import NONE_VALUE, REFUSED, Context, RefusalError, Value
from cgframe.compiler.front.invocation import invoke
from cgframe.compiler.front.numbers import wrapping
from cgframe.compiler.front.values import integer, merge_arms, split, tuple_of
from cgframe.compiler.ir import types
from cgframe.compiler.ir.blocks import Block
from cgframe.compiler.ir.builder import UnreachableError
from cgframe.compiler.objects import definitions
from cgframe.compiler.objects.definitions import Comprehension, FunctionNode

OPERATORS = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.Mod: "mod",
    ast.FloorDiv: "floordiv",
    ast.Pow: "pow",
    ast.LShift: "lshift",
    ast.RShift: "rshift",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.MatMult: "matmul",
    ast.USub: "neg",
    ast.UAdd: "pos",
    ast.Invert: "invert",
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
}
_COLLECTED_AS = {ast.ListComp: list, ast.SetComp: set, ast.DictComp: dict}


def evaluate(t: Context, node: ast.expr) -> Value:
    """Translate an expression. A refusal is noted and leaves an unknown value, so work goes on."""
    scope = t.scope
    outer, scope.node = scope.node, node
    function, bindings = t.function, scope.bindings
    try:
        if type(node) not in _EVALUATORS:
            raise RefusalError(f"`{ast.unparse(node)[:40]}` does not compile; give it its own line")
        return _EVALUATORS[type(node)](t, node)
    except RefusalError as refusal:
        if scope.is_trusted:
            raise
        t.note(refusal)
        t.resume(context.Point(Block(function), bindings))
        return REFUSED
    finally:
        scope.node = outer


def _name(t: Context, node: ast.Name) -> Value:
    if found := variables.owner_of(t, node.id):
        return variables.read(t, node.id, *found)
    return outside_name(t, t.scope.routine.function, node.id)


def _unary(t: Context, node: ast.UnaryOp) -> Value:
    operand = t.evaluate(node.operand)
    if isinstance(node.op, ast.Not):
        return operators.negation(t, operand)
    negated = isinstance(node.op, ast.USub) and wrapping(t, "sub", integer(0), operand)
    return negated or operators.unary(t, OPERATORS[type(node.op)], operand)


def _binary(t: Context, node: ast.BinOp) -> Value:
    name, left, right = OPERATORS[type(node.op)], t.evaluate(node.left), t.evaluate(node.right)
    return wrapping(t, name, left, right) or operators.binary(t, name, left, right)


def _boolean(t: Context, node: ast.BoolOp) -> Value:
    deciding = int(isinstance(node.op, ast.And))
    arms: list[tuple[context.Point, Value]] = []
    with suppress(UnreachableError):
        for operand in node.values[:-1]:
            going = []
            for point, value in split(t, t.evaluate(operand)):
                t.resume(point)
                with suppress(UnreachableError):
                    branches = conditions.branch(t, value, operand)
                    arms += [(end, value) for end in branches[deciding]]
                    going += branches[1 - deciding]
            t.meet(going)
        last = t.evaluate(node.values[-1])
        arms.append((t.here(), last))
    return merge_arms(t, arms)


def _conditional(t: Context, node: ast.IfExp) -> Value:
    arms = []
    for points, arm in zip(conditions.test(t, node.test), (node.body, node.orelse), strict=True):
        with suppress(UnreachableError):
            t.meet(points)
            value = t.evaluate(arm)
            arms.append((t.here(), value))
    return merge_arms(t, arms)


def _comparison(t: Context, node: ast.Compare) -> Value:
    left = t.evaluate(node.left)
    arms: list[tuple[context.Point, Value]] = []
    with suppress(UnreachableError):
        for operator, operand in zip(node.ops, node.comparators, strict=True):
            result = _compared(t, operator, left, left := t.evaluate(operand))
            if operand is node.comparators[-1]:
                arms.append((t.here(), result))
            else:
                holds, fails = conditions.branch(t, result, operand)
                failed = Value(types.BOOL, (0,)) if result.type is types.BOOL else result
                arms += [(point, failed) for point in fails]
                t.meet(holds)
    return merge_arms(t, arms)


def _compared(t: Context, operator: ast.cmpop, left: Value, right: Value) -> Value:
    if isinstance(operator, ast.In | ast.NotIn):
        result = operators.contains(t, right, left)
    elif isinstance(operator, ast.Is | ast.IsNot):
        result = operators.identical(t, left, right)
    else:
        return operators.compare(t, OPERATORS[type(operator)], left, right)
    return operators.negation(t, result) if isinstance(operator, ast.NotIn | ast.IsNot) else result


def _call(t: Context, node: ast.Call) -> Value:
    callee = t.evaluate(node.func)
    if object_in(callee) is super and not node.args:
        return _super(t)
    if result := output.written(t, callee, node):
        return result
    keywords: dict[str, Value] = {}

    def evaluate_keywords() -> None:
        for keyword in node.keywords:
            name, value = keyword.arg, keyword.value
            found = {name: t.evaluate(value)} if name else unpack_keywords(t, value)
            t.stop_if(bool(found.keys() & keywords.keys()), "TypeError")
            keywords.update(found)

    given, rest = displays.arguments(t, node.args, evaluate_keywords)
    return calls.call(t, callee, given, keywords, rest)


def _super(t: Context) -> Value:
    scope = t.scope
    if scope.routine.outer or not scope.definition.parameters:
        raise RefusalError("super() compiles only directly in a method; call it before this line")
    cls = outside_name(t, scope.routine.function, "__class__")
    return tuple_of(super, [cls, _name(t, ast.Name(scope.definition.parameters[0]))])


def _slice(t: Context, node: ast.Slice) -> Value:
    ends = (node.lower, node.upper, node.step)
    return tuple_of(slice, [t.evaluate(end) if end else NONE_VALUE for end in ends])


def _named(t: Context, node: ast.NamedExpr) -> Value:
    variables.assign(t, node.target.id, value := t.evaluate(node.value))
    return value


def closure(t: Context, node: FunctionNode) -> Value:
    signature = node.args
    positional = (signature.posonlyargs + signature.args)[::-1][: len(signature.defaults)][::-1]
    pairs = zip(
        positional + signature.kwonlyargs, signature.defaults + signature.kw_defaults, strict=True
    )
    defaults = {arg.arg: t.evaluate(default) for arg, default in pairs if default}
    scope, site = t.scope, t.site("closure")
    routine = context.Routine(
        definitions.definition_of(node), scope.routine.function, defaults, scope, scope.bindings
    )
    t.closures[site] = routine
    return Value(types.Closure(site))


def _comprehension(t: Context, node: Comprehension) -> Value:
    if any(clause.is_async for clause in node.generators):
        raise RefusalError("`async for` does not compile")
    iterator, scope = t.use(iter, t.evaluate(node.generators[0].iter)), t.scope
    flagged = definitions.as_flagged_pairs(node)
    definition = definitions.definition_of(flagged or node)
    routine = context.Routine(definition, scope.routine.function, None, scope, scope.bindings)
    generator = invoke(t, routine, {definitions.OUTER_ITERATOR: iterator})
    if flagged:
        return t.use("filter_flagged", generator)
    return t.use(_COLLECTED_AS[type(node)], generator) if type(node) in _COLLECTED_AS else generator


_EVALUATORS: dict[type, Callable[[Context, Any], Value]] = {
    ast.Constant: lambda t, node: constant(t, node.value, written=True),
    ast.Name: _name,
    ast.Attribute: lambda t, node: attribute(t, t.evaluate(node.value), node.attr),
    ast.UnaryOp: _unary,
    ast.BinOp: _binary,
    ast.BoolOp: _boolean,
    ast.IfExp: _conditional,
    ast.Compare: _comparison,
    ast.Call: _call,
    ast.Subscript: lambda t, n: operators.subscript(t, t.evaluate(n.value), t.evaluate(n.slice)),
    ast.Slice: _slice,
    ast.NamedExpr: _named,
    ast.Lambda: closure,
    ast.Tuple: displays.tuple_display,
    ast.List: displays.list_display,
    ast.Set: displays.set_display,
    ast.Dict: displays.dict_display,
    ast.JoinedStr: displays.formatted_string,
    ast.FormattedValue: displays.formatted_value,
    **dict.fromkeys((*_COLLECTED_AS, ast.GeneratorExp), _comprehension),
}
