"""Find whether a function's result has any item, without making all of it.

The function is rewritten to return at its first item. What it would have done after that is left
undone. If its arguments are never changed, nothing can notice that unless it would have raised.
"""

import ast
import builtins
import dataclasses
from types import FunctionType, MethodType
from typing import Any

from cgframe.compiler.front import binding, calls, invocation
from cgframe.compiler.front.constants import object_in
from cgframe.compiler.front.context import Context, Value
from cgframe.compiler.front.registry import Intrinsic, is_trusted
from cgframe.compiler.front.values import items_of
from cgframe.compiler.objects.definitions import Definition, own_nodes, uses_of
from cgframe.compiler.objects.records import is_generated
from cgframe.compiler.objects.sources import is_standard

_KEEP_EVERY_ITEM = ("list", "tuple", "sorted", "set", "frozenset", "reversed")
_ADD_ONE = ("append", "add")
_NEVER_REMOVE = (*_ADD_ONE, "extend", "update", "insert", "sort", "reverse")


def has_items(items: Any) -> bool:
    for _ in items:
        return True
    return False


@Intrinsic
def gives_items(t: Context, callee: Value, /, *given: Value, **keywords: Value) -> Value:
    """Return `has_items(callee(...))`, stopping at the first item where that is safe."""
    is_method = callee.type.cls is MethodType and callee.items is not None
    function, *receiver = items_of(callee) if is_method else (callee,)
    obj = object_in(function)
    is_written = isinstance(obj, FunctionType) and not (
        is_trusted(obj) or is_standard(obj) or is_generated(obj)
    )
    routine = calls.routine_of(t, obj) if is_written else None
    if routine is None or not _may_leave_early(routine.definition):
        return t.use(has_items, calls.call(t, callee, given, keywords))
    if (key := ("emptiness", obj)) not in t.inference.evaluated:
        t.inference.evaluated[key] = _Rewriter(routine.definition, obj).rewritten()
    routine = dataclasses.replace(routine, definition=t.inference.evaluated[key])  # type: ignore[arg-type]
    arguments = binding.bind(t, routine, [*receiver, *given], keywords, None)
    return invocation.invoke(t, routine, arguments)


def _may_leave_early(definition: Definition) -> bool:
    """Return whether it is no generator, and has no handler that a later item could reach."""
    is_guarded = any(isinstance(node, ast.Try | ast.With) for node in own_nodes(definition.body))
    return not (definition.is_generator or is_guarded)


def _call(function: object, model: ast.expr, *arguments: ast.expr) -> ast.expr:
    named = ast.copy_location(ast.Constant(function), model)  # type: ignore[arg-type]
    return ast.copy_location(ast.Call(named, list(arguments), []), model)


class _Rewriter:
    """This rewrites a function to return at its first item, sharing the original's expressions."""

    def __init__(self, definition: Definition, function: FunctionType) -> None:
        self._definition, self._function = definition, function
        self._growing = next(filter(self._only_grows, definition.body), None)

    def rewritten(self) -> Definition:
        old = self._definition
        return Definition(old.name, old.signature, self._block(old.body))

    def _block(self, body: list[ast.stmt]) -> list[ast.stmt]:
        return [self._statement(node) for node in body]

    def _statement(self, node: ast.stmt) -> ast.stmt:
        match node:
            case ast.Return(ast.expr() as value):
                return ast.copy_location(ast.Return(self._test(value)), node)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), method), [_]) as adding):
                if self._growing and name == _name_of(self._growing) and method in _ADD_ONE:
                    yes = ast.copy_location(ast.Constant(True), adding)
                    return ast.copy_location(ast.Return(yes), node)
            case ast.If() | ast.While() | ast.For():
                fields = dict(ast.iter_fields(node))
                fields.update(body=self._block(node.body), orelse=self._block(node.orelse))
                return ast.copy_location(type(node)(**fields), node)
            case ast.Match(subject, cases):
                arms = [ast.match_case(c.pattern, c.guard, self._block(c.body)) for c in cases]
                return ast.copy_location(ast.Match(subject, arms), node)
        return node

    def _test(self, node: ast.expr) -> ast.expr:
        """Return an expression for whether this one has items."""
        match node := self._unwrapped(node):
            case ast.ListComp(item, clauses) | ast.SetComp(item, clauses):
                lazy = ast.copy_location(ast.GeneratorExp(item, clauses), node)
                return _call(has_items, node, lazy)
            case ast.IfExp(test, body, orelse):
                choice = ast.IfExp(test, self._test(body), self._test(orelse))
                return ast.copy_location(choice, node)
            case ast.BoolOp(ast.Or(), [ast.ListComp() as first, second]):
                either = ast.BoolOp(ast.Or(), [self._test(first), self._test(second)])
                return ast.copy_location(either, node)
            case ast.Call(ast.Name() | ast.Attribute() as callee, given, []) if not any(
                isinstance(each, ast.Starred) for each in given
            ):
                return _call(gives_items, node, callee, *given)
        return _call(has_items, node, node)

    def _unwrapped(self, node: ast.expr) -> ast.expr:
        match node:
            case ast.Call(ast.Name(name), [inner]) if self._is_builtin(name, _KEEP_EVERY_ITEM):
                return node if isinstance(inner, ast.Starred) else self._unwrapped(inner)
        return node

    def _is_builtin(self, name: str, names: tuple[str, ...]) -> bool:
        own = {*self._definition.variables, *self._function.__code__.co_freevars}
        meant = self._function.__globals__.get(name, vars(builtins).get(name))
        return name in names and name not in own and meant is vars(builtins)[name]

    def _only_grows(self, node: ast.stmt) -> bool:
        """Return whether this makes an empty list or set, which only grows and is then returned."""
        if (name := _name_of(node)) not in self._definition.assigned_once:
            return False
        match getattr(node, "value", None):
            case ast.List([]):
                pass
            case ast.Call(ast.Name(maker), []) if self._is_builtin(maker, ("list", "set")):
                pass
            case _:
                return False
        later = self._definition.body[self._definition.body.index(node) + 1 :]
        harmless = {id(use) for part in own_nodes(later) for use in self._harmless_uses(part)}
        uses = uses_of(name, [other for other in self._definition.body if other is not node])
        is_returned = bool(later) and isinstance(later[-1], ast.Return)
        return harmless >= {*map(id, uses)} and is_returned and self._always_returns(later, name)

    def _harmless_uses(self, node: ast.AST) -> list[ast.expr]:
        match node:
            case ast.Expr(ast.Call(ast.Attribute(owner, method))) if method in _NEVER_REMOVE:
                return [owner]
            case ast.UnaryOp(ast.Not(), use) | ast.If(use) | ast.IfExp(use):
                return [use]
            case ast.Compare(_, [ast.In() | ast.NotIn()], [use]):
                return [use]
            case ast.Return(ast.expr() as value):
                return [self._result_once_filled(value)]
        return []

    def _result_once_filled(self, node: ast.expr) -> ast.expr:
        match node := self._unwrapped(node):
            case ast.BoolOp(ast.Or(), [first, *_]):
                return self._unwrapped(first)
            case ast.IfExp(ast.Name(tested), ast.Name(name) as body) if tested == name:
                return body
        return node

    def _always_returns(self, body: list[Any], name: str) -> bool:
        """Return whether, once the container has an item, every return gives the container."""
        for node in body:
            match node:
                case ast.If(ast.UnaryOp(ast.Not(), ast.Name(tested)), then, orelse) if (
                    tested == name and not uses_of(name, then)
                ):
                    inner: list[Any] = orelse
                case ast.Return(value):
                    result = value and self._result_once_filled(value)
                    if not (isinstance(result, ast.Name) and result.id == name):
                        return False
                    inner = []
                case ast.FunctionDef():
                    inner = []
                case _:
                    inner = [*ast.iter_child_nodes(node)]
            if not self._always_returns(inner, name):
                return False
        return True


def _name_of(node: ast.stmt) -> str:
    match node:
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return name
    return ""
