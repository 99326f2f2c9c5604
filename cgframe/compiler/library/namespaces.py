"""Implement an instance's `__dict__`, as far as copying and comparing objects need it."""

from typing import Any

from cgframe.compiler.front import instances, origins
from cgframe.compiler.front.attributes import attribute
from cgframe.compiler.front.constants import object_in
from cgframe.compiler.front.context import NONE_VALUE, Context, RefusalError, Value
from cgframe.compiler.front.registry import helper, method, stands_for
from cgframe.compiler.front.unrolling import Attributes
from cgframe.compiler.front.values import tuple_of
from cgframe.compiler.ir import types, workspace
from cgframe.compiler.library.classes import blank, store_directly
from cgframe.compiler.library.intrinsics import get_at, intrinsic, make, unsupported
from cgframe.compiler.objects.instances import attributes_in, slots_of
from cgframe.compiler.objects.records import ABSENT


class Namespace:
    """This stands for a `__dict__`, and holds its instance."""


class _Detached:
    """This stands for a copy of a `__dict__`, and holds an instance that nothing else does."""


@intrinsic
def copy_attributes(t: Context, target: Value, source: Value, convert: Value) -> Value:
    """Give an instance each attribute of an object, as a function converts it."""

    def take(name: str, value: Value) -> None:
        if (converted := t.call(convert, value)).type is types.UNKNOWN:
            raise RefusalError
        instances.set_field(t, target, name, converted)

    if isinstance(source.type, types.Instance):
        instances.for_each_field(t, source, take)
    else:
        for name in attributes_in(object_in(source)):
            take(name, attribute(t, source, name))
    return NONE_VALUE


@stands_for(vars)
@intrinsic
def namespace_of(t: Context, owner: Value) -> Value:
    t.catalogue.need_identity(cls := owner.type.cls)
    if not isinstance(owner.type, types.Instance) or slots_of(cls) or not cls.__dictoffset__:
        raise RefusalError(f"the __dict__ of this {cls.__name__} does not compile; name its fields")
    return tuple_of(Namespace, [owner])


@intrinsic
def attribute_values(t: Context, owner: Value) -> Value:
    """Return each field that the class has, or `ABSENT`, in the order of their names."""
    names = sorted(instances.fields_of(owner))
    return tuple_of(
        tuple, [instances.field_or(t, owner, n, lambda: t.known(ABSENT)) for n in names]
    )


def _owner(namespace: Any, like: Any) -> Any:
    if not (
        isinstance(namespace, (Namespace, _Detached)) and type(get_at(namespace, 0)) is type(like)
    ):
        unsupported("a __dict__ compiles only with another of the same class; name the fields")
    return get_at(namespace, 0)


@method("update", Namespace)
def update(namespace: Any, other: Any, /) -> None:
    owner = get_at(namespace, 0)
    copy_attributes(owner, _owner(other, owner), lambda value: value)


@method("__eq__", Namespace, _Detached)
def equal(namespace: Any, other: Any) -> Any:
    owner = get_at(namespace, 0)
    return attribute_values(owner) == attribute_values(_owner(other, owner))


def copy_of_namespace(namespace: Any, convert: Any) -> Any:
    twin = blank(type(owner := get_at(namespace, 0)))
    copy_attributes(twin, owner, convert)
    return make(_Detached, twin)


@intrinsic
def _use_up(t: Context, source: Value, target: Value) -> Value:
    """Empty the target. The source serves only once, or two objects would share one `__dict__`."""
    for each in (source, target):
        origins.require_new(t, each)
    origins.set_origin(t, source.parts[0], workspace.GIVEN)
    instances.set_present(t, target, 0)
    return NONE_VALUE


@helper
def replace_namespace(owner: Any, namespace: Any) -> None:
    if not isinstance(namespace, _Detached):
        unsupported("only a copy of another __dict__ can be assigned to a __dict__")
    _use_up(source := _owner(namespace, owner), owner)
    copy_attributes(owner, source, lambda value: value)


method("copy", Namespace)(lambda namespace: copy_of_namespace(namespace, lambda value: value))
method("items", Namespace)(lambda namespace: make(Attributes, get_at(namespace, 0)))
method("__setitem__", Namespace)(
    lambda held, name, value: store_directly(get_at(held, 0), name, value)
)


@method(
    "__len__ __iter__ __contains__ __getitem__ keys values get", Namespace, _Detached, Attributes
)
@method("__setitem__ items copy update", _Detached)
@method("__eq__", Attributes)
def _other_uses(*_: Any) -> None:
    unsupported("a __dict__ compiles only where it is copied or compared; name the fields")
