"""Read and write the memory of instances: objects that have identity, and whose fields change."""

import ast
from collections.abc import Callable

from cgframe.compiler.front import origins, values
from cgframe.compiler.front.context import Context, RefusalError, Value
from cgframe.compiler.ir import joins, types, workspace
from cgframe.compiler.ir.blocks import Operand
from cgframe.compiler.ir.types import WORD, Instance, ItemVar, widths
from cgframe.compiler.order.trace import CHANGE, MAKE, READ


def fields_of(instance: Value) -> dict[str, ItemVar]:
    assert isinstance(instance.type, Instance)
    return instance.type.fields


def offset_of(t: Context, typ: types.Type, name: str | None = None) -> int:
    """Return where a field starts, in words; or with no name, the size of the whole."""
    offset = workspace.FIELDS
    for each, field in fields_of(Value(typ)).items():
        if each == name:
            break
        offset += types.size_of(t.inference.item_of(field))
    return offset


def new_instance(t: Context, cls: type) -> Value:
    """Return an instance with no field set."""
    typ = t.catalogue.instance_type(cls)
    pointer = t.allocate(offset_of(t, typ))
    origins.set_origin(t, pointer, workspace.NEW)
    set_present(t, instance := Value(typ, (pointer,)), 0)
    t.trace.note(MAKE, t.made.setdefault(pointer, ItemVar()))
    return instance


def present_in(t: Context, instance: Value) -> Operand:
    return t.load(instance.parts[0], workspace.PRESENT, WORD, "extra")


def set_present(t: Context, instance: Value, bits: Operand) -> None:
    t.store(instance.parts[0], workspace.PRESENT, bits, WORD, "extra")


def has_field(t: Context, instance: Value, name: str) -> Operand:
    if name not in (fields := fields_of(instance)):
        return 0
    t.trace.note(READ, fields[name])
    return t.op("ne", t.op("and", present_in(t, instance), 1 << list(fields).index(name)), 0)


def field_or(t: Context, instance: Value, name: str, otherwise: Callable[[], Value]) -> Value:
    """Return a field if it is set, or else what the function gives."""
    has_it, lacks_it = t.fork(has_field(t, instance, name))
    arms = values.map_arms(t, [(p, instance) for p in has_it], lambda v: get_field(t, v, name))
    arms += values.map_arms(t, [(p, instance) for p in lacks_it], lambda _: otherwise())
    return values.merge_arms(t, arms)


def get_field(t: Context, instance: Value, name: str) -> Value:
    """Return a field that is known to be set."""
    t.trace.note(READ, field := fields_of(instance)[name])
    if (typ := t.inference.item_of(field)) is types.NEVER:
        t.stop("AttributeError")
    return Value(typ, t.load_all(instance.parts[0], offset_of(t, instance.type, name), widths(typ)))


def set_field(t: Context, instance: Value, name: str, value: Value) -> None:
    values.require_storable(value.type)
    fields, (pointer,) = fields_of(instance), instance.parts
    if name not in fields and len(fields) == workspace.MAX_FIELDS:
        raise RefusalError(f"an object may have {len(fields)} attributes; keep some in a dict")
    joins.widen_items(field := fields.setdefault(name, ItemVar()), value.type)
    if pointer not in t.made:
        origins.require_new(t, instance)
    is_update = isinstance(t.scope.node, ast.AugAssign)  # which may commute with others
    t.trace.note(CHANGE, field if is_update else t.made.get(pointer, field))
    store_field(t, instance, name, values.coerce(t, value, t.inference.item_of(field)))
    set_present(t, instance, t.op("or", present_in(t, instance), 1 << list(fields).index(name)))


def store_field(t: Context, instance: Value, name: str, held: Value) -> None:
    """Write the words of a value that has the field's own type."""
    t.store_all(instance.parts[0], offset_of(t, instance.type, name), held.parts, widths(held.type))


def for_each_field(t: Context, instance: Value, use: Callable[[str, Value], object]) -> None:
    """Do something with each field that is set."""
    for name in list(fields_of(instance)):
        with t.when(has_field(t, instance, name)):
            use(name, get_field(t, instance, name))
