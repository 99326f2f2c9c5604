"""Penguins sliding over ice floes to collect fish."""

import random
from dataclasses import dataclass, field, replace

from cgframe import Step

HEX_DIRECTIONS = [(1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1)]


@dataclass
class Penguin:
    owner: int
    q: int
    r: int

    @property
    def pos(self):
        return (self.q, self.r)


@dataclass
class Ice:
    fish: dict
    penguins: list = field(default_factory=list)
    turn: int = 0


class IceFloes:
    def __init__(self, width=3, height=3, penguins=1, seed=1):
        rng = random.Random(seed)
        self.tiles = {
            (q, r): rng.choice([1, 1, 1, 2, 2, 3]) for q in range(width) for r in range(height)
        }
        self.starts = []
        for i in range(penguins):
            self.starts.append(Penguin(0, i, 0))
            self.starts.append(Penguin(1, width - 1 - i, height - 1))

    def initial_state(self):
        ice = Ice(dict(self.tiles), [replace(p) for p in self.starts])
        for penguin in ice.penguins:
            del ice.fish[penguin.pos]
        return ice

    @staticmethod
    def slides(ice, player):
        found = []
        for index, penguin in enumerate(ice.penguins):
            if penguin.owner != player:
                continue
            for dq, dr in HEX_DIRECTIONS:
                q, r = penguin.pos
                while (target := (q + dq, r + dr)) in ice.fish:
                    found.append((index, target))
                    q, r = target
        return found

    def legal_moves(self, ice):
        return sorted(self.slides(ice, ice.turn), key=lambda m: ice.fish[m[1]], reverse=True)

    def play(self, ice, move):
        index, target = move
        new = replace(ice, fish=ice.fish.copy(), penguins=[replace(p) for p in ice.penguins])
        penguin = new.penguins[index]
        penguin.q, penguin.r = target
        caught = new.fish.pop(target)
        # a player who is stuck is skipped
        if self.slides(new, 1 - ice.turn):
            new.turn = 1 - ice.turn
        return Step(new, caught, new.turn == ice.turn)


TRUTH = [
    ({"width": 3, "height": 3, "penguins": 1, "seed": 1}, 2),
    ({"width": 4, "height": 2, "penguins": 1, "seed": 2}, 0),
    ({"width": 3, "height": 3, "penguins": 2, "seed": 3}, 0),
]
LARGE = {"width": 6, "height": 3, "penguins": 1, "seed": 1}
