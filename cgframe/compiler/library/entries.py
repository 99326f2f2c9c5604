"""What an entry needs: a fresh arena, and values passed by address."""

from cgframe.compiler.front.constants import object_in, widest
from cgframe.compiler.front.context import NOTHING, REFUSED, Context, Value
from cgframe.compiler.front.registry import Intrinsic
from cgframe.compiler.front.values import coerce, require_lasting
from cgframe.compiler.ir import types, workspace
from cgframe.compiler.ir.builder import UnreachableError
from cgframe.compiler.ir.types import POINTER, WORD, Box, Type, widths


class Channel:
    """A type that Python and the code agree on. It widens to hold all that the code puts in."""

    def __init__(self, kind: Type = types.NEVER) -> None:
        self.first = kind

    def type_in(self, t: Context) -> Type:
        t.facts.need_bits(widest(self.first))
        t.facts.widen(self, self.first)
        return t.facts.type_at(self)

    def held(self, t: Context, value: Value) -> Value:
        require_lasting(value.type)
        t.facts.widen(self, value.type)
        return coerce(t, value, self.type_in(t))


@Intrinsic
def begin(t: Context) -> Value:
    """Empty the arena. Caches are emptied too once they are half full, or were left half made."""
    t.op("barrier")
    end, start, own_end, lasting_start = (
        t.arena_word(place)
        for place in (workspace.END, workspace.START, workspace.OWN_END, workspace.LASTING_START)
    )
    t.set_arena_word(workspace.TOP, start)
    t.facts.rely_on("caches", lambda: tuple(t.facts.caches))
    if t.facts.caches:
        half = t.op("advance", lasting_start, workspace.LASTING_WORDS // 2)
        is_full = t.op("below", half, t.arena_word(workspace.LASTING_TOP), bits=POINTER)
        is_unfinished = t.op("ne", end, own_end, bits=POINTER)
        with t.when(t.op("or", is_full, is_unfinished, bits=1), rarely=True):
            t.set_arena_word(workspace.END, own_end)
            t.set_arena_word(workspace.LASTING_TOP, lasting_start)
            lasting_end = t.op("advance", lasting_start, workspace.LASTING_WORDS)
            t.set_arena_word(workspace.LASTING_END, lasting_end)
            for at in range(workspace.HEADER_WORDS * len(t.facts.caches)):
                t.store(t.op("workspace"), workspace.CACHES + at, 0, WORD, None)
    return NOTHING


@Intrinsic
def receive(t: Context, channel: Value, address: Value) -> Value:
    if (kind := object_in(channel).type_in(t)) is types.UNKNOWN:
        return REFUSED
    if kind is types.NEVER:
        raise UnreachableError
    return Value(kind, t.load_all(t.op("to_pointer", address.parts[0]), 0, widths(kind), None))


@Intrinsic
def send(t: Context, channel: Value, address: Value, value: Value) -> Value:
    held = object_in(channel).held(t, value)
    parts = types.contents_of(held.type, t.facts.item_of)
    t.trace.uses += [part.cell for part in parts if isinstance(part, Box)]
    t.store_all(t.op("to_pointer", address.parts[0]), 0, held.parts, widths(held.type), None)
    return NOTHING
