"""Translate arithmetic with Python's meaning: floors, any shift, and a stop on overflow."""

from cgframe.compiler.front.context import Context, RefusalError, Value
from cgframe.compiler.front.values import boolean, integer, literal_of, merge_arms
from cgframe.compiler.ir import types
from cgframe.compiler.ir.blocks import Operand
from cgframe.compiler.ir.builder import is_within
from cgframe.compiler.ir.stops import OVERFLOW
from cgframe.compiler.ir.types import BOOL, FLOAT, WORD, Int, widths

_FAR = 1 << 62  # beyond any length, and safe to add to one
_EXACT_IN_A_FLOAT = 1 << 53
_WRAPPING = {"add": "add", "sub": "sub", "mul": "mul", "lshift": "shl", "rshift": "shr"}
_INEXACT = "an integer is too large to mix with floats"


def is_real(value: Value) -> bool:
    return value.type is FLOAT or types.is_number(value.type)


def bits_of(*values: Value) -> int:
    return max(WORD, *(widths(value.type)[0] for value in values))


def at_width(t: Context, value: Value, bits: int) -> Operand:
    return t.resize(value.parts[0], widths(value.type)[0], bits)


def clamped(t: Context, value: Value) -> Operand:
    """Return a count or an index as one word. All numbers beyond any length act alike."""
    if (bits := bits_of(value)) == WORD:
        return at_width(t, value, WORD)
    number = value.parts[0]
    for comparison, limit in (("gt", _FAR), ("lt", -_FAR)):
        is_beyond = t.op(comparison, number, limit, bits=bits)
        number = t.op("select", is_beyond, limit, number, bits=bits)
    return t.resize(number, bits, WORD) if not isinstance(number, int) else number


def compare(t: Context, name: str, left: Value, right: Value) -> Value:
    if FLOAT not in (left.type, right.type):
        bits = bits_of(left, right)
        return boolean(t.op(name, at_width(t, left, bits), at_width(t, right, bits), bits=bits))
    # Rounding keeps order, so only a tie can be false.
    (a, a_rounded), (b, b_rounded) = _as_float(t, left), _as_float(t, right)
    rounded = t.op("or", a_rounded, b_rounded, bits=1)
    t.stop_if(t.op("and", rounded, t.op("float_eq", a, b), bits=1), _INEXACT)
    return boolean(t.op(f"float_{name}", a, b))


def binary(t: Context, name: str, left: Value, right: Value) -> Value:
    if FLOAT in (left.type, right.type) or name == "truediv":
        return _on_floats(t, name, left, right)
    if name in ("and", "or", "xor"):
        return _bitwise(t, name, left, right)
    if name in ("lshift", "rshift"):
        return _shift(t, name, left, right)
    if name in ("floordiv", "mod"):
        return _divide(t, name, left, right)
    if name == "pow":
        return _power(t, left, right)
    if name == "matmul":
        t.stop("TypeError")
    return _checked(t, name, left, right)


def wrapping(t: Context, name: str, left: Value, right: Value) -> Value | None:
    """Apply an operator with wraparound, if the function is marked `@machine` and it has one."""
    if not (t.scope.is_machine and name in _WRAPPING):
        return None
    if not all(types.is_number(operand.type) for operand in (left, right)):
        return None
    return integer(t.op(_WRAPPING[name], at_width(t, left, WORD), at_width(t, right, WORD)))


def unary(t: Context, name: str, value: Value) -> Value:
    if value.type is FLOAT:
        if name == "invert":
            t.stop("TypeError")
        return Value(FLOAT, (t.op("xor", value.parts[0], -(name == "neg") << WORD - 1),))
    if name == "neg":
        return binary(t, "sub", integer(0), value)
    bits = bits_of(value)
    number = at_width(t, value, bits)
    return integer(t.op("xor", number, -1, bits=bits) if name == "invert" else number, bits)


def _literal(t: Context, number: int) -> Value:
    """Return a number as the narrowest integer that holds it, or stop if none does."""
    for bits in (WORD, 128, 256):
        if is_within(number, bits):
            t.inference.need_bits(bits)
            return integer(number, bits)
    return t.stop(OVERFLOW)


def _checked(t: Context, name: str, left: Value, right: Value) -> Value:
    first, second = literal_of(left), literal_of(right)
    if first is not None and second is not None:
        exact = {"add": first + second, "sub": first - second, "mul": first * second}[name]
        return _literal(t, exact)
    precision = t.inference.precision
    bits = max(bits_of(left, right), precision.bits if precision.everywhere else WORD)
    a, b = at_width(t, left, bits), at_width(t, right, bits)
    if name != "mul" or bits == WORD:
        return integer(t.op(f"checked_{name}", a, b, bits=bits), bits)
    # LLVM's own check of a wide product can need a C library.
    wide = [t.resize(factor, bits, 2 * bits) for factor in (a, b)]
    product = t.op("mul", *wide, bits=2 * bits)
    result = t.resize(product, 2 * bits, bits)
    t.stop_if(t.op("ne", t.resize(result, bits, 2 * bits), product, bits=2 * bits), OVERFLOW)
    return integer(result, bits)


def _bitwise(t: Context, name: str, left: Value, right: Value) -> Value:
    if left.type is BOOL and right.type is BOOL:
        return boolean(t.op(name, left.parts[0], right.parts[0], bits=1))
    bits = bits_of(left, right)
    result = t.op(name, at_width(t, left, bits), at_width(t, right, bits), bits=bits)
    masks = (literal_of(left), literal_of(right))
    if name == "and" and any(mask is not None and 0 <= mask < _FAR for mask in masks):
        result, bits = t.resize(result, bits, WORD), WORD
    or_bool = all(v.type is BOOL or getattr(v.type, "or_bool", False) for v in (left, right))
    return Value(Int(bits, or_bool), (result,))


def _shift(t: Context, name: str, left: Value, right: Value) -> Value:
    count, number = clamped(t, right), literal_of(left)
    if name == "lshift" and number is not None and isinstance(count, int) and 0 <= count < 256:
        return _literal(t, number << count)
    t.stop_if(t.op("lt", count, 0), "ValueError")
    bits = max(bits_of(left), t.inference.precision.bits if name == "lshift" else WORD)
    is_far = t.op("ge", count, bits)
    count = t.resize(t.op("select", is_far, bits - 1, count), WORD, bits, signed=False)
    before = at_width(t, left, bits)
    if name == "rshift":
        return integer(t.op("shr", before, count, bits=bits), bits)
    after = t.op("shl", before, count, bits=bits)
    t.stop_if(t.op("and", is_far, t.op("ne", before, 0, bits=bits), bits=1), OVERFLOW)
    if number == 1:
        t.stop_if(t.op("ge", count, bits - 1, bits=bits), OVERFLOW)
    else:
        t.stop_if(t.op("ne", t.op("shr", after, count, bits=bits), before, bits=bits), OVERFLOW)
    return integer(after, bits)


def _divide(t: Context, name: str, left: Value, right: Value) -> Value:
    bits, divisor = bits_of(left, right), literal_of(right)
    a, b = at_width(t, left, bits), at_width(t, right, bits)
    t.stop_if(t.op("eq", b, 0, bits=bits), "ZeroDivisionError")
    if isinstance(a, int) and divisor:
        return _literal(t, a % divisor if name == "mod" else a // divisor)
    if divisor and divisor > 0 and divisor.bit_count() == 1:
        shift = divisor.bit_length() - 1
        operation, operand = ("and", divisor - 1) if name == "mod" else ("shr", shift)
        result = t.op(operation, a, operand, bits=bits)
    else:
        negating, dividing = t.fork(t.op("eq", b, -1, bits=bits))
        arms = []
        for point in negating:
            t.resume(point)
            value = integer(0) if name == "mod" else _checked(t, "sub", integer(0), left)
            arms.append((t.here(), value))
        for point in dividing:
            t.resume(point)
            value = integer(_floored(t, name, a, b, bits), bits)
            arms.append((t.here(), value))
        value = merge_arms(t, arms)
        result, bits = value.parts[0], bits_of(value)
    if name == "mod":  # no larger than the divisor
        return integer(t.resize(result, bits, narrow := min(bits, bits_of(right))), narrow)
    return integer(result, bits)


def _floored(t: Context, name: str, a: Operand, b: Operand, bits: int) -> Operand:
    if bits != WORD or isinstance(a, int):
        return _floored_with_signs(t, name, a, b, bits)
    (slot,) = t.slots([WORD])
    with t.either(t.op("and", t.op("ge", a, 0), t.op("gt", b, 0), bits=1)) as otherwise:
        t.set(slot, t.op("unsigned_remainder" if name == "mod" else "unsigned_quotient", a, b))
        otherwise()
        t.set(slot, _floored_with_signs(t, name, a, b, bits))
    return t.get(slot)


def _floored_with_signs(t: Context, name: str, a: Operand, b: Operand, bits: int) -> Operand:
    quotient = t.op("quotient", a, b) if bits == WORD else _wide_quotient(t, a, b, bits)
    rest = t.op("sub", a, t.op("mul", quotient, b, bits=bits), bits=bits)
    is_positive = t.op("gt", b, 0, bits=bits)
    is_below, is_above = t.op("lt", rest, 0, bits=bits), t.op("gt", rest, 0, bits=bits)
    is_off = t.op("select", is_positive, is_below, is_above, bits=1)
    if name == "mod":
        return t.op("select", is_off, t.op("add", rest, b, bits=bits), rest, bits=bits)
    return t.op("sub", quotient, t.resize(is_off, 1, bits), bits=bits)


def _wide_quotient(t: Context, a: Operand, b: Operand, bits: int) -> Operand:
    low = [t.resize(number, bits, WORD) for number in (a, b)]
    pairs = zip(low, (a, b), strict=True)
    fit = [t.op("eq", t.resize(word, WORD, bits), number, bits=bits) for word, number in pairs]
    (slot,) = t.slots([bits])
    with t.either(t.op("and", *fit, bits=1)) as otherwise:
        t.set(slot, t.resize(t.op("quotient", *low), WORD, bits))
        otherwise()
        t.set(slot, t.op("wide_quotient", a, b, bits=bits))
    return t.get(slot)


def _power(t: Context, left: Value, right: Value) -> Value:
    base, exponent = literal_of(left), literal_of(right)
    if base is not None and exponent is not None and 0 <= exponent < 256:
        return _literal(t, base**exponent)
    if exponent is not None and exponent < 0:
        raise RefusalError("a negative power does not compile; divide instead")
    t.stop_if(t.op("lt", clamped(t, right), 0), "a power is negative")
    if exponent == 2:
        return _checked(t, "mul", left, left)
    bits = max(bits_of(left), t.inference.precision.bits)
    return t.use("power", integer(at_width(t, left, bits), bits), right)


def _as_float(t: Context, value: Value) -> tuple[Operand, Operand]:
    """Return the nearest float, and whether it may differ."""
    if value.type is FLOAT:
        return value.parts[0], 0
    word = clamped(t, value)
    if bits_of(value) > WORD:
        t.stop_if(t.op("ge", t.op("magnitude", word), _FAR), _INEXACT)
    return t.op("to_float", word), t.op("below", _EXACT_IN_A_FLOAT, t.op("magnitude", word))


def _on_floats(t: Context, name: str, left: Value, right: Value) -> Value:
    if name in ("pow", "mod", "floordiv"):
        raise RefusalError("**, // and % do not compile on floats; use integers, and math.isqrt")
    if name not in ("add", "sub", "mul", "truediv"):
        t.stop("TypeError")
    (a, a_rounded), (b, b_rounded) = _as_float(t, left), _as_float(t, right)
    if name == "truediv":
        t.stop_if(t.op("float_eq", b, 0), "ZeroDivisionError")
        t.stop_if(t.op("or", a_rounded, b_rounded, bits=1), _INEXACT)
    return Value(FLOAT, (t.op(f"float_{name.removeprefix('true')}", a, b),))
