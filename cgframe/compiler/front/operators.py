"""Translate operators and truth tests, by Python's protocol of special methods."""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from types import GenericAlias, NoneType

from cgframe.compiler.front import containers, numbers, origins
from cgframe.compiler.front.attributes import call_method, find, from_table, unwrap_enum
from cgframe.compiler.front.constants import computed, const_eval, constant, object_in
from cgframe.compiler.front.context import Context, RefusalError, Value
from cgframe.compiler.front.registry import has_trait, is_library_method
from cgframe.compiler.front.values import boolean, dispatch, dispatch_all, integer
from cgframe.compiler.ir import types
from cgframe.compiler.ir.types import BOOL, Container, FixedTuple, FrozenSeq, Instance, Known
from cgframe.compiler.objects.records import ABSENT, overrides

_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le", "eq": "eq"}
_MAYBE_BOOL = (
    "this needs to know a bool from an integer, and the value may be either; "
    "use only True and False for it, or only numbers"
)


def require_known_class(value: Value) -> None:
    if getattr(value.type, "or_bool", False):
        raise RefusalError(_MAYBE_BOOL)


def truth(t: Context, value: Value) -> Value:
    if value.type is BOOL:
        return value
    return dispatch(t, value, lambda each: _truth(t, each))


def _truth(t: Context, value: Value) -> Value:
    typ, cls = value.type, value.type.cls
    if numbers.is_real(value):
        return numbers.compare(t, "ne", value, integer(0))
    if isinstance(typ, types.StructPointer):
        return boolean(t.op("ne", value.parts[0], 0))
    if isinstance(typ, FrozenSeq | Container):
        return boolean(t.op("ne", containers.length(t, value), 0))
    if isinstance(typ, types.EnumMember):
        return from_table(t, value, "__bool__", bool)
    if isinstance(typ, Known):
        return boolean(computed(t, (typ, "__bool__"), partial(bool, typ.obj)))
    if isinstance(typ, FixedTuple | Instance) and find(cls, "__bool__") is not ABSENT:
        return truth(t, call_method(t, value, "__bool__"))
    if isinstance(typ, FixedTuple | Instance) and find(cls, "__len__") is not ABSENT:
        return truth(t, t.use(len, value))
    return boolean(int(cls is not NoneType))


def negation(t: Context, value: Value) -> Value:
    return dispatch(t, truth(t, value), lambda held: boolean(t.negate(held.parts[0])))


def unary(t: Context, name: str, value: Value) -> Value:
    def apply(operand: Value) -> Value:
        if numbers.is_real(number := unwrap_enum(t, operand, f"__{name}__")):
            return numbers.unary(t, name, number)
        return _call_operator(t, operand, f"__{name}__")

    return dispatch(t, value, apply)


def binary(t: Context, name: str, left: Value, right: Value, *, in_place: bool = False) -> Value:
    def apply(left: Value, right: Value) -> Value:
        if not (commute(name, left, right) or (in_place and left.type.cls is list)):
            t.trace.ordered.add((t.scope, t.scope.node))
        if numbers.is_real(left) and numbers.is_real(right):
            return numbers.binary(t, name, left, right)
        if name == "or" and all(map(_is_class, objs := (object_in(left), object_in(right)))):
            return t.known(const_eval(t, ("|", *objs), lambda: objs[0] | objs[1]))
        reflected = f"__r{name}__"
        tries = [(left, f"__i{name}__", right)] if in_place else []
        tries.append((left, f"__{name}__", right))
        if _is_concatenation(left, name) and overrides(right.type.cls, reflected):
            tries.insert(0, (right, reflected, left))
        elif left.type.cls is not right.type.cls:
            is_new = find(right.type.cls, reflected) is not find(left.type.cls, reflected)
            goes_first = is_new and _is_subclass(right, left, reflected)
            tries.insert(len(tries) - goes_first, (right, reflected, left))
        return _first_implemented(
            t, tries, lambda: numbers.binary(t, name, unwrap_enum(t, left), unwrap_enum(t, right))
        )

    return dispatch_all(t, [left, right], apply)


def commute(name: str, *operands: Value) -> bool:
    """Return whether an operator is that of integers or of sets."""
    classes = [operand.type.cls for operand in operands]
    if any(overrides(cls, f"__{side}{name}__") for cls in classes for side in ("", "r", "i")):
        return False
    return all(issubclass(cls, int) for cls in classes) or {*classes} <= {set, frozenset}


def _is_class(obj: object) -> bool:
    return obj is None or isinstance(obj, type | GenericAlias | type(int | str))


def _is_concatenation(left: Value, name: str) -> bool:
    """Return whether it is a sequence's `+` or `*`, which Python tries after any other method."""
    cls = left.type.cls
    if name not in ("add", "mul") or not issubclass(cls, Sequence):
        return False
    return not any(overrides(cls, f"__{side}{name}__") for side in ("", "r", "i"))


def _is_subclass(right: Value, left: Value, method: str) -> bool:
    """Return whether the right operand's class is derived from the left's, and so goes first."""
    own, base = right.type.cls, left.type.cls
    if issubclass(own, int) and overrides(own, method):  # it is no subclass of bool
        require_known_class(left)
    return own is not base and issubclass(own, base)


def _first_implemented(
    t: Context,
    tries: list[tuple[Value, str, Value]],
    on_numbers: Callable[[], Value],
    last: Value | None = None,
) -> Value:
    """Try each operand's method in turn. `on_numbers` stands for those of `int` and `float`."""
    if not tries:
        return last or t.stop("TypeError")
    (receiver, name, other), *rest = tries
    cls = receiver.type.cls
    if _is_number(receiver) and not overrides(cls, name):
        takes_it = _is_number(other) and (cls is float or other.type is not types.FLOAT)
        if takes_it and hasattr(int, name):
            return on_numbers()
        return _first_implemented(t, rest, on_numbers, last)
    if receiver.type is types.NONE or find(cls, name) is ABSENT:
        return _first_implemented(t, rest, on_numbers, last)
    if is_library_method(find(cls, name)) and name != "__mod__":  # which shows a member as text
        other = unwrap_enum(t, other)

    def settle(result: Value) -> Value:
        is_declined = object_in(result) is NotImplemented
        return _first_implemented(t, rest, on_numbers, last) if is_declined else result

    result = _call_operator(t, receiver, name, other)
    may_decline = t.catalogue.known(NotImplemented) in types.members_of(result.type)
    return dispatch(t, result, settle) if may_decline else result


def _is_number(value: Value) -> bool:
    is_member = isinstance(value.type, types.EnumMember) and issubclass(value.type.cls, int)
    return is_member or numbers.is_real(value)


def _call_operator(t: Context, receiver: Value, name: str, *others: Value) -> Value:
    """Call an operator's method. Most of the library uses operators where Python's does not."""
    cls, scope = receiver.type.cls, t.scope
    is_internal = scope.is_trusted and not has_trait(scope.routine.function, "generic")
    if is_internal and name != "__eq__" and overrides(cls, name):
        raise RefusalError(f"a {cls.__name__} has its own {name}; pass a plain value to this call")
    return call_method(t, receiver, name, *others)


def compare(t: Context, name: str, left: Value, right: Value) -> Value:
    def apply(left: Value, right: Value) -> Value:
        mirrored = f"__{_MIRRORED.get(name, name)}__"
        a, b = unwrap_enum(t, left, f"__{name}__"), unwrap_enum(t, right, mirrored)
        if numbers.is_real(a) and numbers.is_real(b):
            return numbers.compare(t, name, a, b)
        if a.type is types.CHAR and b.type is types.CHAR:
            return boolean(t.op(name, a.parts[0], b.parts[0]))
        if name in ("eq", "ne") and _is_written_text(a) and _is_written_text(b):
            return boolean((a.origin == b.origin) == (name == "eq"))
        if name == "ne":
            return _unequal(t, left, right)
        if name == "eq" and isinstance(a.type, Known) and isinstance(b.type, Known):
            ask = partial(operator.eq, a.type.obj, b.type.obj)
            return constant(t, computed(t, (a.type, "==", b.type), ask), written=True)
        tries = [(left, f"__{name}__", right), (right, mirrored, left)]
        if _is_subclass(right, left, mirrored):
            tries.reverse()
        last = _same_object(t, a, b) if name == "eq" else None
        return _first_implemented(
            t,
            tries,
            lambda: numbers.compare(t, name, unwrap_enum(t, left), unwrap_enum(t, right)),
            last,
        )

    return dispatch_all(t, [left, right], apply)


def _is_written_text(value: Value) -> bool:
    """Return whether it is a string that is written into the code, so that no option changes it."""
    return type(value.origin) is str and isinstance(value.parts[-1], int)


def _unequal(t: Context, left: Value, right: Value) -> Value:
    """Translate `!=`, which is the opposite of `==` unless a class has its own."""
    if not any(overrides(each.type.cls, "__ne__") for each in (left, right)):
        return negation(t, compare(t, "eq", left, right))
    if overrides(left.type.cls, "__ne__") and not _is_subclass(right, left, "__ne__"):
        result = call_method(t, left, "__ne__", right)
        if t.catalogue.known(NotImplemented) not in types.members_of(result.type):
            return result
    raise RefusalError("a class's own __ne__ does not compile here; define only __eq__")


def _same_object(t: Context, left: Value, right: Value) -> Value:
    if left.type != right.type or isinstance(left.type, FixedTuple | FrozenSeq | Container):
        return boolean(0)
    bits = types.POINTER if isinstance(left.type, Instance) else types.WORD
    return boolean(t.op("eq", *left.parts, *right.parts, bits=bits) if left.parts else 1)


def identical(t: Context, left: Value, right: Value) -> Value:
    def apply(a: Value, b: Value) -> Value:
        if BOOL in (a.type, b.type):
            require_known_class(a if b.type is BOOL else b)
            both = a.type is b.type
            return boolean(t.op("eq", a.parts[0], b.parts[0], bits=1) if both else 0)
        if a.type.cls is not b.type.cls:
            return boolean(0)
        if a.origin is not ABSENT and a.origin is b.origin:
            if isinstance(a.origin, tuple | frozenset | str | bytes | int | float):
                t.inference.assumptions.append(lambda: a.origin is b.origin)  # not in another run
            return boolean(1)
        if isinstance(a.type, Container) and isinstance(b.type, Container):
            if all(t.inference.has_mark(typ.item_var, types.OUTLIVES) for typ in (a.type, b.type)):
                origins.require_identity(t, a)
                origins.require_identity(t, b)
            return boolean(t.op("eq", origins.identity_of(t, a), origins.identity_of(t, b)))
        if FixedTuple in (type(a.type), type(b.type)):
            t.catalogue.need_identity(a.type.cls)
        is_object = isinstance(a.type, Known | Instance | types.EnumMember | types.StructPointer)
        if is_object or a.type is types.NONE:
            return _same_object(t, a, b)
        raise RefusalError(f"`is` does not compile on a {types.name_of(a.type)}; compare with ==")

    return dispatch_all(t, [left, right], apply)


def contains(t: Context, container: Value, item: Value) -> Value:
    def apply(each: Value) -> Value:
        if find(each.type.cls, "__contains__") is ABSENT:
            return t.use("is_yielded", item, each)
        return truth(t, call_method(t, each, "__contains__", item))

    return dispatch(t, container, apply)


def subscript(t: Context, container: Value, index: Value) -> Value:
    is_plain = container.type.cls in (tuple, list, str) and not isinstance(container.type, Known)
    if is_plain and types.is_number(index.type):  # as the library would, but sooner
        at = containers.position(t, container, numbers.clamped(t, index))
        return containers.get_at(t, container, at)
    cls, key = object_in(container), object_in(index)
    if isinstance(cls, type) and hasattr(cls, "__class_getitem__") and key is not ABSENT:
        return constant(t, computed(t, (cls, "[]", key), partial(operator.getitem, cls, key)))
    return call_method(t, container, "__getitem__", index)
