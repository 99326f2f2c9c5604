"""Implement the functions of numbers, and the `operator` module."""

import math
import operator
from typing import Any

from cgframe.compiler.front import numbers, operators
from cgframe.compiler.front.attributes import call_method, unwrap_enum
from cgframe.compiler.front.constants import const_eval, constant, object_in
from cgframe.compiler.front.context import Context, RefusalError, Value
from cgframe.compiler.front.registry import Intrinsic, by_cases, helper, method, stands_for
from cgframe.compiler.front.values import integer
from cgframe.compiler.ir.types import FLOAT, NONE, WORD, StructPointer
from cgframe.compiler.library.formatting import parsed
from cgframe.compiler.library.intrinsics import (
    MISSING,
    index_of,
    intrinsic,
    map_tuple,
    may_override,
    unsupported,
)
from cgframe.compiler.objects.marshalling import float_bits

_ZERO = integer(0)

as_index = stands_for(operator.index)(method("__index__", int)(Intrinsic(index_of)))
stands_for(bool, operator.truth)(lambda value=False, /: True if value else False)  # noqa: SIM210
stands_for(operator.not_)(Intrinsic(operators.negation))
stands_for(operator.contains)(Intrinsic(operators.contains))
stands_for(operator.getitem)(Intrinsic(operators.subscript))
stands_for(operator.is_)(Intrinsic(operators.identical))


def _operators(names: str, apply: Any) -> None:
    for name in names.split():

        def write(t: Context, *operands: Value, name: str = name) -> Value:
            return apply(t, name, *operands)  # type: ignore[no-any-return]

        stands_for(getattr(operator, f"__{name}__"))(Intrinsic(write))


_operators("add sub mul truediv floordiv mod pow lshift rshift and or xor", operators.binary)
_operators("eq ne lt le gt ge", operators.compare)
_operators("neg pos invert", operators.unary)


@stands_for(operator.itemgetter)
def item_getter(*keys: Any) -> Any:
    return lambda items: items[keys[0]] if len(keys) == 1 else map_tuple(lambda k: items[k], keys)


@stands_for(operator.attrgetter)
def attribute_getter(name: str) -> Any:
    return lambda owner: getattr(owner, name)


def _magnitude(t: Context, number: Value) -> tuple[Any, int]:
    """Return the absolute value unsigned, which holds that of the most negative number too."""
    bits = numbers.bits_of(number)
    return t.op("magnitude", numbers.at_width(t, number, bits), bits=bits), bits


@method("bit_count", int)
@intrinsic
def bit_count(t: Context, number: Value) -> Value:
    size, bits = _magnitude(t, unwrap_enum(t, number))
    return integer(t.resize(t.op("count_ones", size, bits=bits), bits, WORD))


@method("bit_length", int)
@intrinsic
def bit_length(t: Context, number: Value) -> Value:
    size, bits = _magnitude(t, unwrap_enum(t, number))
    return integer(t.op("sub", bits, t.resize(t.op("leading_zeros", size, bits=bits), bits, WORD)))


@stands_for(abs, operator.abs)
@by_cases
def absolute(number: Any, /) -> Any:
    if isinstance(number, (int, float)):
        return -number if number < 0 else number + 0
    return _special(number, "__abs__")


@intrinsic
def _special(t: Context, value: Value, name: Value) -> Value:
    return call_method(t, value, object_in(name))


@intrinsic
def _whole_part(t: Context, number: Value) -> Value:
    if isinstance(number.type, StructPointer):
        return integer(number.parts[0])
    if issubclass(number.type.cls, int):
        return index_of(t, number)
    if issubclass(number.type.cls, str):
        return t.use(parsed, number, integer(10))
    if number.type is not FLOAT:
        has_int = hasattr(number.type.cls, "__int__")
        return call_method(t, number, "__int__" if has_int else "__index__")
    size = t.op("and", number.parts[0], (1 << WORD - 1) - 1)
    t.stop_if(t.op("float_ge", size, float_bits(2.0**62)), "a float is too large for an integer")
    return integer(t.op("from_float", number.parts[0]))


@stands_for(int)
@by_cases
def to_int(value: Any = 0, /, base: Any = MISSING) -> Any:
    if base is MISSING:
        return _whole_part(value)
    if not isinstance(value, str):
        raise TypeError
    return parsed(value, base)


@stands_for(float)
@intrinsic
def to_float(t: Context, value: Value = _ZERO) -> Value:
    if numbers.is_real(value):
        return numbers.binary(t, "mul", value, constant(t, 1.0, written=True))
    if value.type is NONE:
        t.stop("TypeError")
    if not isinstance(text := object_in(value), str):
        raise RefusalError("float compiles on numbers and on written strings only")
    return constant(t, const_eval(t, (float, text), lambda: float(text)), written=True)


@intrinsic
def _root(t: Context, number: Value) -> Value:
    return Value(FLOAT, (t.op("float_sqrt", number.parts[0], 0),))


@stands_for(math.sqrt)
def square_root(number: Any, /) -> Any:
    if number < 0:
        raise ValueError
    return _root(float(number))


@stands_for(math.trunc)
@by_cases
def truncated(number: Any, /) -> Any:
    if number is None:
        raise TypeError
    if not isinstance(number, (int, float)):
        unsupported("floor, ceil and trunc compile on numbers only")
    return int(number)


@stands_for(math.floor)
def floor(number: Any, /) -> Any:
    return truncated(number) - (number < truncated(number))


@stands_for(math.ceil)
def ceiling(number: Any, /) -> Any:
    return truncated(number) + (number > truncated(number))


@stands_for(divmod)
def divide(number: Any, divisor: Any, /) -> Any:
    if not (isinstance(number, (int, float)) and isinstance(divisor, (int, float))):
        if may_override((number, divisor), ("__divmod__", "__rdivmod__")):
            unsupported("divmod compiles on numbers only; use // and %")
        raise TypeError
    return number // divisor, number % divisor


@helper
def power(base: int, exponent: int) -> int:
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        if exponent := exponent >> 1:
            base *= base
    return result


def _product_modulo(first: int, second: int, modulus: int) -> int:
    """Multiply two numbers below the modulus, by doubling if the product might be too wide."""
    if not (first | second) >> 31:
        return first * second % modulus
    total = 0
    while second:
        if second & 1:
            total = total - (modulus - first) if total >= modulus - first else total + first
        first = first - (modulus - first) if first >= modulus - first else first + first
        second >>= 1
    return total


@stands_for(pow)
def raised(base: Any, exp: Any, mod: Any = None) -> Any:
    if may_override((base, exp, mod), ("__pow__", "__rpow__")):
        unsupported("pow does not compile on a class with its own __pow__; use **")
    if mod is None:
        return base**exp
    if as_index(mod) == 0:
        raise ValueError
    if as_index(exp) < 0:
        raise NotImplementedError("a power is negative")
    size = abs(mod)
    result, factor = 1 % size, as_index(base) % size
    while exp:
        if exp & 1:
            result = _product_modulo(result, factor, size)
        factor, exp = _product_modulo(factor, factor, size), exp >> 1
    return result % mod


@stands_for(math.isqrt)
def whole_root(number: int, /) -> int:
    if as_index(number) < 0:
        raise ValueError
    if not number:
        return 0
    root = 1 << (number.bit_length() + 1) // 2
    while (smaller := (root + number // root) // 2) < root:
        root = smaller
    return root


@stands_for(math.gcd)
def common_divisor(*numbers: int) -> int:
    result = 0
    for number in numbers:
        other = as_index(number)
        while other:
            result, other = other, result % other
    return abs(result)


@stands_for(math.lcm)
def common_multiple(*numbers: int) -> int:
    result = 1
    for number in numbers:
        result = abs(result // common_divisor(result, number) * number) if as_index(number) else 0
    return result


@stands_for(math.comb)
def choices(count: int, chosen: int, /) -> int:
    if as_index(count) < 0 or as_index(chosen) < 0:
        raise ValueError
    result = int(chosen <= count)
    for taken in range(min(chosen, count - chosen)):
        result = result * (count - taken) // (taken + 1)
    return result


@stands_for(math.factorial)
def factorial(number: int, /) -> int:
    if as_index(number) < 0:
        raise ValueError
    return math.prod(range(2, number + 1))
