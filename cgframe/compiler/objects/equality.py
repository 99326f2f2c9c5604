"""Find which attributes of an object tell it from others as a key, from its class's source."""

import ast
import inspect
from collections.abc import Iterable, Set
from functools import lru_cache
from types import FunctionType, MemberDescriptorType
from typing import Any

from cgframe.compiler.objects.records import compared_fields, field_names, has_own, is_generated
from cgframe.compiler.objects.schemas import Schema
from cgframe.compiler.objects.sources import NoSourceError, node_of

_EVERY = "__dict__"  # stands for every attribute
_METHODS_CALLED = {
    "isinstance": (),
    "type": (),
    "hash": ("__hash__",),
    "repr": ("__repr__",),
    "str": ("__str__",),
}


class _UnclearError(Exception):
    """The source does more than compare fields."""


def key_fields(cls: Any, names: Iterable[str], is_whole: bool) -> dict[str, bool]:
    """Return the attributes that a key must hold, and for each whether it must hold it *whole*.

    Two objects that agree in these are equal. What `__eq__` only compares is keyed by its own `==`
    in turn. What it reads in any other way is held whole, with every attribute at every depth.
    """
    compared, read = (set(), {_EVERY}) if is_whole else _compared_and_read(cls)
    direct = {name: name in compared or _EVERY in compared for name in names}
    return {name: not is_it for name, is_it in direct.items() if is_it or read & {name, _EVERY}}


def key_items(cls: Any, count: int, is_whole: bool) -> dict[int, bool]:
    """Return the same as `key_fields`, by index, for a tuple or a record."""
    if issubclass(cls, tuple | range):
        return dict.fromkeys(range(count), is_whole)
    names = field_names(cls)
    return {names.index(n): is_all for n, is_all in key_fields(cls, names, is_whole).items()}


def compares_every_field(cls: Any) -> bool:
    compared, _ = _compared_and_read(cls)
    return _EVERY in compared or compared >= {*field_names(cls)}


def has_unclear_equality(cls: Any) -> bool:
    """Return whether a class can be hashed, and has an `__eq__` that does more than compare."""
    return bool(cls.__hash__) and has_own(cls, "__eq__") and not _compared_and_read(cls)[0]


@lru_cache(maxsize=256)
def _compared_and_read(cls: Any) -> tuple[set[str], set[str]]:
    """A dict tells two keys apart by their hashes too, so an attribute that is hashed counts."""
    if issubclass(cls, Schema):
        return {_EVERY}, set()
    hashed = _attributes_read(cls, cls.__hash__) if cls.__hash__ else set()
    if is_generated(cls.__eq__) and (names := compared_fields(cls, "__eq__")) is not None:
        return set(names), hashed
    try:
        return _Reader(cls).compared(), hashed
    except (_UnclearError, NoSourceError):
        return set(), hashed | _attributes_read(cls, cls.__eq__, objects=2)


def _attributes_read(
    cls: type, method: object, seen: Set[str] = frozenset(), objects: int = 1
) -> set[str]:
    """Return the attributes that a method reads of its first arguments, itself or by others."""
    if isinstance(method, FunctionType) and is_generated(method):
        found = set(method.__code__.co_names)
    else:
        try:
            found = _attributes_named(cls, method, objects)
        except (_UnclearError, NoSourceError):
            return {_EVERY}
    for name in found - seen - {_EVERY, "__class__"}:
        if not _is_stored(cls, name):
            member = inspect.getattr_static(cls, name)
            inner = getattr(member, "fget", getattr(member, "func", member))
            found |= _attributes_read(cls, inner, {*seen, *found})
    return found


def _attributes_named(cls: type, method: object, objects: int) -> set[str]:
    parameters, body = _source_of(method)
    if len(parameters) < objects:
        raise _UnclearError
    nodes = [node for statement in body for node in ast.walk(statement)]
    parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
    found: set[str] = set()
    for use in nodes:
        if isinstance(use, ast.Name) and use.id in (*parameters[:objects], "super"):
            match parents[use]:
                case ast.Attribute(_, name):
                    found.add(name)
                case ast.Subscript(owner) if owner is use:
                    found.add("__getitem__")
                case ast.Call(ast.Name("str")) if not has_own(cls, "__str__"):
                    found.add("__repr__")
                case ast.Call(ast.Name(function)) if function in _METHODS_CALLED:
                    found.update(_METHODS_CALLED[function])
                case ast.Compare(_, [ast.Is() | ast.IsNot()]):
                    pass
                case _:
                    raise _UnclearError
    return found


def _is_stored(cls: type, name: str) -> bool:
    """Return whether reading an attribute runs no code."""
    member = inspect.getattr_static(cls, name, None)
    return isinstance(member, MemberDescriptorType) or not hasattr(type(member), "__get__")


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
        self._cls = cls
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
            case ast.Attribute(ast.Name(name), field) if name == owner and (
                field == _EVERY or _is_stored(self._cls, field)
            ):
                return [field]
            case ast.Call(ast.Name("vars"), [ast.Name(name)]) if name == owner:
                return [_EVERY]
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
