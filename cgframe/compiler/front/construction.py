"""Do as the `__init__` that `namedtuple`, `dataclass` or attrs has written for a class."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import Any

from cgframe.compiler.front import binding, instances
from cgframe.compiler.front.attributes import attribute, store_attribute
from cgframe.compiler.front.constants import constant
from cgframe.compiler.front.context import Context, RefusalError, Value
from cgframe.compiler.front.values import tuple_of
from cgframe.compiler.objects.records import ABSENT, Field, declared_fields, owner_of
from cgframe.runtime.signatures import signature_of

_signature = lru_cache(maxsize=256)(signature_of)


def _fields(cls: type) -> tuple[Field, ...]:
    return declared_fields(cls if issubclass(cls, tuple) else owner_of(cls, "__init__")) or ()


def from_arguments(
    t: Context, cls: Any, given: Sequence[Value], keywords: Mapping[str, Value], rest: Value | None
) -> Value:
    """Translate a call of the class. `rest` is a tuple of further arguments, of unknown length."""
    fields = [field for field in _fields(cls) if field.is_argument]
    if _signature(cls).parameters.keys() != {field.parameter for field in fields}:
        raise RefusalError(f"{cls.__name__} has an InitVar, which does not compile; use a field")
    if rest:
        wanted = takewhile(lambda field: field.parameter not in keywords, fields[len(given) :])
        defaults = [None if f.default is ABSENT else constant(t, f.default) for f in wanted]
        taken, rest = binding.fill_from(t, rest, defaults)
        t.stop_if(t.op("gt", rest.parts[1], 0), "TypeError")
        given = [*given, *taken]
    try:
        arguments = _signature(cls).bind(*given, **keywords).arguments
    except TypeError as error:
        raise RefusalError(f"this call of {cls.__name__} is wrong: {error}") from None
    return build(t, cls, arguments)


def build(t: Context, cls: Any, given: Mapping[str, Value]) -> Value:
    """Return a record or an instance, given the arguments of its `__init__` by name."""
    if hasattr(cls, "__attrs_pre_init__"):
        raise RefusalError(f"{cls.__name__} has __attrs_pre_init__, which does not compile")
    items: list[tuple[Field, Value]] = []
    for field in _fields(cls):
        if field.parameter in given:
            item = given[field.parameter]
        elif field.factory:
            item = t.call(t.known(field.factory))
        elif field.default is not ABSENT:
            item = constant(t, field.default, written=True)
        else:
            continue
        items.append((field, t.call(t.known(field.converter), item) if field.converter else item))
    if t.catalogue.is_record(cls):
        made = tuple_of(cls, [item for _, item in items])
    else:
        made = instances.new_instance(t, cls)
        for field, item in items:
            store_attribute(t, made, field.name, item)
    for field, item in items:
        if field.validator:
            described = getattr(cls.__attrs_attrs__, field.name)
            t.call(t.known(field.validator), made, t.known(described), item)
    after = "__attrs_post_init__" if hasattr(cls, "__attrs_attrs__") else "__post_init__"
    if not issubclass(cls, tuple) and after in cls.__init__.__code__.co_names:
        t.call(attribute(t, made, after))
    return made
