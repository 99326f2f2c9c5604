"""The text of an input file, read as words that know their line."""

import copy
import os
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import BinaryIO, Self

from cgframe.errors import InputError, InputWarning, LimitError
from cgframe.loading import separators
from cgframe.loading.decoding import decode, find_stray_byte, read_bytes, without_stray_bytes
from cgframe.loading.words import Words
from cgframe.runtime.limits import Limits, Meter

MOST_CASES = 1_000_000

_PIECE = 1 << 16  # characters to work on at once, between looks at the limits
_LONGEST_MOVES = 1 << 20  # characters in a line
_LINE, _LINE_END, _SPACE = re.compile(r".+\n?|\n"), re.compile(r"\n"), re.compile(r"\s")
_MADE_PLAIN = {"\r\n": "\n", "\r": "\n", "\ufeff": "", "\u200b": ""}


def raw_text(source: "Source") -> str:
    """Return a source's text, with any stray bytes, so that another `Source` can be made of it."""
    return source._text


class _Progress:
    """The state of reading, which a source shares with its copy from `as_typed`."""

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
        self._progress, self._is_typed = _Progress(), False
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
        source = cls(decode(read_bytes(stream, name, meter), name), name)
        if meter:
            source._progress.meter, meter.note = meter, f"reading {name}"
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
        return self._progress.line

    @line.setter
    def line(self, number: int) -> None:
        """The number of the line that was last read."""

        self._progress.line = number

    def as_typed(self, *, remarks: str = "", comments: bool = True) -> Self:
        """Return the same file, for a format in which punctuation has no meaning of its own.

        Its text has no `#` comments. Commas, semicolons, bars, brackets and double quotes separate
        its words, as spaces do. `remarks` holds any characters after which the reader itself skips
        the rest of a line; as in a comment, the bytes there need not be UTF-8. Without
        `comments`, a `#` stays in the text, for a format whose names and notes may hold one.
        """
        source, text = copy.copy(self), self._text
        if comments and "#" in text:
            text = "".join(map(separators.without_comments, self._pieces(text, _LINE_END)))
            if not text or text.isspace():
                raise self.error("the file holds only comments")
        if remarks and self._stray_byte:
            text = re.sub(f"[{re.escape(remarks)}].*", lambda at: without_stray_bytes(at[0]), text)
        source.text, source._is_typed = text, True
        return source

    def words(self) -> Words:
        """Return all the words from the top, however they are spread over lines."""
        self._require_words()
        parts = (part for line in self.numbered_lines() for part in self._parts(*line))
        return Words(self, parts, "file")

    def lines(self) -> Iterator[Words]:
        """Return the words of each line that has any."""
        if self.text.count("\n") >= MOST_CASES and any(
            islice(self.numbered_lines(), MOST_CASES, None)
        ):
            raise self.error(f"the file is over the limit of {MOST_CASES:,} lines")
        self._require_words()
        return filter(None, (self.words_in(text) for _, text in self.numbered_lines()))

    def split(self) -> Iterator[str]:
        """Return all the words, much faster than `words` gives them, but without their lines."""
        pieces = self._short_pieces(self.text)
        return chain.from_iterable(map(str.split, pieces))

    def words_in(self, text: str) -> Words:
        """Return the words of some text from the line last read."""
        words = Words(self, self._parts(self.line, text), "line")
        words.text = text
        return words

    def moves_in(self, text: str, *, may_continue: bool = False) -> list[str]:
        """Return the words of text from the line last read, without numbers such as `1.` or `2)`.

        Those must start at 1, unless the text `may_continue` the moves of an earlier line.
        """
        if len(text) > _LONGEST_MOVES:
            raise self.error(f"the line is over the limit of {_LONGEST_MOVES:,} characters")
        text, first = separators.without_move_numbers(text)
        if first != 1 and not may_continue:
            raise self.error(f"the moves are numbered from {first}: put a game on one line, from 1")
        return (separators.spaced(text) if self._is_typed else text).split()

    def row_in(self, text: str, count: int) -> tuple[int | None, list[str]] | None:
        """Return the label and the `count` cells of a line of a drawn board, or else `None`.

        The cells may be joined, spaced, between bars or in a list. Each is one character in lower
        case, or `-1`, and a blank one is `.`. The label is the number beside the row, if it has
        one. A border, or a line that names the columns, has no cells.
        """
        return separators.drawn_row(text, count)

    def numbered_lines(self) -> Iterator[tuple[int, str]]:
        """Yield the number and text of each line that is not blank."""
        progress, number = self._progress, 0
        for piece in self._pieces(self.text, _LINE_END):
            for text in _LINE.findall(piece):
                number += 1
                if not text.isspace():
                    progress.line = number
                    self.check_limits()
                    yield number, text

    def check_limits(self) -> None:
        """Raise a `LimitError` if the time or memory has run out. Each line and case does so."""
        if meter := self._progress.meter:
            try:
                meter.tick(0)
            except LimitError as error:
                raise type(error)(f"reading {self.name}: {error}") from None

    def error(self, cause: str, line: int | None = None) -> InputError:
        """Return an error to raise, which names the file and a line: by default the last read."""
        return InputError(self._placed(cause, line))

    def warn(self, doubt: str, line: int | None = None) -> None:
        """Give an `InputWarning` that names the file and the line, unless the file has had one.

        It is for what cannot change an answer. If a line has two readings, raise `error` instead.
        """
        if not self._progress.has_warned:
            self._progress.has_warned = True
            warnings.warn(self._placed(doubt, line), InputWarning, stacklevel=2)

    def _placed(self, message: str, line: int | None) -> str:
        return f"{self.name}, line {line or self.line}: {message}"

    def _require_words(self) -> None:
        if self._is_typed and not separators.WORD.search(self.text):
            raise self.error("the file holds only punctuation")

    def _parts(self, number: int, text: str) -> Iterable[tuple[int, str]]:
        """Return a line with only spaces between its words, in parts if it is long."""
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
