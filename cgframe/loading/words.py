"""A cursor over the words of a file, whose errors name the line."""

import re
from collections.abc import Iterable, Iterator
from typing import Protocol

from cgframe.errors import InputError, brief

MOST_DIGITS = 1000

_SMALL_NUMBERS = {str(number): number for number in range(100)}  # most of any contest's file


class _Origin(Protocol):
    """The part of a `Source` that words need for their errors."""

    line: int

    def error(self, cause: str, line: int | None = None) -> InputError: ...


class Words:
    """A cursor over words. It is true while any are left.

    Attributes:
        line: The line of the last word read.
        count: How many words have been read.
        text: For the words of one line, that line with its separators.
    """

    text = ""

    def __init__(self, source: _Origin, lines: Iterable[tuple[int, str]], unit: str) -> None:
        self._source, self._lines, self._unit = source, iter(lines), unit
        self._waiting: list[str] = []  # the rest of a line, backwards
        self._waiting_line = self._line_length = 0
        self.line = source.line
        self.count = 0

    def __bool__(self) -> bool:
        return bool(self._waiting or self._next_line())

    def _next_line(self) -> int:
        self._line_length = 0
        for number, text in self._lines:
            if words := text.split():
                words.reverse()
                self._waiting, self._waiting_line, self._line_length = words, number, len(words)
                break
        return self._line_length

    def word(self, what: str) -> str:
        """Return the next word. `what` names it in the error if there is none."""
        if not (self._waiting or self._next_line()):
            raise self.error(f"the {self._unit} ends where {what} should be")
        self.line = self._waiting_line
        self.count += 1
        return self._waiting.pop()

    def integer(self, what: str, low: int | None = None, high: int | None = None) -> int:
        """Return the next word as an integer from `low` to `high` inclusive."""
        word = self.word(what)
        if (value := _SMALL_NUMBERS.get(word)) is None:
            value = self._as_integer(word, what)
        if low is not None and value < low:
            raise self.error(f"{what} must be at least {low}, not {brief(value)}")
        if high is not None and value > high:
            raise self.error(f"{what} must be at most {high:,}, not {brief(value)}")
        return value

    def _as_integer(self, word: str, what: str) -> int:
        word = word.replace("\N{MINUS SIGN}", "-")
        if not (word.isdecimal() or re.fullmatch(r"[+-]\d+", word)):
            raise self.error(f"{what} must be a whole number, not {brief(word)}")
        if len(word) > MOST_DIGITS:
            raise self.error(f"{what} is over the limit of {MOST_DIGITS} digits")
        return int(word)

    def __iter__(self) -> Iterator[str]:
        while self:
            yield self.word("more")

    def filled_line(self, count: int) -> bool:
        """Return whether the last `count` words read were the whole of one line."""
        return not self._waiting and self._line_length == count

    def expect_end(self, after: str) -> None:
        """Raise an error if any word is left."""
        if self:
            raise self.error(f"unexpected {brief(self.word('more'))} after {after}")

    def error(self, cause: str) -> InputError:
        """Return an error to raise, which names the file and the line of the last word read."""
        return self._source.error(cause, self.line)
