"""Capture Go: the first capture wins and there is no passing."""

import copy
import enum
from collections import namedtuple

from cgframe import Step


class Player(enum.Enum):
    black = 1
    white = 2

    @property
    def other(self):
        return Player.white if self == Player.black else Player.black


class Point(namedtuple("Point", "row col")):
    def neighbors(self):
        return [
            Point(self.row + dr, self.col + dc) for dr, dc in ((-1, 0), (1, 0), (0, -1), (0, 1))
        ]


class Goban:
    def __init__(self, num_rows, num_cols):
        self.num_rows = num_rows
        self.num_cols = num_cols
        self._stones = {}
        self.captured = 0

    def contains(self, point):
        return 1 <= point.row <= self.num_rows and 1 <= point.col <= self.num_cols

    def get(self, point):
        return self._stones.get(point)

    def group_at(self, point):
        color = self.get(point)
        group, liberties, frontier = {point}, set(), [point]
        while frontier:
            for neighbor in frontier.pop().neighbors():
                if not self.contains(neighbor) or neighbor in group:
                    continue
                if self.get(neighbor) is None:
                    liberties.add(neighbor)
                elif self.get(neighbor) == color:
                    group.add(neighbor)
                    frontier.append(neighbor)
        return group, liberties

    def place_stone(self, player, point):
        assert self.get(point) is None
        self._stones[point] = player
        for neighbor in point.neighbors():
            if self.get(neighbor) == player.other:
                group, liberties = self.group_at(neighbor)
                if not liberties:
                    self.captured += len(group)
                    for stone in group:
                        del self._stones[stone]

    def copy(self):
        board = copy.copy(self)
        board._stones = dict(self._stones)
        return board

    def __eq__(self, other):
        return isinstance(other, Goban) and self.__dict__ == other.__dict__

    def __hash__(self):
        return hash(frozenset(self._stones.items()))


class CaptureGo:
    def __init__(self, rows=3, cols=3):
        self.rows = rows
        self.cols = cols

    def initial_state(self):
        return Goban(self.rows, self.cols), Player.black

    def is_suicide(self, board, player, point):
        trial = board.copy()
        trial.place_stone(player, point)
        _, liberties = trial.group_at(point)
        return len(liberties) == 0

    def legal_moves(self, state):
        board, player = state
        if board.captured:
            return []
        moves = []
        for row in range(1, self.rows + 1):
            for col in range(1, self.cols + 1):
                point = Point(row=row, col=col)
                if board.get(point) is None and not self.is_suicide(board, player, point):
                    moves.append(point)
        return moves

    def play(self, state, move):
        board, player = state
        next_board = board.copy()
        next_board.place_stone(player, move)
        return Step((next_board, player.other))

    def final_gain(self, state):
        return -1


TRUTH = [
    ({"rows": 2, "cols": 2}, -1),
    ({"rows": 2, "cols": 3}, -1),
    ({"rows": 1, "cols": 5}, 1),
]
LARGE = {"rows": 2, "cols": 7}
