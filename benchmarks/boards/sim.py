"""Sim, the game of avoiding a triangle in your own colour."""

from itertools import combinations

from cgframe import Step


def has_triangle(edges, n):
    return any({(a, b), (a, c), (b, c)} <= edges for a, b, c in combinations(range(n), 3))


class Sim:
    def __init__(self, dots=5, missing=0):
        self.dots = dots
        self.edges = list(combinations(range(dots), 2))[missing:]

    def initial_state(self):
        return {"red": set(), "blue": set(), "turn": "red"}

    def loser(self, state):
        for colour in ("red", "blue"):
            if has_triangle(state[colour], self.dots):
                return colour

    def legal_moves(self, state):
        if self.loser(state):
            return []
        taken = state["red"] | state["blue"]
        return [e for e in self.edges if e not in taken]

    def play(self, state, edge):
        new = {"red": set(state["red"]), "blue": set(state["blue"])}
        new[state["turn"]].add(edge)
        new["turn"] = "blue" if state["turn"] == "red" else "red"
        return Step(new)

    def final_gain(self, state):
        return 1 if self.loser(state) else 0


TRUTH = [
    ({"dots": 4, "missing": 0}, 0),
    ({"dots": 5, "missing": 3}, 0),
]
LARGE = {"dots": 6, "missing": 1}
