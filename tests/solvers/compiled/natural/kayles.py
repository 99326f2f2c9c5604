"""Kayles: knock down one pin or two adjacent ones; whoever takes the last pin wins."""

from dataclasses import dataclass

from cgframe import Step


@dataclass(frozen=True)
class Kayles:
    groups: tuple[int, ...] = (12,)

    def initial_state(self):
        return tuple(sorted(self.groups))

    def legal_moves(self, groups):
        for i, n in enumerate(groups):
            for down in (1, 2):
                for left in range((n - down) // 2 + 1):
                    yield i, left, n - down - left

    def play(self, groups, move):
        i, left, right = move
        rest = groups[:i] + groups[i + 1 :] + (left, right)
        return Step(tuple(sorted(n for n in rest if n)))

    def final_gain(self, groups):
        return -1


TRUTH = [
    ({}, 1, "mirror strategy: one row is a first-player win"),
    ({"groups": (1, 4)}, -1, "OEIS A002186: G(1) = G(4) = 1 (not looked up; memo agrees)"),
    ({"groups": (5, 9)}, -1, "OEIS A002186: G(5) = G(9) = 4 (not looked up; memo agrees)"),
    ({"groups": (5, 6)}, 1, "OEIS A002186: 4 xor 3 (not looked up; memo agrees)"),
]
LARGE = {"groups": (55,)}
