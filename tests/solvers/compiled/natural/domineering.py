"""Domineering: the first player lays dominoes upright, the second flat; being stuck loses."""

from dataclasses import dataclass
from itertools import product

from cgframe import Step


@dataclass(frozen=True)
class Domineering:
    rows: int = 4
    cols: int = 4

    def initial_state(self):
        return frozenset(product(range(self.rows), range(self.cols))), True

    def legal_moves(self, state):
        free, vertical = state
        dr, dc = (1, 0) if vertical else (0, 1)
        return [((r, c), other) for r, c in sorted(free) if (other := (r + dr, c + dc)) in free]

    def play(self, state, domino):
        free, vertical = state
        return Step((free.difference(domino), not vertical))

    def final_gain(self, state):
        return -1


TRUTH = [
    (
        {},
        1,
        "Breuker, Uiterwijk, van den Herik 2000: 4x4 first player (not looked up; memo agrees)",
    ),
    ({"rows": 3, "cols": 3}, 1, "same: 3x3 first player"),
    ({"rows": 2, "cols": 2}, 1, "same: 2x2 first player"),
]
LARGE = {"rows": 6, "cols": 6}
