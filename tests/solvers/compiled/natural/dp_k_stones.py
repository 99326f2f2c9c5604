"""AtCoder DP K: remove an allowed number of stones; whoever cannot, loses."""

from dataclasses import dataclass

from cgframe import Step


@dataclass(frozen=True)
class Stones:
    allowed: tuple[int, ...] = (2, 3)
    pile: int = 20

    def initial_state(self):
        return self.pile

    def legal_moves(self, left):
        return [a for a in self.allowed if a <= left]

    def play(self, left, take):
        return Step(left - take)

    def final_gain(self, left):
        return -1


TRUTH = [
    (
        {"allowed": (2, 3), "pile": 4},
        1,
        "AtCoder dp_k sample 1: First (not looked up; memo agrees)",
    ),
    (
        {"allowed": (2, 3), "pile": 5},
        -1,
        "AtCoder dp_k sample 2: Second (not looked up; memo agrees)",
    ),
    (
        {"allowed": (2, 3), "pile": 7},
        1,
        "AtCoder dp_k sample 3: First (not looked up; memo agrees)",
    ),
    (
        {"allowed": (1, 2, 3), "pile": 20},
        -1,
        "AtCoder dp_k sample 4: Second (not looked up; memo agrees)",
    ),
    (
        {"allowed": (1,), "pile": 100000},
        -1,
        "AtCoder dp_k sample 6: Second (not looked up; memo agrees)",
    ),
]
LARGE = {"allowed": tuple(range(1, 101)), "pile": 100000}
