"""Clobber: move onto a neighbouring enemy stone; whoever cannot move loses."""

from __future__ import annotations

from dataclasses import dataclass, field

from cgframe import Step

Square = tuple[int, int]


@dataclass
class Stones:
    black: set[Square] = field(default_factory=set)
    white: set[Square] = field(default_factory=set)
    black_to_move: bool = True

    @property
    def own(self) -> set[Square]:
        return self.black if self.black_to_move else self.white

    @property
    def enemy(self) -> set[Square]:
        return self.white if self.black_to_move else self.black

    def clone(self) -> Stones:
        return Stones(set(self.black), set(self.white), self.black_to_move)


class Clobber:
    def __init__(self, rows: int = 3, cols: int = 3):
        self.rows = rows
        self.cols = cols

    def initial_state(self) -> Stones:
        stones = Stones()
        for y in range(self.rows):
            for x in range(self.cols):
                (stones.white if (x + y) % 2 else stones.black).add((x, y))
        return stones

    def legal_moves(self, state: Stones) -> list[tuple[Square, Square]]:
        return [
            ((x, y), target)
            for x, y in sorted(state.own)
            for target in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1))
            if target in state.enemy
        ]

    def play(self, state: Stones, move: tuple[Square, Square]) -> Step:
        source, target = move
        after = state.clone()
        after.own.remove(source)
        after.enemy.discard(target)
        after.own.add(target)
        after.black_to_move = not after.black_to_move
        return Step(after)

    def final_gain(self, state: Stones) -> int:
        return -1


TRUTH = [({}, 1), ({"rows": 2, "cols": 3}, -1), ({"rows": 2, "cols": 5}, 1)]
LARGE = {"rows": 3, "cols": 6}
