"""Read a board whose cells are in one list: Kaggle's observation, or a row of the UCI data set."""

import json
import re
from collections.abc import Iterator
from typing import Any

from cgframe import InputError
from cgframe_connect_four.boards import state_of
from cgframe_connect_four.grid import Grid, Stones

_LONGEST_CELL = 12  # characters, with its separators
_CLASSES = "win", "loss", "draw"
_MOVER_KEYS = "to_move", "turn", "player", "current_player", "currentPlayer", "next_player"
_BLANK = re.compile(r"""(?<![^\s,\[(])(['"]) ?\1|none|null""")
_WORD = re.compile(r"""[^\s,;|/()\[\]{}'"]+""")
_PYTHONS = re.compile(r""""(?>(?:[^"\\]++|\\.)*)"?|'([^'"\\]*+)'|\b(True|False|None)\b""")
_INNER_LIST = re.compile(r"\[[^\[\]]*+\]")
_BETWEEN_OBJECTS = re.compile(r"[\s,\[\]]*")


def cells_in(text: str, grid: Grid, *, is_board: bool = False) -> tuple[list[str], str] | None:
    """Return the cells of a board on one line, row by row from the top, and any mover after it.

    Unless the text `is_board` for sure, digits that could be moves give `None`, as other text does.
    """
    if not grid.size <= len(text) <= _LONGEST_CELL * (grid.size + 2):
        return None
    text = _BLANK.sub(".", text.lower().replace("\ufe0f", ""))
    words, extra = _WORD.findall(text), ""
    if len(words) in (2, grid.rows + 1, grid.size + 1) and len("".join(words[:-1])) >= grid.size:
        extra = words.pop().removesuffix(".")
    if len(words) == grid.size:
        cells = [re.sub(r"(?<=\d)\.0?$", "", word) if len(word) > 1 else word for word in words]
    elif len(words) == 1 or {len(word) for word in words} == {grid.cols}:
        cells = [*"".join(words)]
    else:
        return None
    marks = set(cells)
    if len(cells) != grid.size or len(marks) > 3 or any(len(m) > 1 for m in marks - {"-1"}):
        return None
    if marks & set("3456789") or (grid.cols < 4 and marks <= set("012") and not is_board):
        return None
    if any(len(_WORD.findall(row)) != grid.cols for row in _INNER_LIST.findall(text)[1:]):
        return None  # such as a list of columns
    if marks <= set("xob") and ("b" in marks or extra in _CLASSES):  # by columns, from the bottom
        cells = [cell for row in reversed(range(grid.rows)) for cell in cells[row :: grid.rows]]
        cells = ["." if cell == "b" else cell for cell in cells]
    if not re.fullmatch(r"[-+]?\d+(?:\.0)?", extra):
        return cells, "" if extra in _CLASSES else extra
    # A number is a result only if it is set apart, or if the cells are 1 and -1 as a result is.
    is_one_more_cell = len(words) == grid.size and "-1" not in marks and extra in marks
    return None if is_one_more_cell and "]" not in text.rstrip()[: -len(extra)] else (cells, "")


def is_header(text: str, grid: Grid) -> bool:
    """Return whether a line names a field for each cell: a1, a2 and so on, or pos_01, pos_02."""
    words = _WORD.findall(text.lower())[: grid.size]
    squares = [f"{chr(97 + col)}{row + 1}" for col in range(grid.cols) for row in range(grid.rows)]
    is_numbered = words == [f"pos_{at + 1:02}" for at in range(grid.size)]
    return is_numbered or (words == squares and min(grid.rows, grid.cols) > 3)  # else, a game


def objects_in(text: str, grid: Grid) -> Iterator[Stones | str]:
    """Yield the board, or the columns played, of each object in JSON or as Python prints it."""
    text, end = _PYTHONS.sub(_as_json, text), 0
    while (gap := _BETWEEN_OBJECTS.match(text, end)) and gap.end() < len(text):
        try:
            found, end = json.JSONDecoder().raw_decode(text, gap.end())
        except (ValueError, RecursionError) as error:
            why = error.msg if isinstance(error, json.JSONDecodeError) else "it is too large"
            raise InputError(f"this looks like JSON, but cannot be read: {why}") from None
        yield _entry(found if isinstance(found, dict) else {}, grid)


def _as_json(found: re.Match[str]) -> str:
    if found[2]:
        return "null" if found[2] == "None" else found[2].lower()
    return found[0] if found[1] is None else f'"{found[1]}"'


def _entry(fields: dict[str, Any], grid: Grid) -> Stones | str:
    for name in ("configuration", "observation"):
        if isinstance(inner := fields.get(name), dict):
            fields = fields | inner
    for name, value in ("rows", grid.rows), ("columns", grid.cols), ("inarow", 4):
        if fields.get(name, value) != value:
            advice = ". For another size, set rows and cols" * (name != "inarow")
            raise InputError(f'"{name}" must be {value}, not {str(fields[name])[:20]}{advice}')
    if "board" in fields:
        return _board(fields, grid)
    if isinstance(moves := fields.get("moves", fields.get("pos")), str | list):
        return str(moves).replace("'", "") if moves else "-"
    kind = "a replay of a Kaggle episode" if "steps" in fields else "JSON with no board"
    raise InputError(
        f'this looks like {kind}. Give one object for each position, whose "board" lists the '
        "cells row by row from the top, as 0, 1 and 2"
    )


def _board(fields: dict[str, Any], grid: Grid) -> Stones:
    if not (
        found := cells_in(json.dumps(fields["board"], ensure_ascii=False), grid, is_board=True)
    ):
        raise InputError(
            f'"board" must list {grid.size} cells as 0, 1 and 2, in {grid.rows} rows of '
            f"{grid.cols} from the top. For another size, set rows and cols"
        )
    mover = next((str(fields[key]).lower() for key in _MOVER_KEYS if key in fields), "")
    state = state_of(found[0], grid, mover)
    turn = 1 + sum(state).bit_count() % 2
    if fields.get("mark", turn) != turn:
        raise InputError(
            f'"mark" is {str(fields["mark"])[:20]}, but the stones show that {turn} is to move. '
            f'For the value to player {turn}, leave "mark" out'
        )
    return state
