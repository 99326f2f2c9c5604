"""Hexapawn: pawns step forward or capture diagonally; reaching the far rank or leaving no move wins."""

from dataclasses import dataclass
from typing import NamedTuple

from cgframe import Step


class Pawns(NamedTuple):
    white: int
    black: int
    white_to_move: bool


class Move(NamedTuple):
    source: int
    target: int


@dataclass(frozen=True)
class Hexapawn:
    ranks: int = 3
    files: int = 3

    @property
    def bottom(self):
        return (1 << self.files) - 1

    @property
    def top(self):
        return self.bottom << (self.ranks - 1) * self.files

    def initial_state(self):
        return Pawns(self.bottom, self.top, True)

    def legal_moves(self, p):
        if p.white & self.top or p.black & self.bottom:
            return []
        mine, theirs = (p.white, p.black) if p.white_to_move else (p.black, p.white)
        forward = self.files if p.white_to_move else -self.files
        moves = []
        for s in range(self.ranks * self.files):
            if not mine >> s & 1:
                continue
            ahead = s + forward
            if not (mine | theirs) >> ahead & 1:
                moves.append(Move(s, ahead))
            for side in (-1, 1):
                if 0 <= s % self.files + side < self.files and theirs >> (ahead + side) & 1:
                    moves.append(Move(s, ahead + side))
        return moves

    def play(self, p, m):
        path, hit = 1 << m.source | 1 << m.target, 1 << m.target
        if p.white_to_move:
            return Step(Pawns(p.white ^ path, p.black & ~hit, False))
        return Step(Pawns(p.white & ~hit, p.black ^ path, True))

    def final_gain(self, p):
        return -1


TRUTH = [
    ({}, -1, "Gardner 1962: the second player wins (not looked up; memo agrees)"),
    ({"ranks": 4, "files": 4}, 1, "Octapawn: the first player wins (not looked up; memo agrees)"),
]
LARGE = {"ranks": 6, "files": 6}
