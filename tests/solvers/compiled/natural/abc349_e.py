"""ABC349 E: noughts and crosses; with no line, the larger total of cell weights wins."""

import random
from dataclasses import dataclass
from math import isqrt

from cgframe import Step


@dataclass(frozen=True)
class WeightedTicTacToe:
    weights: tuple[int, ...] = (0, 0, 0, 0, 1, 0, 0, 0, 0)

    def lines(self):
        n = isqrt(len(self.weights))
        for i in range(n):
            yield range(i * n, i * n + n)
            yield range(i, n * n, n)
        yield range(0, n * n, n + 1)
        yield range(n - 1, n * n - 1, n - 1)

    def has_line(self, board):
        return any(
            board[line[0]] is not None and all(board[i] == board[line[0]] for i in line)
            for line in self.lines()
        )

    def mover(self, board):
        return (len(board) - board.count(None)) % 2

    def initial_state(self):
        return (None,) * len(self.weights)

    def legal_moves(self, board):
        if self.has_line(board):
            return []
        return [i for i, cell in enumerate(board) if cell is None]

    def play(self, board, i):
        return Step(board[:i] + (self.mover(board),) + board[i + 1 :])

    def final_gain(self, board):
        if self.has_line(board):
            return -1
        me = self.mover(board)
        lead = sum(w if cell == me else -w for w, cell in zip(self.weights, board))
        return 1 if lead > 0 else -1


TRUTH = [
    ({}, 1, "ABC349 E sample 1: Takahashi"),
    ({"weights": (-1, 1, 0, -4, -2, -5, -4, -1, -5)}, -1, "ABC349 E sample 2: Aoki"),
]
LARGE = {"weights": (1, *(2 * w for w in random.Random(1).choices(range(-50, 50), k=15)))}
