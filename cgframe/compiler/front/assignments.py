"""Translate the statements that change a variable, an item or an attribute."""

import ast
from contextlib import AbstractContextManager, nullcontext

from cgframe.compiler.front import displays, numbers, operators, variables
from cgframe.compiler.front.attributes import attribute, call_method, set_attribute, with_field
from cgframe.compiler.front.context import Context, RefusalError, Value
from cgframe.compiler.front.expressions import OPERATORS
from cgframe.compiler.ir.types import Container, Instance, members_of
from cgframe.compiler.order.trace import Store


def assign(t: Context, target: ast.expr, value: Value) -> None:
    match target:
        case ast.Name(name):
            variables.assign(t, name, value)
        case ast.Subscript(owner, index):
            container, key = t.evaluate(owner), t.evaluate(index)
            with _storing(t, container, key):
                call_method(t, container, "__setitem__", key, value)
        case ast.Attribute(owner, name):
            _set_attribute(t, owner, t.evaluate(owner), name, value)
        case ast.Starred(inner):
            assign(t, inner, value)
        case ast.Tuple(targets) | ast.List(targets):
            star = next((at for at, n in enumerate(targets) if isinstance(n, ast.Starred)), None)
            items = displays.unpack(t, value, len(targets), star)
            for each, item in zip(targets, items, strict=True):
                assign(t, each, item)


def _storing(t: Context, container: Value, key: Value) -> AbstractContextManager[None]:
    """Note a store as the effect of its statement, which may commute with others."""
    is_slice = slice in (typ.cls for typ in members_of(key.type))
    if is_slice or not isinstance(container.type, Container):
        return nullcontext()
    store = Store(t.scope, t.scope.node, issubclass(container.type.cls, dict))
    return t.trace.as_one(store, container.type.item_var)


def _storing_field(t: Context, owner: Value, name: str) -> AbstractContextManager[None]:
    if not (isinstance(owner.type, Instance) and name in owner.type.fields):
        return nullcontext()
    return t.trace.as_one(Store(t.scope, t.scope.node, False), owner.type.fields[name])


def _set_attribute(t: Context, node: ast.expr, owner: Value, name: str, value: Value) -> None:
    """Assign an attribute. In an `__init__`, a changed copy can stand for the unshared `self`."""
    if isinstance(node, ast.Name) and node.id == t.scope.routine.builds:
        variables.assign(t, node.id, with_field(t, t.evaluate(node), name, value))
    else:
        set_attribute(t, owner, name, value)


def run_assignment(t: Context, node: ast.Assign | ast.AnnAssign) -> None:
    if node.value:
        value = t.evaluate(node.value)
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            assign(t, target, value)


def run_augmented(t: Context, node: ast.AugAssign) -> None:
    def updated(old: Value) -> Value:
        name, other = OPERATORS[type(node.op)], t.evaluate(node.value)
        wrapped = numbers.wrapping(t, name, old, other)
        return wrapped or operators.binary(t, name, old, other, in_place=True)

    match node.target:
        case ast.Name(name):
            variables.assign(t, name, updated(t.evaluate(node.target)))
        case ast.Subscript(container_node, index_node):
            container, index = t.evaluate(container_node), t.evaluate(index_node)
            with _storing(t, container, index):
                value = operators.subscript(t, container, index)
            value = updated(value)
            with _storing(t, container, index):
                call_method(t, container, "__setitem__", index, value)
        case ast.Attribute(owner_node, name):
            owner = t.evaluate(owner_node)
            with _storing_field(t, owner, name):
                value = attribute(t, owner, name)
            value = updated(value)
            with _storing_field(t, owner, name):
                _set_attribute(t, owner_node, owner, name, value)


def run_delete(t: Context, node: ast.Delete) -> None:
    for target in node.targets:
        if not isinstance(target, ast.Subscript):
            raise RefusalError("`del` compiles only on an item of a list or dict; leave it out")
        call_method(t, t.evaluate(target.value), "__delitem__", t.evaluate(target.slice))
