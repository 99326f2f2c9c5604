"""SOS: write an S or an O, score each SOS made and then go again."""

import copy
from collections import defaultdict

from cgframe import Step


class SOSBoard:
    def __init__(self, rows, cols):
        self.rows = rows
        self.cols = cols
        self.letters = [["" for _ in range(cols)] for _ in range(rows)]
        self.points = defaultdict(int)
        self.current = "blue"

    def get_cell(self, row, col):
        if row in range(self.rows) and col in range(self.cols):
            return self.letters[row][col]
        return None

    def count_sos(self, row, col):
        total = 0
        for dr, dc in [(0, 1), (1, 0), (1, 1), (1, -1)]:
            for offset in (-2, -1, 0):
                word = [
                    self.get_cell(row + (offset + i) * dr, col + (offset + i) * dc)
                    for i in range(3)
                ]
                if word == ["S", "O", "S"]:
                    total += 1
        return total

    def switch_turn(self):
        self.current = "red" if self.current == "blue" else "blue"

    def make_move(self, row, col, letter):
        self.letters[row][col] = letter.upper()
        made = self.count_sos(row, col)
        if made:
            self.points[self.current] += made
        else:
            self.switch_turn()
        return made

    def _key(self):
        return tuple(map(tuple, self.letters)), self.current

    def __eq__(self, other):
        return self._key() == other._key()

    def __hash__(self):
        return hash(self._key())


class SOSGame:
    def __init__(self, rows=1, cols=7):
        self.rows = rows
        self.cols = cols

    def initial_state(self):
        return SOSBoard(self.rows, self.cols)

    def legal_moves(self, state):
        return [
            (r, c, letter)
            for r in range(state.rows)
            for c in range(state.cols)
            if not state.letters[r][c]
            for letter in "SO"
        ]

    def play(self, state, move):
        board = copy.deepcopy(state)
        made = board.make_move(*move)
        return Step(board, gain=made, extra_turn=bool(made))


TRUTH = [({}, 1), ({"rows": 1, "cols": 4}, 0), ({"rows": 2, "cols": 3}, 0)]
LARGE = {"rows": 3, "cols": 4}
