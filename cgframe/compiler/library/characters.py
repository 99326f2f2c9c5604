"""Implement `ord`, `chr`, and the string methods that classify characters, for ASCII only."""

from typing import Any

from cgframe.compiler.front.registry import method, stands_for
from cgframe.compiler.library.intrinsics import (
    as_word,
    bare,
    from_code,
    is_char,
    length,
    peek,
    view,
)

_LAST_CODE = 0x10FFFF


def as_str(text: Any) -> Any:
    if not isinstance(text, str):
        raise TypeError
    return text


@stands_for(ord)
def code_of(letter: Any, /) -> Any:
    if length(as_str(letter)) != 1:
        raise TypeError
    return peek(bare(letter), 0)


@stands_for(chr)
def letter_of(code: int, /) -> Any:
    if not 0 <= as_word(code) <= _LAST_CODE:
        raise ValueError
    return from_code(code)


def ascii_code(letter: str) -> Any:
    if (code := code_of(letter)) > 127:
        raise NotImplementedError("this string method is compiled for ASCII letters only")
    return code


def is_space(letter: str) -> bool:
    code = ascii_code(letter)
    return bool(9 <= code <= 13 or 28 <= code <= 32)


def _is_upper(letter: str) -> bool:
    return bool(65 <= ascii_code(letter) <= 90)


def _is_lower(letter: str) -> bool:
    return bool(97 <= ascii_code(letter) <= 122)


def _is_digit(letter: str) -> bool:
    return bool(48 <= ascii_code(letter) <= 57)


def _is_letter(letter: str) -> bool:
    return _is_upper(letter) or _is_lower(letter)


def _changing_case(name: str, changes: Any) -> None:
    def changed(letter: str) -> Any:
        return from_code(code_of(letter) ^ 32) if changes(letter) else letter

    @method(name, str)
    def change(text: Any) -> Any:
        return changed(text) if is_char(text) else view(str, [changed(letter) for letter in text])


_changing_case("upper", _is_lower)
_changing_case("lower", _is_upper)
_changing_case("swapcase", _is_letter)


def _testing(names: str, test: Any) -> None:
    method(names, str)(lambda text: length(text) > 0 and all(test(letter) for letter in text))


_testing("isdigit isdecimal isnumeric", _is_digit)
_testing("isalpha", _is_letter)
_testing("isalnum", lambda letter: _is_letter(letter) or _is_digit(letter))
_testing("isspace", is_space)
method("isupper", str)(lambda text: any(map(_is_upper, text)) and not any(map(_is_lower, text)))
method("islower", str)(lambda text: any(map(_is_lower, text)) and not any(map(_is_upper, text)))
