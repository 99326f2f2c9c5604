"""Implement the methods of strings. Where white space matters, only ASCII is matched."""

from collections import Counter
from typing import Any

from cgframe.compiler.front.registry import by_cases, machine, method, shared, stands_for
from cgframe.compiler.library.characters import as_str, char_of, code_of, is_space
from cgframe.compiler.library.intrinsics import (
    as_word,
    concat,
    factory_of,
    from_code,
    get_at,
    is_char,
    length,
    new,
    subview,
    unsupported,
    view,
)
from cgframe.compiler.library.sequences import FAR, FIRST_CAPACITY, append, append_all


@machine
def _is_at(text: Any, part: Any, start: int) -> bool:
    for at in range(length(part)):  # noqa: SIM110
        if get_at(text, start + at) != get_at(part, at):
            return False
    return True


@machine
def _span(text: Any, start: Any, stop: Any) -> tuple[int, int]:
    """Return the bounds of a search. Unlike a slice's, the start may lie beyond the end."""
    first, last = 0 if start is None else as_word(start), FAR if stop is None else as_word(stop)
    count = length(text)
    first = max(first + count, 0) if first < 0 else first
    return first, max(last + count, 0) if last < 0 else min(last, count)


@machine
@shared
def _search(text: Any, part: Any, first: int, last: int, step: int) -> int:
    """Try the places from the first to the last, or from the last to the first."""
    at = first if step > 0 else last
    while first <= at <= last:
        if _is_at(text, part, at):
            return at
        at += step
    return -1


@machine
def _found(text: Any, part: Any, start: Any, stop: Any, step: int) -> int:
    first, last = _span(text, start, stop)
    return _search(text, part, first, last - length(as_str(part)), step)


def _finding(name: str, step: int) -> None:
    @method(name.format("find"), str)
    def find(text: Any, part: Any, start: Any = None, stop: Any = None, /) -> int:
        return _found(text, part, start, stop, step)

    @method(name.format("index"), str)
    def index(text: Any, part: Any, start: Any = None, stop: Any = None, /) -> int:
        if (at := _found(text, part, start, stop, step)) < 0:
            raise ValueError
        return at


_finding("{}", 1)
_finding("r{}", -1)


@method("__contains__", str)
def holds(text: Any, part: Any) -> bool:
    if is_char(part):
        return any(char == part for char in text)
    return _found(text, part, None, None, 1) >= 0


@method("count", str)
@machine
def count_of(text: Any, part: Any, start: Any = None, stop: Any = None, /) -> int:
    at, last = _span(text, start, stop)
    total, size = 0, length(as_str(part))
    while at <= last - size:
        is_here = _is_at(text, part, at)
        total += is_here
        at += size if is_here and size > 1 else 1
    return total


@machine
@by_cases
def _has_end(text: Any, part: Any, start: Any, stop: Any, is_front: bool) -> bool:
    if isinstance(part, tuple):
        return any(_has_end(text, as_str(each), start, stop, is_front) for each in part)
    first, last = _span(text, start, stop)
    last -= length(as_str(part))
    return first <= last and _is_at(text, part, first if is_front else last)


@method("startswith", str)
def starts_with(text: Any, part: Any, start: Any = None, stop: Any = None, /) -> bool:
    return _has_end(text, part, start, stop, True)


@method("endswith", str)
def ends_with(text: Any, part: Any, start: Any = None, stop: Any = None, /) -> bool:
    return _has_end(text, part, start, stop, False)


@method("removeprefix", str)
def without_prefix(text: Any, part: Any, /) -> Any:
    return text[length(part) :] if starts_with(text, as_str(part)) else text


@method("removesuffix", str)
def without_suffix(text: Any, part: Any, /) -> Any:
    return text[: length(text) - length(part)] if ends_with(text, as_str(part)) else text


@by_cases
def _write(chars: Any, text: Any) -> None:
    if is_char(as_str(text)):
        append(chars, text)
    else:
        append_all(chars, view(tuple, text))


@method("join", str)
def join(glue: Any, texts: Any, /) -> Any:
    chars, is_first = new(list, FIRST_CAPACITY), True
    for text in texts if isinstance(texts, (list, tuple)) else tuple(texts):
        if length(glue) and not is_first:
            _write(chars, glue)
        _write(chars, text)
        is_first = False
    return view(str, chars)


@method("replace", str)
@machine
def replaced(text: Any, old: Any, fresh: Any, count: int = -1, /) -> Any:
    chars, at, left = new(list, length(text)), 0, as_word(count)
    size = length(as_str(old))
    as_str(fresh)
    while at <= length(text):
        if left and at + size <= length(text) and _is_at(text, old, at):
            _write(chars, fresh)
            at, left = at + size, left - (left > 0)
            if size:
                continue
        if at < length(text):
            append(chars, get_at(text, at))
        at += 1
    return view(str, chars)


@machine
def _stripped(text: Any, chars: Any, from_front: bool, from_back: bool) -> Any:
    def is_dropped(at: int) -> bool:
        char = get_at(text, at)
        return is_space(char) if chars is None else holds(chars, char)

    if chars is not None:
        as_str(chars)
    start, stop = 0, length(text)
    while from_front and start < stop and is_dropped(start):
        start += 1
    while from_back and start < stop and is_dropped(stop - 1):
        stop -= 1
    return subview(str, text, start, stop - start)


method("strip", str)(lambda text, chars=None: _stripped(text, chars, True, True))
method("lstrip", str)(lambda text, chars=None: _stripped(text, chars, True, False))
method("rstrip", str)(lambda text, chars=None: _stripped(text, chars, False, True))


@method("split", str)
@machine
def split(text: Any, sep: Any = None, maxsplit: int = -1) -> Any:
    pieces, rest, most = new(list, FIRST_CAPACITY), view(str, text), as_word(maxsplit)
    if sep is None:
        while rest := _stripped(rest, None, True, False):
            stop = length(rest) if length(pieces) == most else 0
            while stop < length(rest) and not is_space(get_at(rest, stop)):
                stop += 1
            append(pieces, rest[:stop])
            rest = rest[stop:]
        return pieces
    if not as_str(sep):
        raise ValueError
    while length(pieces) != most and (at := _found(rest, sep, None, None, 1)) >= 0:
        append(pieces, rest[:at])
        rest = rest[at + length(sep) :]
    append(pieces, rest)
    return pieces


def _parted(text: Any, part: Any, step: int) -> Any:
    if not as_str(part):
        raise ValueError
    if (at := _found(text, part, None, None, step)) < 0:
        return (text, "", "") if step > 0 else ("", "", text)
    return text[:at], part, text[at + length(part) :]


method("partition", str)(lambda text, part: _parted(text, part, 1))
method("rpartition", str)(lambda text, part: _parted(text, part, -1))


def _padding(text: Any, width: int, fill: Any) -> Any:
    return from_code(code_of(fill)) * (as_word(width) - length(text) if width > 0 else 0)


method("ljust", str)(lambda text, width, fill=" ": concat(str, text, _padding(text, width, fill)))
method("rjust", str)(lambda text, width, fill=" ": concat(str, _padding(text, width, fill), text))


@method("zfill", str)
def zero_filled(text: Any, width: int, /) -> Any:
    signed = int(starts_with(text, ("+", "-")))
    return concat(str, text[:signed], _padding(text, width, "0"), text[signed:])


@method("translate", str)
def translated(text: Any, table: Any, /) -> Any:
    if not isinstance(table, dict):
        unsupported("translate compiles only with a dict; make one with str.maketrans")

    def image(char: str) -> Any:
        has_all = isinstance(table, Counter) or factory_of(table) is not None
        found = table[code_of(char)] if has_all else table.get(code_of(char), char)
        return "" if found is None else char_of(found) if isinstance(found, int) else found

    return join("", [image(char) for char in text])


@stands_for(str.maketrans)
def translation_table(old: str, fresh: str, /) -> Any:
    return {code_of(one): code_of(other) for one, other in zip(old, fresh, strict=True)}
