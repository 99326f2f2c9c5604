"""Implement `ord`, `chr`, and the string methods that classify characters, for ASCII only."""

from typing import Any

from cgframe.compiler.front.registry import method, stands_for
from cgframe.compiler.library.intrinsics import (
    as_word,
    from_code,
    get_at,
    is_char,
    length,
    raw_key,
    view,
)

_LAST_CODE = 0x10FFFF


def as_str(text: Any) -> Any:
    if not isinstance(text, str):
        raise TypeError
    return text


@stands_for(ord)
def code_of(char: Any, /) -> Any:
    if length(as_str(char)) != 1:
        raise TypeError
    return get_at(raw_key(char), 0)


@stands_for(chr)
def char_of(code: int, /) -> Any:
    if not 0 <= as_word(code) <= _LAST_CODE:
        raise ValueError
    return from_code(code)


def ascii_code(char: str) -> Any:
    if (code := code_of(char)) > 127:
        raise NotImplementedError("this string method is compiled for ASCII letters only")
    return code


def is_space(char: str) -> bool:
    code = ascii_code(char)
    return bool(9 <= code <= 13 or 28 <= code <= 32)


def _is_upper(char: str) -> bool:
    return bool(65 <= ascii_code(char) <= 90)


def _is_lower(char: str) -> bool:
    return bool(97 <= ascii_code(char) <= 122)


def _is_digit(char: str) -> bool:
    return bool(48 <= ascii_code(char) <= 57)


def _is_alpha(char: str) -> bool:
    return _is_upper(char) or _is_lower(char)


def _changing_case(name: str, changes: Any) -> None:
    def changed(char: str) -> Any:
        return from_code(code_of(char) ^ 32) if changes(char) else char

    @method(name, str)
    def change(text: Any) -> Any:
        return changed(text) if is_char(text) else view(str, [changed(char) for char in text])


_changing_case("upper", _is_lower)
_changing_case("lower", _is_upper)
_changing_case("swapcase", _is_alpha)


def _testing(names: str, test: Any) -> None:
    method(names, str)(lambda text: length(text) > 0 and all(test(char) for char in text))


_testing("isdigit isdecimal isnumeric", _is_digit)
_testing("isalpha", _is_alpha)
_testing("isalnum", lambda char: _is_alpha(char) or _is_digit(char))
_testing("isspace", is_space)
method("isupper", str)(lambda text: any(map(_is_upper, text)) and not any(map(_is_lower, text)))
method("islower", str)(lambda text: any(map(_is_lower, text)) and not any(map(_is_upper, text)))
