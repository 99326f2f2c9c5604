"""Tell apart the forms of a file that holds more than lines of columns, and read the short ones."""

import re
from collections import deque
from collections.abc import Iterator
from string import ascii_lowercase

from cgframe import InputError, Source
from cgframe_connect_four import cell_lists, diagrams
from cgframe_connect_four.boards import state_of
from cgframe_connect_four.diagrams import Lines
from cgframe_connect_four.grid import Grid, Stones

Entry = str | list[int] | Stones  # columns as they were written, moves, or a board

_LONGEST_LINE = 1 << 20
# Most lines of long files: numbers too high to be cells, and not in order as in a heading.
_SURELY_COLUMNS = re.compile(
    r"(?!\D*+0?\D*+1\D*+2\D*+3)"
    r"(?:[012]*+[3-9]\d++(?:\s++-?\d++)?\s*|\[?(?:[-+012\s,;]*+[3-9]){3}[-+\d\s,;]*+\]?[-+\d\s,]*)"
)
_REMARK = re.compile(r"(?<!\S)%.*|, dtype=\w++\)")  # the second as NumPy prints it
_WRAPPED_LIST = re.compile(r"\[(?>(?:\s*+-?\d(?:\.0?)?(?![\d.]),?)+)\s*+\]")
_NAME = re.compile(  # of what follows, as in a program
    r"(?i)\s*+(?:(moves)\b\s*+[:=]?|(?:board\s*+:|[a-z_][\w.]*+\s++=)?\s*+(?:(?:np\.)?array\()?)"
)
_OBJECT = re.compile(r"""[\s,\[]*+\{\s*+(?:["']|$)""")
_ADDRESS = re.compile(r"(?:^|[?&/])pos=([^&\s\"'>)\]]*)")
_SQUARES = re.compile(r"\W*+(?:\d++[.):]\W*+)?[a-z]\d", re.IGNORECASE)
_GOES_ON = re.compile(r"\s*+(?:[2-9]|\d\d++)[.):]++\s*+[a-z]\d", re.IGNORECASE)
_ENDING = re.compile(r"[10]-[10]|1/2-1/2|\*|[-+\N{MINUS SIGN}]?\d{1,3}")
_FORMS = (
    "Give the columns played, as in 4453, or the squares, as in d1 d2 e1, or the board. "
    "Start a remark with #"
)
_UNREAD = {
    r'\s*\[\w+\s+"': "a tag of a PGN file",
    r"\s*\(;": "a game in SGF",
    r".*?://": "an address with no pos= in it",
    r"\s*@\w": "the header of an ARFF file",
    r"\s*(?:0x[\da-f]+\W*)+$": "a bitboard",
    r"[^/]{1,13}(?:/[^/ ]{1,13}){3}": "a board in FEN, or one of another size",
    r"[\s\[(]*[a-l](?>(?:[\s,]*+[a-l])*)\W*$": "columns named by letters",
    r"[^a-z]*+(?>(?:[a-z]{1,2}+[^a-z]++)*)[a-z]{3}": "a title or a header",
}


def read(source: Source, grid: Grid) -> Iterator[Entry]:
    """Yield each case, with `source.line` at its first line."""
    source.text = _WRAPPED_LIST.sub(_on_one_line, _REMARK.sub("", source.text))
    source.lines()  # refuses a file that has too many lines, or no words
    lines, has_board, lone_number = deque(source.numbered_lines()), False, 0
    while lines:
        source.line, text = lines[0]
        source.check_limits()
        if len(text.strip()) == 1 and text.strip().isdecimal():
            lone_number = lone_number or source.line
        try:
            for entry in _take(source, lines, grid):
                has_board |= isinstance(entry, tuple)
                yield entry
        except InputError as error:
            is_placed = str(error).startswith(f"{source.name}, line ")  # as the source's own are
            raise error if is_placed else source.error(str(error)) from None
    if has_board and lone_number:
        raise source.error(
            "this number could belong to a board, as its mover or its title, or be a game of one "
            "move. Write a mover as in '1 to move', a title after #, and a game as in 'moves 4'",
            lone_number,
        )


def _on_one_line(found: re.Match[str]) -> str:
    return " ".join(found[0].split()) + "\n" * found[0].count("\n")


def _take(source: Source, lines: Lines, grid: Grid) -> Iterator[Entry]:
    """Take the lines of the next case, or of the next few."""
    number, text = lines[0]
    if _SURELY_COLUMNS.fullmatch(text):
        yield lines.popleft()[1]
        return
    if _OBJECT.match(text):
        for entry in cell_lists.objects_in(_take_objects(lines), grid):
            source.check_limits()
            yield _moves(source, entry, grid) if isinstance(entry, str) else entry
        return
    if len(text) > _LONGEST_LINE:
        raise InputError(f"the line is over the limit of {_LONGEST_LINE:,} characters")
    if (name := _NAME.match(text)) and name[0].strip():
        lines[0] = number, (text := text[name.end() :])
        if name[1]:
            yield _moves(source, _take_moves(lines), grid)
            return
    if above := diagrams.mover_in(text):
        lines.popleft()
    block = diagrams.take_rows(source, lines, grid)
    if diagrams.is_diagram(block, grid):
        below = "" if above else diagrams.take_mover(lines, block[-1].number)
        if lines and sum(bool(row.cells) for row in block) < grid.rows:
            _refuse_other_row(source, *lines[0], grid)
        yield from diagrams.states_in(source, block, grid, above, below)
    elif not block and lines and (found := cell_lists.cells_in(lines[0][1], grid)):
        source.line = lines.popleft()[0]
        yield state_of(found[0], grid, found[1] or above or diagrams.take_mover(lines, source.line))
    elif above:
        raise InputError("this names the player to move, but no board of the right size follows")
    else:
        for source.line, text in [row[:2] for row in block] or [(number, _take_moves(lines))]:
            if text.strip(", \n") == "[]":
                yield []
            elif source.words_in(text) and not cell_lists.is_header(text, grid):
                yield _moves(source, text, grid)


def _take_objects(lines: Lines) -> str:
    taken, depth = list[str](), 0
    while lines and (depth > 0 or not taken):
        taken.append(text := lines.popleft()[1])
        depth += text.count("{") - text.count("}")
    return "".join(taken)


def _take_moves(lines: Lines) -> str:
    """Take a line, and any below it that go on with its numbered squares."""
    taken = [lines.popleft()[1]]
    while lines and _GOES_ON.match(lines[0][1]) and _SQUARES.match(taken[0]):
        taken.append(lines.popleft()[1])
    return "".join(taken)


def _moves(source: Source, text: str, grid: Grid) -> str | list[int]:
    if address := _ADDRESS.search(text.strip()):
        return _moves_in_address(address[1], text, grid)
    words = source.moves_in(text)
    names = "0123456789abc"[: grid.cols + 1]
    are_columns = bool(words) and not words[0].lower().strip(names + "-")
    if _SQUARES.match(text) and not (are_columns and all(map(_ENDING.fullmatch, words[1:]))):
        return _squares(words[:-1] if _ENDING.fullmatch(words[-1]) else words, grid)
    if re.search(r"\d\W*?[\])][\s,]*+[\[(]\s*+\d++[\s,]++\d", text[:1000]):
        raise InputError(
            f"this looks like several lists. Give one game on each line, or a board as "
            f"{grid.rows} rows of {grid.cols} cells. For another size, set rows and cols"
        )
    if words and (not words[0][0].isdecimal() or "." in words[0]) and not are_columns:
        _refuse_other_row(source, source.line, text, grid)
        for pattern, kind in _UNREAD.items():
            if re.match(pattern, text[:1000].lower()):
                raise InputError(f"this looks like {kind}, which is not read. {_FORMS}")
        raise InputError(f"{text.strip()[:40]!r} is not a case. {_FORMS}")
    return text


def _refuse_other_row(source: Source, number: int, text: str, grid: Grid) -> None:
    """Refuse a line that holds cells, but not as many as a row or a board has."""
    rows = (source.row_in(text, count) for count in range(3, 14))
    bare = re.findall(r"[^\s,|\[\]]", re.sub("win|loss|draw", "", text[:1000].lower()))
    for cells in (*(row[1] for row in rows if row), bare):
        if len(cells) > 2 and len(set(cells)) <= 3 and set(cells) & set(".-_xob"):
            raise source.error(
                f"this looks like {len(cells)} cells of a board, but a board has {grid.rows} rows "
                f"of {grid.cols} cells, or {grid.size} in all. Write an empty cell as a dot, "
                "since spaces are skipped and # starts a remark. "
                "For another size, set rows and cols",
                number,
            )


def _moves_in_address(columns: str, address: str, grid: Grid) -> str | list[int]:
    """Return the moves after `pos=`. Pons's own solver counts from 1, whatever the file does."""
    if "gamesolver.org" not in address or not columns:
        return columns or "-"
    if len(columns) > grid.size or columns.strip("123456789"[: grid.cols]):
        raise InputError(
            f"pos= must be followed by up to {grid.size} columns from 1 to {grid.cols}"
        )
    return [int(column) - 1 for column in columns]


def _squares(words: list[str], grid: Grid) -> list[int]:
    moves: list[int] = []
    letters = ascii_lowercase[: grid.cols]
    for number, found in enumerate(re.finditer(r"[a-z]\d+|[^\s!?'+-]", " ".join(words).lower()), 1):
        name, col = found[0], letters.find(found[0][0])
        row = moves.count(col) + 1
        if col < 0 or len(name) < 2:
            why = f"the squares are a1 to {letters[-1]}{grid.rows}"
        elif row > grid.rows:
            why = "that column is full"
        elif name[1:] != str(row):
            why = f"that stone would land on {name[0]}{row}. Row 1 is at the bottom"
        else:
            moves.append(col)
            continue
        raise InputError(f"move {number} is {name[:20]!r}, but {why}")
    return moves
