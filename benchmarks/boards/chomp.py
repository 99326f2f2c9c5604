"""Chomp."""

from cgframe import Step


class Chomp:
    # bar[i] = squares left in row i, the poison is at (0, 0)
    def __init__(self, rows=3, cols=4):
        self.rows = rows
        self.cols = cols

    def initial_state(self):
        return [self.cols] * self.rows

    def legal_moves(self, bar):
        moves = [(i, j) for i, length in enumerate(bar) for j in range(length)]
        moves.remove((0, 0))
        return moves

    def play(self, bar, move):
        i, j = move
        bar = bar[:]
        for k in range(i, len(bar)):
            bar[k] = min(bar[k], j)
        return Step(bar)

    def final_gain(self, bar):
        return -1  # only the poison is left


TRUTH = [
    ({"rows": 3, "cols": 4}, 1),
    ({"rows": 2, "cols": 5}, 1),
    ({"rows": 1, "cols": 1}, -1),
]
LARGE = {"rows": 9, "cols": 10}
