"""Make the dicts and lists that are held as instances, as `objects/schemas.py` explains."""

from collections.abc import Sequence

from cgframe.compiler.front import instances
from cgframe.compiler.front.attributes import call_method
from cgframe.compiler.front.constants import object_in
from cgframe.compiler.front.context import REFUSED, Context, Value
from cgframe.compiler.front.values import tuple_of
from cgframe.compiler.ir import types
from cgframe.compiler.objects.schemas import Schema, schema_for

Pairs = Sequence[tuple[Value, Value]]


def has_schema(value: Value, base: type) -> bool:
    classes = [member.cls for member in types.members_of(value.type)]
    return all(issubclass(cls, Schema) and issubclass(cls, base) for cls in classes)


def values_in(t: Context, obj: Value) -> Value:
    names = obj.type.cls.field_by_key.values()
    return tuple_of(tuple, [instances.get_field(t, obj, name) for name in names])


def _made(t: Context, schema: type[Schema], values: Sequence[Value]) -> Value:
    if any(value.type is types.UNKNOWN for value in values):
        return REFUSED
    obj = instances.new_instance(t, schema)
    for name, value in zip(schema.field_by_key.values(), values, strict=True):
        instances.set_field(t, obj, name, value)
    return obj


def as_list(t: Context, items: Sequence[Value]) -> Value | None:
    """Return a list of the items as an instance, if the states are lists of just such items."""
    if not t.catalogue.uses_schema(schema := schema_for(list, tuple(range(len(items))))):
        return None
    for item, field in zip(items, t.catalogue.instance_type(schema).fields.values(), strict=True):
        one, other = (_classes(typ) for typ in (item.type, t.inference.item_of(field)))
        if one and other and one.isdisjoint(other):
            return None
    return _made(t, schema, items)


def _classes(typ: types.Type) -> set[type]:
    return {member.cls for member in types.members_of(typ) if member is not types.NONE}


def with_pairs(t: Context, mapping: Value | None, pairs: Pairs) -> Value:
    """Add pairs to a dict, or to a new one, and return it."""
    if mapping is None:
        keys = tuple(object_in(key) for key, _ in pairs)
        is_named = all(type(key) is str for key in keys)
        if is_named and t.catalogue.uses_schema(schema := schema_for(dict, keys)):
            return _made(t, schema, [value for _, value in pairs])
        mapping = t.use(dict)
    if has_schema(mapping, dict):
        for key, value in pairs:
            call_method(t, mapping, "__setitem__", key, value)
    elif pairs:
        t.use("add_pairs", mapping, tuple_of(tuple, [tuple_of(tuple, pair) for pair in pairs]))
    return mapping
