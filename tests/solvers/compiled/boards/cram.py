"""Cram: both players lay dominoes either way, and the last to lay one wins."""

from cgframe import Step


class Cram:
    def __init__(self, width=4, height=3):
        self.cells = [(x, y) for x in range(width) for y in range(height)]

    def initial_state(self):
        return {"free": set(self.cells)}

    def legal_moves(self, state):
        free = state["free"]
        dominoes = []
        for x, y in self.cells:
            if (x, y) not in free:
                continue
            if (x + 1, y) in free:
                dominoes.append(((x, y), (x + 1, y)))
            if (x, y + 1) in free:
                dominoes.append(((x, y), (x, y + 1)))
        return dominoes

    def play(self, state, domino):
        free = state["free"].copy()
        free -= set(domino)
        return Step({"free": free})

    def final_gain(self, state):
        return -1


TRUTH = [({}, 1), ({"width": 3, "height": 3}, -1), ({"width": 5, "height": 2}, 1)]
LARGE = {"width": 4, "height": 6}
