"""Convert numbers and other simple values to text, and back."""

import enum
import operator
from typing import Any

from cgframe.compiler.front.attributes import from_table
from cgframe.compiler.front.context import Context, RefusalError, Value
from cgframe.compiler.front.registry import by_cases, method, recursive, stands_for
from cgframe.compiler.front.values import boolean
from cgframe.compiler.ir.types import EnumMember
from cgframe.compiler.library.characters import as_str, ascii_code
from cgframe.compiler.library.intrinsics import (
    from_code,
    intrinsic,
    map_tuple,
    raw_key,
    unsupported,
    view,
)
from cgframe.compiler.objects.records import has_own

_NOT_TEXT = (
    "only strings, integers, None, enums, tuples, lists and classes with their own __str__ or "
    "__repr__ compile as text; join its parts"
)


@intrinsic
def _has_own(t: Context, value: Value, name: Value) -> Value:
    return boolean(has_own(value.type.cls, name.origin))


@intrinsic
def _member_text(t: Context, member: Value, function: Value) -> Value:
    if not isinstance(member.type, EnumMember):
        raise RefusalError("a Flag does not compile; use a plain Enum, or integers")
    return from_table(t, member, function.origin.__name__, function.origin)


def _digits(number: int, base: int) -> Any:
    """Return a number's digits, with no sign. Counting down reaches the most negative one too."""
    chars, rest = [], -number if number > 0 else number + 0
    while True:
        digit = (base - rest % base) % base
        chars.append(from_code(digit + (48 if digit < 10 else 87)))
        if not (rest := (rest + digit) // base):
            chars.reverse()
            return view(str, chars)


def _signed(number: int, prefix: str, base: int) -> Any:
    return ("-" if number < 0 else "") + prefix + _digits(number, base)


@stands_for(str)
@by_cases
def to_str(value: Any = "", /) -> Any:
    if isinstance(value, enum.Enum):
        return _member_text(value, str)
    if isinstance(value, bool):
        return "True" if value else "False"
    if isinstance(value, int):
        return _signed(value, "", 10)
    if _has_own(value, "__str__"):
        return as_str(value.__str__())
    return value if isinstance(value, str) else to_repr(value)


@stands_for(repr)
@by_cases
def to_repr(value: Any, /) -> Any:
    if isinstance(value, enum.Enum):
        return _member_text(value, repr)
    if isinstance(value, int):
        return to_str(value)
    if _has_own(value, "__repr__"):
        return as_str(value.__repr__())
    if isinstance(value, str):
        if any(char in "'\\" or not " " <= char <= "~" for char in value):
            raise NotImplementedError("repr is compiled for strings that need no escape only")
        return "'" + value + "'"
    if value is None:
        return "None"
    if not (type(value) is tuple or isinstance(value, list)):
        unsupported(_NOT_TEXT)
    return _listed(value)


@recursive
def _listed(items: Any) -> Any:
    inner = ", ".join(map_tuple(to_repr, items))
    if isinstance(items, list):
        return "[" + inner + "]"
    return "(" + inner + (",)" if len(items) == 1 else ")")


stands_for(bin)(lambda number: _signed(operator.index(number), "0b", 2))
stands_for(hex)(lambda number: _signed(operator.index(number), "0x", 16))


@stands_for(format)
@by_cases
def formatted(value: Any, spec: str = "", /) -> Any:
    if not isinstance(value, enum.Enum) and _has_own(value, "__format__"):
        return as_str(value.__format__(spec))
    if not len(spec):
        return _member_text(value, format) if isinstance(value, enum.Enum) else to_str(value)
    if value is None:
        raise TypeError
    if isinstance(value, enum.Enum) or not isinstance(value, int):
        unsupported("a format compiles on integers only; use ljust or rjust")
    width = spec[:-1] if spec[-1] in "bdx" else spec
    if width and not width.isdigit():
        raise NotImplementedError("only formats such as 3, 02d and 08b are compiled")
    text = _signed(value, "", 2 if spec[-1] == "b" else 16 if spec[-1] == "x" else 10)
    size = parsed(width, 10) if width else 0
    return text.zfill(size) if width.startswith("0") else text.rjust(size)


@method("__mod__", str)
def filled_in(text: Any, given: Any) -> Any:
    if isinstance(given, dict):
        unsupported("% does not compile with a dict; use an f-string")
    values = raw_key(given) if isinstance(given, tuple) else (given,)
    result, used, is_code = "", 0, False
    for char in text:
        if is_code and char != "%":
            if used == len(values):
                raise TypeError
            if char != "s" and not (char == "d" and isinstance(values[used], int)):
                raise NotImplementedError("% is compiled with %s, and %d of an integer, only")
            result += to_str(values[used] if char == "s" else int(values[used]))
            used += 1
        elif is_code or char != "%":
            result += char
        is_code = char == "%" and not is_code
    if is_code or used < len(values):
        raise NotImplementedError("% is given too much, or its text ends too soon")
    return result


@method("format", str)
def with_fields(text: Any, *values: Any) -> Any:
    first, *rest = text.split("{}")
    if len(rest) > len(values) or any("{" in part or "}" in part for part in (first, *rest)):
        raise NotImplementedError("format is compiled with a plain {} for each value only")
    return first + "".join([formatted(values[at]) + part for at, part in enumerate(rest)])


def parsed(text: Any, base: int) -> int:
    if not 2 <= base <= 36:
        raise NotImplementedError("int is compiled for bases 2 to 36 only")
    digits = text.strip(" \t\n\v\f\r")
    sign = -1 if digits.startswith("-") else 1
    digits = digits[1:] if digits.startswith(("+", "-")) else digits
    if not digits:
        raise ValueError
    total = 0
    for char in digits:
        code = ascii_code(char)
        digit = code - 48 if char.isdigit() else (code | 32) - 87 if char.isalpha() else base
        if digit >= base:
            if char == "_" or (base != 10 and char.isalpha()):
                raise NotImplementedError("int is compiled for plain digits only")
            raise ValueError
        total = total * base + sign * digit
    return total
