"""Find which fields of a record its `==` compares, from the source of its `__eq__`."""

import ast
import inspect
from collections.abc import Set
from functools import lru_cache
from types import FunctionType
from typing import Any

from cgframe.compiler.objects.records import field_names, has_own, is_generated
from cgframe.compiler.objects.sources import NoSourceError, node_of


class _UnclearError(Exception):
    """The source does more than compare fields."""


@lru_cache(maxsize=256)
def ignored_fields(cls: Any) -> frozenset[int] | None:
    """Return the indexes of the fields that a dict ignores, or `None` if that cannot be told.

    A dict tells two keys apart by their hashes too, so a field that `__hash__` reads counts.
    """
    if not has_own(cls, "__eq__"):
        return frozenset()
    names = field_names(cls)
    try:
        ignored = set(names) - _Reader(cls).compared()
        if ignored:
            ignored -= _attributes_read(cls, cls.__hash__)
    except (_UnclearError, NoSourceError):
        return None
    return frozenset(map(names.index, ignored))


def _attributes_read(cls: type, method: object, seen: Set[str] = frozenset()) -> set[str]:
    """Return the attributes that a method reads of its instance, itself or by other methods."""
    if isinstance(method, FunctionType) and is_generated(method):
        return set(method.__code__.co_names)
    parameters, body = _source_of(method)
    nodes = [node for statement in body for node in ast.walk(statement)]
    owners = {node.value: node.attr for node in nodes if isinstance(node, ast.Attribute)}
    uses = [n for n in nodes if isinstance(n, ast.Name) and n.id in (*parameters, "super")]
    found = {owners.get(use, "__dict__") for use in uses}
    if "__dict__" in found:
        raise _UnclearError
    for name in found - seen:
        member = inspect.getattr_static(cls, name, None)
        inner = getattr(member, "fget", getattr(member, "func", member))
        if isinstance(inner, FunctionType):
            found |= _attributes_read(cls, inner, {*seen, *found})
    return found


def _source_of(function: object) -> tuple[list[str], list[ast.stmt]]:
    """Return a function's parameters, and its statements after the docstring."""
    if not isinstance(function, FunctionType):
        raise _UnclearError
    node = node_of(function)
    names = [arg.arg for arg in node.args.posonlyargs + node.args.args]
    if isinstance(node, ast.Lambda):
        return names, [ast.Return(node.body)]
    return names, node.body[ast.get_docstring(node) is not None :]


class _Reader:
    """This reads the source of an `__eq__`, as if given two instances of the same class."""

    def __init__(self, cls: Any) -> None:
        self._cls, self._fields = cls, field_names(cls)
        self._names, self._body = _source_of(cls.__eq__)

    def compared(self) -> set[str]:
        if len(self._names) != 2:
            raise _UnclearError
        return self._in_block(self._body)

    def _in_block(self, body: list[ast.stmt]) -> set[str]:
        match body:
            case [ast.Return(ast.expr() as test), *_]:
                return self._in_test(test, holds=True)
            case [ast.If(test, [ast.Return(ast.Constant(False) | ast.Name("NotImplemented"))]), *_]:
                return self._in_test(test, holds=False) | self._in_block(_after_if(body))
            case [ast.If(test, [ast.Return(ast.Constant(True))]), *_] if self._is_identity(test):
                return self._in_block(_after_if(body))
            case [ast.If(test, then), *_] if not self._in_test(test, holds=True):
                return self._in_block(then)
        raise _UnclearError

    def _is_identity(self, test: ast.expr) -> bool:
        match test:
            case ast.Compare(ast.Name(one), [ast.Is()], [ast.Name(other)]):
                return {one, other} == set(self._names)
        return False

    def _in_test(self, test: ast.expr, *, holds: bool) -> set[str]:
        """Return the fields that are all equal just if the test comes out as `holds`."""
        match test:
            case ast.UnaryOp(ast.Not(), inner):
                return self._in_test(inner, holds=not holds)
            case ast.BoolOp(operator, parts) if isinstance(operator, ast.And) == holds:
                return {name for part in parts for name in self._in_test(part, holds=holds)}
            case ast.IfExp(condition, then) if not self._in_test(condition, holds=True):
                return self._in_test(then, holds=holds)
            case ast.Call(ast.Name("isinstance"), [ast.Name(), named]) if holds:
                if self._is_own_class(named):
                    return set()
            case ast.Compare(ast.Name(), [ast.Is() | ast.IsNot() as same], [ast.Constant(None)]):
                if isinstance(same, ast.IsNot) == holds:
                    return set()
            case ast.Compare(left, [operator], [right]):
                if isinstance(operator, ast.Eq | ast.Is if holds else ast.NotEq | ast.IsNot):
                    if self._is_own_class(left) and self._is_own_class(right):
                        return set()
                    if isinstance(operator, ast.Eq | ast.NotEq):
                        return self._in_sides(left, right)
        raise _UnclearError

    def _is_own_class(self, node: ast.expr) -> bool:
        match node:
            case ast.Call(ast.Name("type"), [ast.Name(name)]):
                return name in self._names
            case ast.Attribute(ast.Name(name), "__class__"):
                return name in self._names
        return isinstance(node, ast.Name) and node.id in [c.__name__ for c in self._cls.__mro__]

    def _in_sides(self, left: ast.expr, right: ast.expr) -> set[str]:
        owners = [n.id for n in ast.walk(left) if isinstance(n, ast.Name) and n.id in self._names]
        one, other = self._names if self._names[0] in owners else self._names[::-1]
        if (fields := self._listed(left, one)) != self._listed(right, other):
            raise _UnclearError
        return set(fields)

    def _listed(self, node: ast.expr, owner: str) -> list[str]:
        """Return the fields of one instance that an expression consists of."""
        match node:
            case ast.Tuple(items) | ast.List(items):
                return [name for item in items for name in self._listed(item, owner)]
            case ast.Attribute(ast.Name(name), field) if name == owner and field in self._fields:
                return [field]
            case ast.Attribute(ast.Name(name), "__dict__") if name == owner:
                return self._fields
            case ast.Call(ast.Name("vars"), [ast.Name(name)]) if name == owner:
                return self._fields
            case ast.Call(ast.Attribute(ast.Name(name), method), [], []) if name == owner:
                return self._returned_by(inspect.getattr_static(self._cls, method, None))
            case ast.Attribute(ast.Name(name), attribute) if name == owner:
                member = inspect.getattr_static(self._cls, attribute, None)
                return self._returned_by(getattr(member, "fget", None))
        raise _UnclearError

    def _returned_by(self, function: object) -> list[str]:
        match _source_of(function):
            case [owner], [ast.Return(ast.expr() as value)]:
                return self._listed(value, owner)
        raise _UnclearError


def _after_if(body: list[ast.stmt]) -> list[ast.stmt]:
    """Return what runs if the first statement's condition fails."""
    return [*getattr(body[0], "orelse", ()), *body[1:]]
