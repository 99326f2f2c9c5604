"""Give code marked `@machine` raw memory: words at an address, atomics and prefetching."""

from cgframe.compiler.front import numbers
from cgframe.compiler.front.context import NONE_VALUE, Context, Value
from cgframe.compiler.front.registry import Intrinsic
from cgframe.compiler.front.values import boolean, integer
from cgframe.compiler.ir.blocks import Operand
from cgframe.compiler.ir.types import POINTER, WORD, widths
from cgframe.compiler.objects.marshalling import MULTIPLIER


def _primitive(name: str) -> Intrinsic:
    def write(t: Context, *words: Value) -> Value:
        return integer(t.op(name, *(word.parts[0] for word in words)))

    write.__name__ = name
    return Intrinsic(write)


def _atomics(bits: int) -> tuple[Intrinsic, Intrinsic, Intrinsic]:
    """Make an atomic load, store and compare-and-swap. A half word has no sign."""

    def cut(t: Context, word: Value) -> Operand:
        return t.resize(numbers.at_width(t, word, WORD), WORD, bits)

    def load_acquire(t: Context, address: Value) -> Value:
        word = t.op("load_acquire", address.parts[0], bits=bits, detail=bits // 8)
        return integer(t.resize(word, bits, WORD, signed=False))

    def store_release(t: Context, address: Value, word: Value) -> Value:
        t.op("store_release", address.parts[0], cut(t, word), bits=bits, detail=bits // 8)
        return NONE_VALUE

    def swap_if(t: Context, address: Value, expected: Value, word: Value) -> Value:
        return boolean(t.op("swap_if", address.parts[0], cut(t, expected), cut(t, word), bits=bits))

    return Intrinsic(load_acquire), Intrinsic(store_release), Intrinsic(swap_if)


load_acquire, store_release, swap_if = _atomics(WORD)
load_half, store_half, swap_half_if = _atomics(WORD // 2)
prefetch = _primitive("prefetch")
unsigned_shift = _primitive("unsigned_shr")
call_entry = _primitive("call_entry")  # (address, workspace, first, second), giving the status


@Intrinsic
def fixed(t: Context, address: Value) -> Value:
    """Return the address of words that never change, which a specialized module has in its code."""
    return integer(t.op("to_address", t.op("fixed", t.op("to_pointer", address.parts[0]))))


@Intrinsic
def move_hash(t: Context, value: Value) -> Value:
    """Return a word that tells most values of one type apart, by all but the items of sequences."""
    mixed: Operand = 0
    for part, bits in zip(value.parts, widths(value.type), strict=True):
        if bits != POINTER:
            mixed = t.op("mul", t.op("add", mixed, t.resize(part, bits, WORD)), MULTIPLIER)
    return integer(mixed)


@Intrinsic
def load(t: Context, address: Value, index: Value) -> Value:
    return integer(t.load(t.op("to_pointer", address.parts[0]), index.parts[0], WORD, None))


@Intrinsic
def store(t: Context, address: Value, index: Value, word: Value) -> Value:
    t.store(t.op("to_pointer", address.parts[0]), index.parts[0], word.parts[0], WORD, None)
    return NONE_VALUE


@Intrinsic
def low_word(t: Context, number: Value) -> Value:
    return integer(numbers.at_width(t, number, WORD))


@Intrinsic
def high_product(t: Context, left: Value, right: Value) -> Value:
    """Return the upper half of the unsigned product."""
    wide = [t.resize(word.parts[0], WORD, 2 * WORD, signed=False) for word in (left, right)]
    upper = t.op("unsigned_shr", t.op("mul", *wide, bits=2 * WORD), WORD, bits=2 * WORD)
    return integer(t.resize(upper, 2 * WORD, WORD))


@Intrinsic
def new_words(t: Context, count: Value) -> Value:
    """Return the address of some words in the arena, which hold anything at first."""
    return integer(t.op("to_address", t.allocate(count.parts[0])))
