"""The text of an input file, read as words that know their line."""

import copy
import os
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import BinaryIO, Self

from cgframe.errors import InputError, InputWarning, LimitError, brief
from cgframe.loading import separators
from cgframe.loading.decoding import decode, find_stray_byte, without_stray_bytes
from cgframe.runtime.limits import Limits, Meter

MOST_BYTES = 32 << 20
MOST_CASES = 1_000_000
MOST_DIGITS = 1000

_PIECE = 1 << 16  # characters to work on at once, between looks at the limits
_LONGEST_MOVES = 1 << 20  # characters in a line
_COPIES = 2  # that decoding and tidying make of a file
_SMALL_NUMBERS = {str(number): number for number in range(100)}  # most of any contest's file
_LINE, _LINE_END, _SPACE = re.compile(r".+\n?|\n"), re.compile(r"\n"), re.compile(r"\s")
_MADE_PLAIN = {
    "\r\n": "\n",
    "\r": "\n",
    "\ufeff": "",
    "\u200b": "",
}


class _Reading:
    """What a source shares with its typed form."""

    def __init__(self) -> None:
        self.line = 1
        self.has_warned = False
        self.meter: Meter | None = None


class Source:
    """The text of an input file, with line ends and invisible characters made plain.

    Attributes:
        name: The file's name, for messages.
    """

    def __init__(self, text: str, name: str = "input") -> None:
        for odd, plain in _MADE_PLAIN.items():
            text = text.replace(odd, plain)
        text = separators.with_plain_gaps(text).rstrip().rstrip("\x1a")
        self.name, self.text = name, text
        self._reading, self._is_typed = _Reading(), False
        if not text or text.isspace():
            raise self.error("the file is empty")
        if "\0" in text:
            line = text.count("\n", 0, text.index("\0")) + 1
            raise self.error("this is not text: it holds a zero byte", line)

    @classmethod
    def from_path(cls, path: str | os.PathLike[str], *, limits: Limits | None = None) -> Self:
        """Read a file. With `limits`, reading it and its cases may raise a `LimitError`."""
        try:
            with open(path, "rb") as stream:
                return cls.from_stream(stream, os.fspath(path), limits=limits)
        except OSError as error:
            raise InputError(f"{os.fspath(path)}: cannot read it: {error.strerror}") from None

    @classmethod
    def from_stream(cls, stream: BinaryIO, name: str, *, limits: Limits | None = None) -> Self:
        meter = None if limits is None else Meter(limits)
        source = cls(decode(_all_bytes(stream, name, meter), name), name)
        if meter:
            source._reading.meter, meter.note = meter, f"reading {name}"
        return source

    @property
    def text(self) -> str:
        """The text, with `\\n` for line ends. A byte that is not UTF-8 raises an `InputError`."""
        # Not sooner, since only the reader knows whether the file has comments.
        if self._stray_byte:
            raise self.error(*self._stray_byte)
        return self._text

    @text.setter
    def text(self, text: str) -> None:
        self._text, self._stray_byte = text, find_stray_byte(text)

    @property
    def line(self) -> int:
        """Where reading has got to."""
        return self._reading.line

    @line.setter
    def line(self, number: int) -> None:
        self._reading.line = number

    def as_typed(self, *, remarks: str = "") -> Self:
        """The same file, for a format in which punctuation has no meaning of its own.

        Its text has no `#` comments. Commas, semicolons, bars, brackets and double quotes separate
        its words, as spaces do. `remarks` holds any characters after which the reader itself skips
        the rest of a line; as in a comment, the bytes there need not be UTF-8.
        """
        source, text = copy.copy(self), self._text
        if "#" in text:
            text = "".join(map(separators.without_comments, self._pieces(text, _LINE_END)))
            if not text or text.isspace():
                raise self.error("the file holds only comments")
        if remarks and self._stray_byte:
            text = re.sub(f"[{re.escape(remarks)}].*", lambda at: without_stray_bytes(at[0]), text)
        source.text, source._is_typed = text, True
        return source

    def words(self) -> "Words":
        """All the words from the top, however they are spread over lines."""
        self._require_words()
        parts = (part for line in self.numbered_lines() for part in self._parts(*line))
        return Words(self, parts, "file")

    def lines(self) -> Iterator["Words"]:
        """The words of each line that has any."""
        self.require_few_lines()
        self._require_words()
        return filter(None, (self.words_in(text) for _, text in self.numbered_lines()))

    def split(self) -> Iterator[str]:
        """All the words, much faster than `words` gives them, but without their lines."""
        pieces = self._short_pieces(self.text)
        return chain.from_iterable(map(str.split, pieces))

    def words_in(self, text: str) -> "Words":
        """The words of some text from the line last read."""
        words = Words(self, self._parts(self.line, text), "line")
        words.text = text
        return words

    def moves_in(self, text: str, *, may_continue: bool = False) -> list[str]:
        """The words of some text from the line last read, without numbers such as `1.` or `2)`.

        Those must start at 1, unless the text `may_continue` the moves of an earlier line.
        """
        if len(text) > _LONGEST_MOVES:
            raise self.error(f"the line is over the limit of {_LONGEST_MOVES:,} characters")
        text, first = separators.without_move_numbers(text)
        if first != 1 and not may_continue:
            raise self.error(f"the moves are numbered from {first}: put a game on one line, from 1")
        return (separators.spaced(text) if self._is_typed else text).split()

    def require_few_lines(self) -> None:
        if self.text.count("\n") >= MOST_CASES and any(
            islice(self.numbered_lines(), MOST_CASES, None)
        ):
            raise self.error(f"the file is over the limit of {MOST_CASES:,} lines")

    def numbered_lines(self) -> Iterator[tuple[int, str]]:
        """The number and text of each line that is not blank."""
        reading, number = self._reading, 0
        for piece in self._pieces(self.text, _LINE_END):
            for text in _LINE.findall(piece):
                number += 1
                if not text.isspace():
                    reading.line = number
                    self.check_limits()
                    yield number, text

    def check_limits(self) -> None:
        """Raise a `LimitError` if the time or memory has run out. Each line and case does so."""
        if meter := self._reading.meter:
            try:
                meter.tick(0)
            except LimitError as error:
                raise type(error)(f"reading {self.name}: {error}") from None

    def error(self, cause: str, line: int | None = None) -> InputError:
        """An error to raise, which names the file and the line: by default the one last read."""
        return InputError(self._placed(cause, line))

    def warn(self, doubt: str, line: int | None = None) -> None:
        """Give an `InputWarning` that names the file and the line, unless the file has had one.

        It is for what cannot change an answer. If a line has two readings, raise `error` instead.
        """
        if not self._reading.has_warned:
            self._reading.has_warned = True
            warnings.warn(self._placed(doubt, line), InputWarning, stacklevel=2)

    def _placed(self, message: str, line: int | None) -> str:
        return f"{self.name}, line {line or self.line}: {message}"

    def _require_words(self) -> None:
        if self._is_typed and not separators.WORD.search(self.text):
            raise self.error("the file holds only punctuation")

    def _parts(self, number: int, text: str) -> Iterable[tuple[int, str]]:
        """A line with only spaces between its words; in parts, if it is long."""
        if self._is_typed and "," in text:
            try:
                separators.require_clear_commas(text)
            except InputError as error:
                raise self.error(str(error), number) from None
        if len(text) > _PIECE:
            return ((number, piece) for piece in self._short_pieces(text))
        return [(number, separators.spaced(text) if self._is_typed else text)]

    def _short_pieces(self, text: str) -> Iterator[str]:
        if self._is_typed:
            return map(separators.spaced, self._pieces(text, separators.GAP))
        return self._pieces(text, _SPACE)

    def _pieces(self, text: str, boundary: re.Pattern[str]) -> Iterator[str]:
        start = 0
        while start < len(text):
            self.check_limits()
            end = found.end() if (found := boundary.search(text, start + _PIECE)) else len(text)
            yield text[start:end]
            start = end


def _all_bytes(stream: BinaryIO, name: str, meter: Meter | None) -> bytearray:
    data = bytearray()
    while piece := stream.read(1 << 20):
        if meter and data:
            meter.reserve(_COPIES * len(data), f"reading {name}")
        data += piece
        if len(data) > MOST_BYTES:
            raise InputError(f"{name}: the file is over the limit of {MOST_BYTES >> 20} MB")
        if stream.isatty():  # another read would wait for a second end of input
            break
    return data


class Words:
    """A cursor over words. It is true while any are left.

    Attributes:
        line: The line of the last word read.
        count: How many words have been read.
        text: For the words of one line, that line with its separators.
    """

    text = ""

    def __init__(self, source: Source, lines: Iterable[tuple[int, str]], unit: str) -> None:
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
        """The next word. `what` names it in the error if there is none."""
        if not (self._waiting or self._next_line()):
            raise self.error(f"the {self._unit} ends where {what} should be")
        self.line = self._waiting_line
        self.count += 1
        return self._waiting.pop()

    def integer(self, what: str, low: int | None = None, high: int | None = None) -> int:
        """The next word as an integer from `low` to `high` inclusive."""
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
        """Whether the last `count` words read were the whole of one line."""
        return not self._waiting and self._line_length == count

    def expect_end(self, after: str) -> None:
        """Raise an error if any word is left."""
        if self:
            raise self.error(f"unexpected {brief(self.word('more'))} after {after}")

    def error(self, cause: str) -> InputError:
        """An error to raise, which names the file and the line of the last word read."""
        return self._source.error(cause, self.line)
