"""LeetCode 1690: discard an end stone and score what remains."""

import random
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from cgframe import Step


@dataclass(frozen=True)
class StoneGame7:
    stones: tuple[int, ...] = (5, 3, 1, 4, 2)

    @cached_property
    def prefix(self):
        return [0, *accumulate(self.stones)]

    def initial_state(self):
        return 0, len(self.stones)

    def legal_moves(self, state):
        lo, hi = state
        return [(lo + 1, hi), (lo, hi - 1)] if hi - lo > 1 else []

    def play(self, state, move):
        lo, hi = move
        return Step(move, gain=self.prefix[hi] - self.prefix[lo])


TRUTH = [
    ({}, 6, "LeetCode 1690 example 1"),
    ({"stones": (7, 90, 5, 1, 100, 10, 10, 2)}, 122, "LeetCode 1690 example 2"),
]
LARGE = {"stones": tuple(random.Random(1).choices(range(1, 1001), k=1000))}
