"""Raw memory, for code marked `@machine`: words at an address, atomics and prefetching."""

from cgframe.compiler.form import workspace
from cgframe.compiler.form.types import WORD
from cgframe.compiler.front import numbers
from cgframe.compiler.front.context import NOTHING, Context, Value
from cgframe.compiler.front.registry import Intrinsic
from cgframe.compiler.front.values import flag, integer


def _primitive(name: str) -> Intrinsic:
    def write(t: Context, *words: Value) -> Value:
        return integer(t.op(name, *(word.parts[0] for word in words)))

    write.__name__ = name
    return Intrinsic(write)


load_acquire = _primitive("load_acquire")
store_release = _primitive("store_release")
prefetch = _primitive("prefetch")
unsigned_shift = _primitive("unsigned_shr")
leading_zeros = _primitive("leading_zeros")
call_entry = _primitive("call_entry")  # (address, workspace, first, second), giving the status


@Intrinsic
def swap_if(t: Context, address: Value, expected: Value, word: Value) -> Value:
    return flag(t.op("swap_if", address.parts[0], expected.parts[0], word.parts[0]))


@Intrinsic
def load(t: Context, address: Value, index: Value) -> Value:
    return integer(t.load(t.op("to_pointer", address.parts[0]), index.parts[0], WORD, None))


@Intrinsic
def store(t: Context, address: Value, index: Value, word: Value) -> Value:
    t.store(t.op("to_pointer", address.parts[0]), index.parts[0], word.parts[0], WORD, None)
    return NOTHING


@Intrinsic
def low_word(t: Context, number: Value) -> Value:
    return integer(numbers.at_width(t, number, WORD))


@Intrinsic
def high_product(t: Context, left: Value, right: Value) -> Value:
    """The upper half of the unsigned product."""
    wide = [t.resize(word.parts[0], WORD, 2 * WORD, signed=False) for word in (left, right)]
    upper = t.op("unsigned_shr", t.op("mul", *wide, bits=2 * WORD), WORD, bits=2 * WORD)
    return integer(t.resize(upper, 2 * WORD, WORD))


@Intrinsic
def new_words(t: Context, count: Value) -> Value:
    """The address of some words in the arena, which hold anything at first."""
    return integer(t.op("to_address", t.allocate(count.parts[0])))


@Intrinsic
def arena_top(t: Context) -> Value:
    return integer(t.op("to_address", t.arena_word(workspace.TOP)))


@Intrinsic
def free_from(t: Context, top: Value) -> Value:
    """Give back all that was made since `arena_top`. None of it may be used again."""
    t.op("barrier")
    t.set_arena_word(workspace.TOP, t.op("to_pointer", top.parts[0]))
    return NOTHING
