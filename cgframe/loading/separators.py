"""Strip what people add when they type a file: comments, separators and the numbers of moves."""

import re

from cgframe.errors import InputError

_SEPARATORS = r',;|()\[\]{}<>"'
GAP = re.compile(rf"[\s{_SEPARATORS}]")
WORD = re.compile(rf"[^\s{_SEPARATORS}]+")
QUOTED = r'"(?:[^"\\\n]++|\\.)*+"?'

_SEPARATOR = re.compile(f"[{_SEPARATORS}]")
_COMMENT = re.compile(f"({QUOTED})|#.*")
_ONE_BYTE_GAP = re.compile(f"({QUOTED})|\udca0")
_THOUSANDS = re.compile(r"\b\d{1,3},\d{3}\b")
_PADDED_THOUSANDS = re.compile(r"\b\d{1,3},0\d\d\b")
_OTHER_GAP = re.compile(r"\d(?:\s++|;\s*+|,\s++)\d")
_MOVE_NUMBER = re.compile(r"(?<![\w.])(\d{1,4})(?:\.++(?!\d)|:)")
_BRACKETED_MOVE_NUMBER = re.compile(r"(?<![\w.])(\d{1,4})(?:\.++(?!\d)|[:)])")


def without_comments(text: str) -> str:
    """Remove each comment, which runs from a `#` that is not in quotes to the end of its line."""
    return _COMMENT.sub(lambda found: found[1] or "", text) if "#" in text else text


def with_plain_gaps(text: str) -> str:
    """Turn a non-breaking space that was saved as one byte into a space, except in quotes."""
    return _ONE_BYTE_GAP.sub(lambda found: found[1] or " ", text) if "\udca0" in text else text


def spaced(text: str) -> str:
    """Replace each separator with a space."""
    return _SEPARATOR.sub(" ", text)


def require_clear_commas(line: str) -> None:
    """Refuse the likes of `1,500`, unless all the line's numbers are separated in that way."""
    if found := (_THOUSANDS if _OTHER_GAP.search(line) else _PADDED_THOUSANDS).search(line):
        raise InputError(
            f"{found[0]!r} could be one number or two: drop the comma, or put a space after it"
        )


def without_move_numbers(line: str) -> tuple[str, int]:
    """Remove the likes of `1.` and `2)`. Also return the first such number, or else 1."""
    number = _MOVE_NUMBER if "(" in line else _BRACKETED_MOVE_NUMBER
    first = number.search(line)
    return (number.sub(" ", line), int(first[1])) if first else (line, 1)
