"""Reversi, scored by the difference in discs."""

import copy
from enum import Enum

from cgframe import Step

DIRECTIONS = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]
PASS = "pass"


class Disc(Enum):
    EMPTY = 0
    BLACK = 1
    WHITE = 2

    @property
    def opponent(self):
        return Disc.WHITE if self is Disc.BLACK else Disc.BLACK


class Position:
    def __init__(self, rows, cols):
        self.rows, self.cols = rows, cols
        self.cells = [[Disc.EMPTY for _ in range(cols)] for _ in range(rows)]
        r, c = rows // 2, cols // 2
        self.cells[r - 1][c - 1] = self.cells[r][c] = Disc.WHITE
        self.cells[r - 1][c] = self.cells[r][c - 1] = Disc.BLACK
        self.turn = Disc.BLACK

    def on_board(self, r, c):
        return 0 <= r < self.rows and 0 <= c < self.cols

    def flips(self, row, col, colour):
        if self.cells[row][col] != Disc.EMPTY:
            return []
        found = []
        for dr, dc in DIRECTIONS:
            line = []
            r, c = row + dr, col + dc
            while self.on_board(r, c) and self.cells[r][c] == colour.opponent:
                line.append((r, c))
                r, c = r + dr, c + dc
            if line and self.on_board(r, c) and self.cells[r][c] == colour:
                found.extend(line)
        return found

    def moves_for(self, colour):
        return [
            (r, c) for r in range(self.rows) for c in range(self.cols) if self.flips(r, c, colour)
        ]

    def place(self, row, col):
        for r, c in self.flips(row, col, self.turn):
            self.cells[r][c] = self.turn
        self.cells[row][col] = self.turn

    def count(self, colour):
        return sum(row.count(colour) for row in self.cells)

    def __eq__(self, other):
        return self.cells == other.cells and self.turn == other.turn

    def __hash__(self):
        return hash((tuple(tuple(row) for row in self.cells), self.turn))


class Reversi:
    def __init__(self, rows=4, cols=4):
        self.rows = rows
        self.cols = cols

    def initial_state(self):
        return Position(self.rows, self.cols)

    def legal_moves(self, state):
        moves = state.moves_for(state.turn)
        if not moves and state.moves_for(state.turn.opponent):
            return [PASS]
        return moves

    def play(self, state, move):
        nxt = copy.deepcopy(state)
        if move != PASS:
            nxt.place(*move)
        nxt.turn = nxt.turn.opponent
        return Step(nxt)

    def final_gain(self, state):
        return state.count(state.turn) - state.count(state.turn.opponent)


TRUTH = [({"rows": 3, "cols": 3}, -9), ({"rows": 3, "cols": 4}, 12)]
LARGE = {"rows": 4, "cols": 5}
