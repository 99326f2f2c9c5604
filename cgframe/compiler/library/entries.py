"""Give an entry what it needs: a fresh arena, and values passed by address."""

from cgframe.compiler.front.constants import object_in, widest
from cgframe.compiler.front.context import NONE_VALUE, REFUSED, Context, Value
from cgframe.compiler.front.registry import Intrinsic
from cgframe.compiler.front.values import coerce, require_storable
from cgframe.compiler.ir import types, workspace
from cgframe.compiler.ir.builder import UnreachableError
from cgframe.compiler.ir.types import POINTER, WORD, Container, Type, widths


class Channel:
    """A channel is a type that Python and the code agree on. It widens to hold all that is sent."""

    def __init__(self, typ: Type = types.NEVER) -> None:
        self.first = typ

    def type_in(self, t: Context) -> Type:
        t.inference.need_bits(widest(self.first))
        t.inference.widen(self, self.first)
        return t.inference.type_at(self)

    def held(self, t: Context, value: Value) -> Value:
        require_storable(value.type)
        t.inference.widen(self, value.type)
        return coerce(t, value, self.type_in(t))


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
    if (typ := object_in(channel).type_in(t)) is types.UNKNOWN:
        return REFUSED
    if typ is types.NEVER:
        raise UnreachableError
    return Value(typ, t.load_all(t.op("to_pointer", address.parts[0]), 0, widths(typ), None))


@Intrinsic
def send(t: Context, channel: Value, address: Value, value: Value) -> Value:
    held = object_in(channel).held(t, value)
    parts = types.contents_of(held.type, t.inference.item_of)
    t.trace.uses += [part.item_var for part in parts if isinstance(part, Container)]
    t.store_all(t.op("to_pointer", address.parts[0]), 0, held.parts, widths(held.type), None)
    return NONE_VALUE
