"""Quarto on a reduced board."""

import copy
import itertools
from dataclasses import dataclass
from typing import List, Optional, Tuple

from cgframe import Step

Piece = Tuple[int, ...]


@dataclass
class State:
    board: List[List[Optional[Piece]]]
    available: List[Piece]
    selected: Optional[Piece] = None
    won: bool = False


def share_attribute(line) -> bool:
    if None in line:
        return False
    return any(len(set(values)) == 1 for values in zip(*line))


def check_quarto(board) -> bool:
    n = len(board)
    lines = list(board)
    lines += [list(column) for column in zip(*board)]
    lines.append([board[i][i] for i in range(n)])
    lines.append([board[i][n - 1 - i] for i in range(n)])
    return any(map(share_attribute, lines))


class Quarto:
    """A turn has two parts: place the piece you were given, then pick one for the opponent."""

    def __init__(self, size=3, attributes=3, pieces=4):
        self.size = size
        self.pieces = list(itertools.product((0, 1), repeat=attributes))[:pieces]

    def initial_state(self):
        return State([[None] * self.size for _ in range(self.size)], list(self.pieces))

    def legal_moves(self, state):
        if state.won:
            return []
        if state.selected is None:
            return [("give", piece) for piece in state.available]
        return [
            ("place", (y, x))
            for y, x in itertools.product(range(self.size), repeat=2)
            if state.board[y][x] is None
        ]

    def play(self, state, move):
        action, argument = move
        state = copy.deepcopy(state)
        if action == "give":
            state.available.remove(argument)
            state.selected = argument
            return Step(state)
        y, x = argument
        state.board[y][x] = state.selected
        state.selected = None
        state.won = check_quarto(state.board)
        return Step(state, int(state.won), True)


TRUTH = [
    ({"size": 2, "attributes": 2, "pieces": 4}, -1),
    ({"size": 2, "attributes": 2, "pieces": 2}, 1),
    ({"size": 3, "attributes": 2, "pieces": 3}, 0),
]
LARGE = {"size": 3, "attributes": 3, "pieces": 6}
