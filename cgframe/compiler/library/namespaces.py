"""Implement an instance's `__dict__`, as far as copying and comparing objects need it."""

from typing import Any

from cgframe.compiler.front import instances
from cgframe.compiler.front.context import Context, RefusalError, Value
from cgframe.compiler.front.registry import method, stands_for
from cgframe.compiler.front.values import tuple_of
from cgframe.compiler.ir import types
from cgframe.compiler.library.copying import copy_attributes
from cgframe.compiler.library.intrinsics import get_at, intrinsic, unsupported
from cgframe.compiler.objects.instances import slots_of
from cgframe.compiler.objects.records import ABSENT


class Namespace:
    """This stands for a `__dict__`, and holds its instance."""


@stands_for(vars)
@intrinsic
def namespace_of(t: Context, owner: Value) -> Value:
    t.catalogue.need_identity(cls := owner.type.cls)
    if not isinstance(owner.type, types.Instance) or slots_of(cls):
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
    if not (isinstance(namespace, Namespace) and type(get_at(namespace, 0)) is type(like)):
        unsupported("a __dict__ compiles only with another of the same class; name the fields")
    return get_at(namespace, 0)


@method("update", Namespace)
def update(namespace: Any, other: Any, /) -> None:
    owner = get_at(namespace, 0)
    copy_attributes(owner, _owner(other, owner), lambda value: value)


@method("__eq__", Namespace)
def equal(namespace: Any, other: Any) -> Any:
    owner = get_at(namespace, 0)
    return attribute_values(owner) == attribute_values(_owner(other, owner))


@method(
    "__len__ __iter__ __contains__ __getitem__ __setitem__ items keys values get copy", Namespace
)
def _other_uses(*_: Any) -> None:
    unsupported("a __dict__ compiles only in update() and ==; name the fields")
