"""Three in a row with cups, where a bigger cup may cover a smaller one."""

import logging
from collections import Counter
from dataclasses import dataclass

from cgframe import Step

logger = logging.getLogger(__name__)

WIN_LINES = (
    (0, 1, 2),
    (3, 4, 5),
    (6, 7, 8),
    (0, 3, 6),
    (1, 4, 7),
    (2, 5, 8),
    (0, 4, 8),
    (2, 4, 6),
)


@dataclass(frozen=True)
class Cup:
    color: str
    size: int


@dataclass(frozen=True)
class Placement:
    square: int
    size: int

    def __str__(self):
        return f"{self.size}@{self.square}"


class Board:
    def __init__(self, sizes=()):
        self.stacks = [[] for _ in range(9)]
        self.reserve = {"orange": Counter(sizes), "blue": Counter(sizes)}
        self.turn = "orange"

    def copy(self):
        new = Board.__new__(Board)
        new.stacks = [list(stack) for stack in self.stacks]
        new.reserve = {color: cups.copy() for color, cups in self.reserve.items()}
        new.turn = self.turn
        return new

    def top(self, square):
        return self.stacks[square][-1] if self.stacks[square] else None

    def winner(self):
        for line in WIN_LINES:
            tops = [self.top(square) for square in line]
            if all(tops) and len({cup.color for cup in tops}) == 1:
                return tops[0].color
        return None

    def make_move(self, move):
        logger.debug("%s plays %s", self.turn, move)
        self.reserve[self.turn][move.size] -= 1
        self.stacks[move.square].append(Cup(self.turn, move.size))
        self.turn = "blue" if self.turn == "orange" else "orange"

    def __eq__(self, other):
        return (self.stacks, self.turn) == (other.stacks, other.turn)

    def __hash__(self):
        return hash((tuple(tuple(stack) for stack in self.stacks), self.turn))


class NestedCups:
    def __init__(self, small=2, medium=1, large=0):
        self.sizes = [3] * large + [2] * medium + [1] * small

    def initial_state(self):
        return Board(self.sizes)

    def legal_moves(self, board):
        if board.winner():
            return []
        return [
            Placement(square, size)
            for size, left in board.reserve[board.turn].items()
            if left > 0
            for square in range(9)
            if board.top(square) is None or board.top(square).size < size
        ]

    def play(self, board, move):
        new = board.copy()
        new.make_move(move)
        return Step(new)

    def final_gain(self, board):
        return -1 if board.winner() else 0


TRUTH = [
    ({"small": 1, "medium": 1, "large": 0}, 0),
    ({"small": 2, "medium": 0, "large": 0}, 0),
]
LARGE = {"small": 2, "medium": 2, "large": 0}
