"""Read a board as `analyze` draws it, with the words that say who leads and who is to move."""

import re
from collections.abc import Callable
from itertools import pairwise
from string import ascii_lowercase

from cgframe import Case, Source
from cgframe.lines import LineGame
from cgframe_dots_and_boxes.score_line import read_score_line

Lines = list[tuple[int, str]]
Dots = list[re.Match[str]]  # a row's names, with their places

DASH = r"[-\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}]"
_DOT = re.compile(r"[a-z]\d+")
_ROW = re.compile(rf"\s*a\d++(?>(?:(?>(?:\s|{DASH})+)[a-z]\d++)+)\s*")
_TOP = re.compile(rf"\s*a1((?>(?:\s|{DASH})+))b1\b", re.IGNORECASE)
_BETWEEN_ROWS = re.compile(r"[\s|ab*]+")
_WIDEST_MOVE = len(" -- ")


def is_top(text: str, *, amid_moves: bool = False) -> bool:
    """Return whether a line starts a diagram. Only its wide gap tells it from the move a1-b1."""
    top = _TOP.match(text)
    if top is None or (amid_moves and len(top[1].expandtabs()) <= _WIDEST_MOVE):
        return False
    return _ROW.fullmatch(text.lower()) is not None


def read(source: Source, lines: Lines, game_of_size: Callable[[int, int], LineGame]) -> Case:
    diagram, words = _Diagram(source), []
    for number, text in lines:
        source.line, plain = number, text.lower().expandtabs()
        if _ROW.fullmatch(plain):
            diagram.add_row(plain)
        elif diagram.rows and _BETWEEN_ROWS.fullmatch(plain):
            diagram.add_between_rows(plain)
        else:
            words.append((number, text))
    if len(diagram.rows) < 2 or diagram.is_open_below:
        raise source.error("the diagram ends without its last row of dots", diagram.last_line)

    game = game_of_size(len(diagram.rows) - 1, len(diagram.rows[0]) - 1)
    board = game.board
    state = sum({1 << board.line_between(*ends) for ends in diagram.lines})
    shapes = zip(board.corners, board.shapes, strict=True)
    closed = [corners[0] for corners, shape in shapes if state & shape == shape]
    for corner, (_, line) in diagram.owners.items():
        if corner not in closed:
            raise source.error(f"the box at {corner} has an owner, but is not closed", line)
    owners = [diagram.owners.get(corner, "*")[0] for corner in closed]
    source.line = diagram.last_line
    is_over = state == board.all_lines
    return Case(game, state, *read_score_line(source, words, owners, is_over=is_over))


class _Diagram:
    """The dots, lines and owners that have been read from a diagram so far."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.rows: list[Dots] = []
        self.lines: list[tuple[str, str]] = []
        self.owners: dict[str, tuple[str, int]] = {}  # by top left dot: the mark, and its line
        self.is_open_below = False
        self.last_line = source.line

    def add_row(self, text: str) -> None:
        dots = list(_DOT.finditer(text))
        letters = ascii_lowercase[: len(self.rows[0] if self.rows else dots)]
        names = [f"{letter}{len(self.rows) + 1}" for letter in letters]
        if [dot[0] for dot in dots] != names:
            raise self._source.error(f"this row of the diagram must be the dots {' '.join(names)}")
        self.lines += [(a[0], b[0]) for a, b in pairwise(dots) if text[a.end() : b.start()].strip()]
        self.rows.append(dots)
        self.is_open_below, self.last_line = False, self._source.line

    def add_between_rows(self, text: str) -> None:
        dots = self.rows[-1]
        for mark in re.finditer(r"\S", text):
            at = mark.start()
            above = [dot[0] for dot in dots if dot.start() - 1 <= at <= dot.end()]
            box = [a[0] for a, b in pairwise(dots) if a.start() < at < b.start()]
            if mark[0] == "|" and len(above) == 1:
                self.lines.append((above[0], f"{above[0][0]}{len(self.rows) + 1}"))
            elif mark[0] != "|" and box and box[0] not in self.owners:
                self.owners[box[0]] = mark[0], self._source.line
            else:
                place = "under one dot" if mark[0] == "|" else "alone in a box"
                raise self._source.error(f"the {mark[0].upper()} in column {at + 1} is not {place}")
        self.is_open_below, self.last_line = True, self._source.line
