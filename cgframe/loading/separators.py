"""Strip what people add when they type a file: comments, separators, move numbers and borders."""

import re
from collections.abc import Iterator

from cgframe.errors import InputError

_SEPARATORS = r',;|()\[\]{}<>"'
GAP = re.compile(rf"[\s{_SEPARATORS}]")
WORD = re.compile(rf"[^\s{_SEPARATORS}]+")
QUOTED = r'"(?>(?:[^"\\\n]++|\\.)*)"?'  # before Python 3.11.5, a group with *+ can misread

_SEPARATOR = re.compile(f"[{_SEPARATORS}]")
_COMMENT = re.compile(f"({QUOTED})|#.*")
_ONE_BYTE_GAP = re.compile(f"({QUOTED})|\udca0")
_THOUSANDS = re.compile(r"\b\d{1,3},\d{3}\b")
_PADDED_THOUSANDS = re.compile(r"\b\d{1,3},0\d\d\b")
_OTHER_GAP = re.compile(r"\d(?:\s++|;\s*+|,\s++)\d")
_MOVE_NUMBER = re.compile(r"(?<![\w.])(\d{1,4})(?:\.++(?!\d)|:)")
_BRACKETED_MOVE_NUMBER = re.compile(r"(?<![\w.])(\d{1,4})(?:\.++(?!\d)|[:)])")
_LONGEST_ROW = 200  # characters in a line of a drawn board
_PLAIN_DRAWING = str.maketrans("│┃║｜\N{EN DASH}\N{MINUS SIGN}", "||||--", "\n\ufe0f\u20e3")  # noqa: RUF001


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


def drawn_row(line: str, count: int) -> tuple[int | None, list[str]] | None:
    """Return the label and the cells of a line of a drawn board. See `Source.row_in`."""
    if len(line) > _LONGEST_ROW or len(WORD.findall(line)) > 2 * count + 4:
        return None
    is_last, line = not line.endswith("\n"), line.translate(_PLAIN_DRAWING).lower()
    readings: list[tuple[int | None, str]] = [(None, line)]
    if found := re.fullmatch(r"[\s|]*(\d\d?)(?:[.:)](?=\s))?(.+?)(?:\1[\s|]*)?", line):
        readings += (int(found[1]), line[found.start(2) :]), (int(found[1]), found[2])
    is_border = re.fullmatch(r"[-+=_|:~^/\\¯‾\s\u2500-\u259f]{3,}", line)
    numbers, letters = [*map(str, range(count + 1))], [*"abcdefghijklmnopqrstuvwxyz"]
    short = numbers[:10] + letters  # the tenth column may be 10 or a
    headings = numbers[:-1], numbers[1:], short[:count], short[1 : count + 1], letters[:count]
    for label, text in readings:
        for cells in _splits(text, is_last=is_last):
            cells = [re.sub(r"^(-?\d)\.0?$", r"\1", cell.strip()) or "." for cell in cells]
            if cells[cells[:1] in (["\\"], ["+"], ["."]) :] in headings:  # after any corner
                return None, []
            is_row = len(cells) == count and all(len(c) == 1 or c == "-1" for c in cells)
            if is_row and not (is_border and set(cells) - set("-_.")):
                return label, cells
    return (None, []) if is_border else None


def _splits(row: str, *, is_last: bool) -> Iterator[list[str]]:
    """Yield each way in which a row may be cut into cells."""
    row = re.sub(r"""(?<![^\s,\[(])(['"]) ?\1|none|null""", ".", row)
    row = re.sub(r"""[\])}][\s,\])}]*$|^\s*[\[({]+|['"]""", "", re.sub(r"] ?\[", ",", row))
    first, *inner = parts = row.split("|")
    if inner[1:] and not (first + inner[-1]).strip():
        yield inner[:-1]
        if len(inner) == 2:  # only the ends have bars
            yield [*inner[0]]
            if inner[0][::2].isspace():
                yield [*inner[0][1::2]]
    # A blank at each end is a cell only if it has a width. The file's last line has lost its own.
    if first and (parts[-1] or is_last):
        yield parts
    if not first and len({*map(len, inner)} - ({0} if is_last else set())) == 1:
        yield inner  # a bar before each cell
    yield from (row.split(separator) for separator in ",;\t")
    if not re.search(r"\| +\||([,;\t]) *\1", row):  # else a blank cell would be lost
        words = spaced(row).split()
        yield [*words[0]] if len(words) == 1 else words
