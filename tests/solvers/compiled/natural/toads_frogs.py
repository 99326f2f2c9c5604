"""Toads and Frogs: toads go right, frogs left, by a step or a hop over one enemy; being stuck loses."""

from dataclasses import dataclass

from cgframe import Step

REWRITES = {
    "T": [("T.", ".T"), ("TF.", ".FT")],
    "F": [(".F", "F."), (".TF", "FT.")],
}


@dataclass(frozen=True)
class ToadsAndFrogs:
    strip: str = "TTT..FFF"

    def initial_state(self):
        return self.strip, "T"

    def legal_moves(self, state):
        strip, who = state
        return [
            (i, after)
            for before, after in REWRITES[who]
            for i in range(len(strip))
            if strip.startswith(before, i)
        ]

    def play(self, state, move):
        strip, who = state
        i, after = move
        return Step((f"{strip[:i]}{after}{strip[i + len(after) :]}", "F" if who == "T" else "T"))

    def final_gain(self, state):
        return -1


TRUTH = [
    ({"strip": "T.F"}, 1, "Winning Ways: value star (not looked up; memo agrees)"),
    ({"strip": "T..F"}, -1, "Winning Ways: value 0 (not looked up; memo agrees)"),
    ({}, 1, "memo"),
]
LARGE = {"strip": "T" * 8 + "." * 7 + "F" * 8}
