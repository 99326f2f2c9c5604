"""UVa 10891: take any number of values from one end and score them."""

import random
from dataclasses import dataclass
from enum import Enum, auto

from cgframe import Step


class End(Enum):
    LEFT = auto()
    RIGHT = auto()


@dataclass(frozen=True)
class GameOfSum:
    values: tuple[int, ...] = (4, -10, -20, 7)

    def initial_state(self):
        return 0, len(self.values)

    def legal_moves(self, state):
        lo, hi = state
        return [(end, k) for end in End for k in range(1, hi - lo + 1)]

    def play(self, state, move):
        lo, hi = state
        match move:
            case (End.LEFT, k):
                return Step((lo + k, hi), gain=sum(self.values[lo : lo + k]))
            case (End.RIGHT, k):
                return Step((lo, hi - k), gain=sum(self.values[hi - k : hi]))


TRUTH = [({}, 7, "UVa 10891 sample 1"), ({"values": (1, 2, 3, 4)}, 10, "UVa 10891 sample 2")]
LARGE = {"values": tuple(random.Random(1).choices(range(-1000, 1000), k=300))}
