"""Read boards that are drawn row by row, and the lines that say who is to move."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from cgframe import InputError, Source
from cgframe_connect_four.boards import COLOURS, EMPTY, state_of
from cgframe_connect_four.grid import Grid, Stones

Lines = deque[tuple[int, str]]  # those still to be read, with their numbers

_SPREADSHEET_GAPS = ",; \t\n"  # all that its empty lines hold
_BLANK_CELL = re.compile(r"(?:^|[,;])\s*+[,;]|(?<!\]),\s*+$")
_WHO = rf"(?:player )?({'|'.join(COLOURS)}|-1|\S)"
_MOVER = re.compile(
    rf"{_WHO}(?:(?: is)? to (?:move|play)| moves| plays|'s (?:turn|move))(?: and win)?[.:!]?"
    r"|(?:(?:next|current)(?: player)?|turn|mover|(?:player |side )?to (?:move|play))"
    rf" ?[:=] ?{_WHO}"
    rf"|({'|'.join(COLOURS)}|[xory])"
)


class Row(NamedTuple):
    """A line of a diagram. A border or a heading has no cells."""

    number: int
    text: str
    label: int | None
    cells: list[str]


def mover_in(text: str) -> str:
    """Return the mark or colour that a line such as `X to move` names; or nothing."""
    found = _MOVER.fullmatch(" ".join(text[:80].lower().replace("\ufe0f", "").split()))
    return found[found.lastindex or 0] if found else ""


def take_mover(lines: Lines, above: int) -> str:
    """Take the mover below a board that ends on the line `above`, unless it heads the next."""
    if not lines or not (mover := mover_in(lines[0][1])):
        return ""
    if len(lines) > 1 and lines[0][0] > above + 1 and lines[1][0] == lines[0][0] + 1:
        return ""
    lines.popleft()
    return mover


def take_rows(source: Source, lines: Lines, grid: Grid) -> list[Row]:
    """Take all the next lines that could be part of a diagram."""
    block = []
    while lines and (row := source.row_in(lines[0][1], grid.cols)):
        if len(marks := set(row[1])) > 3 or marks & set("3456789"):
            break
        block.append(Row(*lines.popleft(), *row))
        source.check_limits()
    return block


def is_diagram(block: list[Row], grid: Grid) -> bool:
    """Return whether the lines are boards, since lines of digits may as well be moves."""
    rows = [row for row in block if row.cells]
    cells = [cell for row in rows for cell in row.cells]
    if not any(row.text.strip(_SPREADSHEET_GAPS) for row in rows):
        return False
    if set(cells) - {"0", "1", "2", "-1", ".", "-"}:
        return grid.cols > 2 or len(rows) == grid.rows
    if set(cells) & {".", "-"}:
        return grid.cols > 2 and len(rows) >= min(grid.rows, 2)
    if len(rows) < 3 or grid.cols < 4:
        return False
    if set(cells) - {"1", "2"}:
        return True
    if len(rows) == grid.rows and _is_possible(cells, grid):
        raise InputError(
            "this could be the top row of a full board, or the moves of a game. For a board, "
            "write X and O. For moves, start each line with the word moves"
        )
    return False


def _is_possible(cells: list[str], grid: Grid) -> bool:
    try:
        state_of(cells, grid)
    except InputError:
        return False
    return True


def states_in(
    source: Source, block: list[Row], grid: Grid, above: str, below: str
) -> Iterator[Stones]:
    """Yield each board's state. The mover `above` is the first one's, and `below` the last's."""
    rows = _without_borders(block)
    if len(rows) % grid.rows:
        raise InputError(
            f"this looks like a board, but it has {len(rows):,} row{'s' * (len(rows) != 1)} of "
            f"{grid.cols} cells, and not {grid.rows}. Give every row in full, even an empty one. "
            "For another size, set rows and cols"
        )
    for start in range(0, len(rows), grid.rows):
        board = rows[start : start + grid.rows]
        source.line = board[0].number
        _require_labels_in_order(board, grid)
        mover = above * (start == 0) or below * (start + grid.rows == len(rows))
        yield state_of([cell for row in board for cell in row.cells], grid, mover)


def _without_borders(block: list[Row]) -> list[Row]:
    """Drop the borders, and lines of dashes or commas where an empty cell has another mark."""
    rows = [row for row in block if row.cells]
    filled = [row for row in rows if row.text.strip(_SPREADSHEET_GAPS)]
    if not any(_BLANK_CELL.search(row.text) for row in filled) and any(
        set(row.cells) & set(EMPTY) for row in filled
    ):
        rows = filled
    for dash in "-_":
        others = [row for row in rows if set(row.cells) != {dash}]
        marks = {cell for row in others for cell in row.cells}
        if dash not in marks and marks & set(EMPTY):
            rows = others
    return rows


def _require_labels_in_order(board: list[Row], grid: Grid) -> None:
    labels = [row.label for row in board if row.label is not None]
    steps = {lower - upper for upper, lower in pairwise(labels)}
    if labels and not (len(labels) == grid.rows and (steps <= {1} or steps == {-1})):
        raise InputError(
            f"this looks like a board, but its rows must have {grid.cols} cells, and any numbers "
            "beside them must run in order. For another size, set rows and cols"
        )
