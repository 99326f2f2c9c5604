"""Toads and Frogs on several lanes."""

import re

from cgframe import Step

PATTERNS = {"T": re.compile(r"TF?\."), "F": re.compile(r"\.T?F")}


class ToadsAndFrogs:
    def __init__(self, each=2, gaps=2, lanes=1):
        self.start = "|".join(["T" * each + "." * gaps + "F" * each] * lanes)

    def initial_state(self):
        return self.start, "T"

    def legal_moves(self, state):
        s, who = state
        return [m.span() for m in PATTERNS[who].finditer(s)]

    def play(self, state, move):
        s, who = state
        a, b = move
        # a step and a hop both just reverse the matched bit
        return Step((s[:a] + s[a:b][::-1] + s[b:], "F" if who == "T" else "T"))

    def final_gain(self, state):
        return -1


TRUTH = [
    ({"each": 2, "gaps": 2, "lanes": 1}, 1),
    ({"each": 3, "gaps": 2, "lanes": 1}, 1),
    ({"each": 2, "gaps": 1, "lanes": 2}, -1),
]
LARGE = {"each": 3, "gaps": 3, "lanes": 2}
