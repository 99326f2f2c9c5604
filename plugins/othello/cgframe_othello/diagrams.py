"""Read a position that may take several lines: a board, which may be a diagram, and its mover."""

import re
from collections import deque
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

from cgframe import Source
from cgframe_othello import positions
from cgframe_othello.board import Board

Lines = deque[tuple[int, str]]  # those still to be read, with their numbers

_LONGEST_ROW = 200  # characters
_MOST_BORDERS = 4  # in a row, with the headings
# A row between two copies of its number, and then the notes that Edax prints beside it.
_NOTES_BESIDE = re.compile(r"(\s*+(\d\d?)\b\D++\2)\s++(\S.*)")
_MOVER_BESIDE = re.compile(r"(.*?\S)\s++((?:black|white|\S)(?: to \w+)?)\s*+")


class _Row(NamedTuple):
    """A line of a diagram. A border or a heading has no marks."""

    label: int | None
    marks: str
    mover: str  # if the line names one


def read(source: Source, lines: Lines, board: Board) -> tuple[str, str, str]:
    """Take the lines of the next position. Return its marks, its mover and any moves from it."""
    first, text = lines[0]
    movers, rest = {_take_mover(source, lines, board, may_have_moves=False)[0]}, ""
    top = _take_row(source, lines, board)
    if top:
        rows = _rows(source, top, lines, board)
        marks = positions.plain(source, "".join(row.marks for row in rows))
        movers |= {row.mover for row in rows}
    else:
        source.line, text = lines.popleft() if lines else (first, text)
        marks, rest = positions.split(source, text, board)
    mover, moves = positions.mover_in(rest)
    if not (mover or any(movers) or source.words_in(rest.partition(";")[0])):
        mover, moves = _take_mover(source, lines, board, may_have_moves=True)
        if not mover and top and _take_row(source, lines, board):
            raise source.error(
                f"a board has {board.rows} rows, and then who is to move: X or O. "
                "For another size, set rows and cols"
            )
    if len(movers := (movers | {mover}) - {""}) > 1:
        raise source.error("this position names both players as the mover", first)
    if not movers and source.words_in(rest.partition(";")[0]):
        raise source.error(
            f"the mover must be X or O, or Black or White, but the board is followed by "
            f"{rest.strip()[:20]!r}. After the mover may come moves, or a remark that starts with %"
        )
    if not movers:
        raise source.error("the board must be followed by who is to move: X or O")
    moves = moves if mover else rest
    # A `;` straight after the mover starts a remark, which often names the best move.
    return marks, movers.pop(), moves if source.words_in(moves.partition(";")[0]) else ""


def _take_mover(
    source: Source, lines: Lines, board: Board, *, may_have_moves: bool
) -> tuple[str, str]:
    """Take the next line if it names the mover. Return the mover and the rest of that line."""
    text = lines[0][1] if lines else ""
    if not (_row_in(source, text, board) or positions.is_whole(text, board)):
        mover, rest = positions.mover_in(text)
        if mover and (may_have_moves or not source.words_in(rest.partition(";")[0])):
            source.line = lines.popleft()[0]
            return mover, rest
    return "", ""


def _take_row(source: Source, lines: Lines, board: Board) -> _Row | None:
    """Take the next row of a diagram, with the borders and headings around it, if there is one."""
    above = _count_borders(source, lines, board)
    if above == len(lines) or not (row := _row_in(source, lines[above][1], board)):
        return None
    for _ in range(above + 1):
        source.line = lines.popleft()[0]
    for _ in range(_count_borders(source, lines, board)):
        lines.popleft()
    return row


def _count_borders(source: Source, lines: Lines, board: Board) -> int:
    rows = (_row_in(source, text, board) for _, text in islice(lines, _MOST_BORDERS))
    return len([*takewhile(lambda row: row and not row.marks, rows)])


def _row_in(source: Source, text: str, board: Board) -> _Row | None:
    if len(text) > _LONGEST_ROW or positions.is_whole(text, board):
        return None
    if not text.strip('[](){},;" \t\n'):
        return _Row(None, "", "")
    text, mover = text.lower(), ""
    if notes := _NOTES_BESIDE.match(text):
        text, mover = notes[1], positions.mover_beside(notes[3])
    row = source.row_in(text, board.cols) or source.row_in(text.partition(";")[0], board.cols)
    if row is None and (beside := _MOVER_BESIDE.fullmatch(text)):
        mover = positions.mover_in(beside[2])[0]
        # After spaced marks, one more mark may as well be the end of a longer row.
        is_apart = len(beside[2]) > 1 or len(beside[1].split()) <= 2
        row = source.row_in(beside[1], board.cols) if mover and is_apart else None
        row = row if row and row[1] else None
    if row is None or (marks := "".join(row[1])).strip(positions.MARKS):
        return None
    return _Row(row[0], marks, mover)


def _rows(source: Source, top: _Row, lines: Lines, board: Board) -> list[_Row]:
    """Return a diagram's rows, from row 1."""
    first, rows = source.line, [top]
    while len(rows) < board.rows:
        if (row := _take_row(source, lines, board)) is None:
            source.line = lines[0][0] if lines else source.line
            raise source.error(
                f"the board that starts on line {first} needs {board.rows} rows of {board.cols} "
                f"squares, each X, O or -, but has only {len(rows)}. "
                "For another size, set rows and cols"
            )
        rows.append(row)
        if any(row.label is not None for row in rows):  # then a line of dashes is a border
            rows = [row for row in rows if row.label is not None or row.marks.strip("-_")]
    labels = [row.label for row in rows if row.label is not None]
    steps = {lower - upper for upper, lower in pairwise(labels)}
    if labels and (len(labels) < board.rows or steps not in ({1}, {-1})):
        raise source.error("the numbers beside this board's rows must run in order", first)
    if labels and lines and _row_in(source, lines[0][1], board) == (None, "-" * board.cols, ""):
        lines.popleft()
    return rows[::-1] if steps == {-1} else rows
