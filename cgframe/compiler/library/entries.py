"""Give an entry what it needs: a fresh arena, and values passed by address."""

from cgframe.compiler.front.constants import object_in
from cgframe.compiler.front.context import NONE_VALUE, REFUSED, Context, RefusalError, Value
from cgframe.compiler.front.registry import Intrinsic
from cgframe.compiler.front.values import coerce, require_storable, without_containers
from cgframe.compiler.ir import types, workspace
from cgframe.compiler.ir.builder import UnreachableError
from cgframe.compiler.ir.stops import OTHER_SIZE
from cgframe.compiler.ir.types import POINTER, WORD, Channel, Container, Type, widths
from cgframe.compiler.objects.instances import can_be_instance
from cgframe.compiler.objects.records import fields_of
from cgframe.compiler.objects.value_profile import ValueProfile


def type_in(t: Context, channel: Channel) -> Type:
    t.inference.need_bits(types.widest(channel.first))
    t.inference.widen(channel, channel.first)
    return t.inference.type_at(channel)


def _held(t: Context, channel: Channel, value: Value) -> Value:
    require_storable(value.type)
    t.inference.widen(channel, value.type)
    return coerce(t, value, type_in(t, channel))


def sampled(t: Context, profile: ValueProfile, value: Value) -> Value:
    """Return a value in the type of a profile, for keeping or packing beyond this call."""
    if profile.name and not types.is_mutable(profile.first):
        value = without_containers(t, value, OTHER_SIZE)
    held = _held(t, profile, value)
    for part in types.contents_of(held.type, t.inference.item_of):
        if part is types.UNKNOWN:
            raise RefusalError
        if isinstance(part, Container):
            part.item_var.root.marks.add(types.OUTLIVES)
            if not (issubclass(part.cls, dict) and profile.is_by_value):
                t.trace.uses.append(part.item_var)
        if profile.name and not _can_be_packed(part):
            raise RefusalError(
                f"the {profile.name} is or holds a {types.name_of(part)}; use numbers, strings, "
                "enums, plain containers, and classes of your own"
            )
    return held


def _can_be_packed(typ: Type) -> bool:
    cls = typ.cls
    if isinstance(typ, types.Known):
        return cls.__eq__ is object.__eq__ or can_be_instance(cls)
    return not isinstance(typ, types.FixedTuple) or cls is tuple or fields_of(cls) is not None


@Intrinsic
def begin(t: Context) -> Value:
    """Empty the arena. Caches are emptied too once they are half full, or were left half made."""
    t.op("barrier")
    end, start, call_end, cache_start = (
        t.arena_word(offset)
        for offset in (workspace.END, workspace.START, workspace.CALL_END, workspace.CACHE_START)
    )
    t.set_arena_word(workspace.TOP, start)
    t.inference.rely_on("caches", lambda: tuple(t.inference.caches))
    if t.inference.caches:
        half = t.op("advance", cache_start, workspace.CACHE_WORDS // 2)
        is_full = t.op("below", half, t.arena_word(workspace.CACHE_TOP), bits=POINTER)
        is_unfinished = t.op("ne", end, call_end, bits=POINTER)
        with t.when(t.op("or", is_full, is_unfinished, bits=1), rarely=True):
            t.set_arena_word(workspace.END, call_end)
            t.set_arena_word(workspace.CACHE_TOP, cache_start)
            cache_end = t.op("advance", cache_start, workspace.CACHE_WORDS)
            t.set_arena_word(workspace.CACHE_END, cache_end)
            for at in range(workspace.HEADER_WORDS * len(t.inference.caches)):
                t.store(t.op("workspace"), workspace.CACHES + at, 0, WORD, None)
    return NONE_VALUE


@Intrinsic
def receive(t: Context, channel: Value, address: Value) -> Value:
    if (typ := type_in(t, object_in(channel))) is types.UNKNOWN:
        return REFUSED
    if typ is types.NEVER:
        raise UnreachableError
    return Value(typ, t.load_all(t.op("to_pointer", address.parts[0]), 0, widths(typ), None))


@Intrinsic
def send(t: Context, channel: Value, address: Value, value: Value) -> Value:
    held = _held(t, object_in(channel), value)
    parts = types.contents_of(held.type, t.inference.item_of)
    t.trace.uses += [part.item_var for part in parts if isinstance(part, Container)]
    t.store_all(t.op("to_pointer", address.parts[0]), 0, held.parts, widths(held.type), None)
    return NONE_VALUE
