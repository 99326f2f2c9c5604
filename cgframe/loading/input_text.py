"""Input files: decoded however they were saved, and read as words that know their line."""

import codecs
import io
import os
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import BinaryIO, Self

from cgframe.errors import InputError, brief

MOST_BYTES = 32 << 20
MOST_CASES = 1_000_000
MOST_DIGITS = 1000

_SMALL_NUMBERS = {str(number): number for number in range(100)}  # most of any contest's file
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


class Source:
    """The text of an input file, with line ends and invisible characters made plain.

    Attributes:
        name: The file's name, for messages.
        text: The text, with `\\n` for line ends.
    """

    def __init__(self, text: str, name: str = "input") -> None:
        for odd, plain in (("\r\n", "\n"), ("\r", "\n"), ("\ufeff", ""), ("\u200b", "")):
            text = text.replace(odd, plain)
        self.text = text.rstrip().rstrip("\x1a")
        self.name = name
        self.line = 1  # where reading has got to
        if not self.text.strip():
            raise self.error("the file is empty")
        if "\0" in self.text:
            line = self.text.count("\n", 0, self.text.index("\0")) + 1
            raise self.error("this is not text: it holds a zero byte", line)

    @classmethod
    def from_path(cls, path: str | os.PathLike[str]) -> Self:
        try:
            with open(path, "rb") as stream:
                return cls.from_stream(stream, os.fspath(path))
        except OSError as error:
            raise InputError(f"{os.fspath(path)}: cannot read it: {error.strerror}") from None

    @classmethod
    def from_stream(cls, stream: BinaryIO, name: str) -> Self:
        data = stream.read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise InputError(f"{name}: the file is over the limit of {MOST_BYTES >> 20} MB")
        return cls(_decode(data, name), name)

    def words(self) -> "Words":
        """All the words from the top, however they are spread over lines."""
        return Words(self, self.numbered_lines(), "file")

    def lines(self) -> Iterator["Words"]:
        """The words of each line that is not blank."""
        self.require_few_lines()
        return (Words(self, [line], "line") for line in self.numbered_lines())

    def require_few_lines(self) -> None:
        if self.text.count("\n") >= MOST_CASES and any(
            islice(self.numbered_lines(), MOST_CASES, None)
        ):
            raise self.error(f"the file is over the limit of {MOST_CASES:,} lines")

    def numbered_lines(self) -> Iterator[tuple[int, str]]:
        """The number and text of each line that is not blank."""
        for number, text in enumerate(io.StringIO(self.text), 1):
            if not text.isspace():
                self.line = number
                yield number, text

    def error(self, cause: str, line: int | None = None) -> InputError:
        """An error to raise, which names the file and the line: by default the one last read."""
        return InputError(f"{self.name}, line {line or self.line}: {cause}")


class Words:
    """A cursor over words. It is true while any are left.

    Attributes:
        line: The line of the last word read.
        count: How many words have been read.
    """

    def __init__(self, source: Source, lines: Iterable[tuple[int, str]], unit: str) -> None:
        self._source, self._lines, self._unit = source, iter(lines), unit
        self._waiting: list[str] = []  # the rest of a line, backwards
        self._waiting_line = self._line_length = 0
        self.line = source.line
        self.count = 0

    def __bool__(self) -> bool:
        return bool(self._waiting or self._next_line())

    def _next_line(self) -> int:
        self._waiting_line, text = next(self._lines, (0, ""))
        self._waiting = text.split()
        self._waiting.reverse()
        self._line_length = len(self._waiting)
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


def _decode(data: bytes, name: str) -> str:
    encoding = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), "utf-8")
    if encoding == "utf-8" and data[:2].count(0) == 1:  # UTF-16 without its mark
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        if encoding == "utf-8":  # saved by an older Windows program
            return data.decode("cp1252", errors="replace")
        if data[error.start :] == b"\x1a":  # DOS tools append Ctrl-Z as one byte
            return data[: error.start].decode(encoding)
        line = data[: error.start].decode(encoding).count("\n") + 1
        raise InputError(f"{name}, line {line}: not valid {encoding.upper()} text") from None
