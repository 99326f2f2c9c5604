"""Dots and Boxes."""

import copy
import logging
from dataclasses import dataclass, field

from cgframe import Step

logger = logging.getLogger(__name__)


@dataclass
class Grid:
    horizontal: list
    vertical: list
    scores: list = field(default_factory=lambda: [0, 0])
    turn: int = 0

    def box_complete(self, r, c):
        return (
            self.horizontal[r][c]
            and self.horizontal[r + 1][c]
            and self.vertical[r][c]
            and self.vertical[r][c + 1]
        )

    def draw_line(self, kind, r, c):
        """Draw a line and return the number of boxes that it closed."""
        if kind == "h":
            self.horizontal[r][c] = True
            touched = [(r - 1, c), (r, c)]
        elif kind == "v":
            self.vertical[r][c] = True
            touched = [(r, c - 1), (r, c)]
        else:
            raise ValueError(f"unknown kind of line: {kind!r}")

        closed = 0
        for br, bc in touched:
            if 0 <= br < len(self.vertical) and 0 <= bc < len(self.horizontal[0]):
                if self.box_complete(br, bc):
                    logger.debug("player %d closes box (%d, %d)", self.turn, br, bc)
                    closed += 1
        self.scores[self.turn] += closed
        if closed == 0:
            self.turn ^= 1
        return closed


class DotsAndBoxes:
    def __init__(self, rows=2, cols=2):
        self.rows = rows
        self.cols = cols

    def initial_state(self):
        return Grid(
            horizontal=[[False] * self.cols for _ in range(self.rows + 1)],
            vertical=[[False] * (self.cols + 1) for _ in range(self.rows)],
        )

    def legal_moves(self, state):
        moves = []
        for kind, lines in (("h", state.horizontal), ("v", state.vertical)):
            for r, row in enumerate(lines):
                moves += [(kind, r, c) for c, drawn in enumerate(row) if not drawn]
        return moves

    def play(self, state, move):
        grid = copy.deepcopy(state)
        closed = grid.draw_line(*move)
        return Step(grid, gain=closed, extra_turn=closed > 0)


TRUTH = [({"rows": 1, "cols": 1}, -1), ({"rows": 1, "cols": 2}, 0), ({"rows": 1, "cols": 3}, -1)]
LARGE = {"rows": 2, "cols": 3}
