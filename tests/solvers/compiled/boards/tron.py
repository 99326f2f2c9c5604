"""Tron light cycles, with the riders moving in turn."""

import copy
from enum import Enum, IntEnum

from cgframe import Step


class Tile(IntEnum):
    OPEN = 0
    WALL = 1


class Direction(Enum):
    UP = (0, -1)
    RIGHT = (1, 0)
    DOWN = (0, 1)
    LEFT = (-1, 0)


class Cycle:
    def __init__(self, x, y):
        self.x = x
        self.y = y

    @property
    def position(self):
        return self.x, self.y

    def ahead(self, direction):
        dx, dy = direction.value
        return self.x + dx, self.y + dy

    def advance(self, direction):
        self.x, self.y = self.ahead(direction)


class Arena:
    def __init__(self, width, height):
        # a border of walls saves checking bounds
        self.tiles = [[Tile.WALL] * (width + 2)]
        self.tiles += [[Tile.WALL] + [Tile.OPEN] * width + [Tile.WALL] for _ in range(height)]
        self.tiles += [[Tile.WALL] * (width + 2)]
        self.cycles = [Cycle(1, 1), Cycle(width, height)]
        self.ptm = 0
        for cycle in self.cycles:
            self.tiles[cycle.y][cycle.x] = Tile.WALL

    def is_open(self, x, y):
        return self.tiles[y][x] == Tile.OPEN

    def clone(self):
        twin = copy.copy(self)
        twin.tiles = [row.copy() for row in self.tiles]
        twin.cycles = [copy.copy(cycle) for cycle in self.cycles]
        return twin

    def signature(self):
        return (
            tuple(t for row in self.tiles for t in row),
            tuple(c.position for c in self.cycles),
            self.ptm,
        )

    def __eq__(self, other):
        return self.signature() == other.signature()

    def __hash__(self):
        return hash(self.signature())


class Tron:
    def __init__(self, width=4, height=3):
        self.width = width
        self.height = height

    def initial_state(self):
        return Arena(self.width, self.height)

    def legal_moves(self, arena):
        rider = arena.cycles[arena.ptm]
        return [d for d in Direction if arena.is_open(*rider.ahead(d))]

    def play(self, arena, direction):
        arena = arena.clone()
        rider = arena.cycles[arena.ptm]
        rider.advance(direction)
        arena.tiles[rider.y][rider.x] = Tile.WALL
        arena.ptm = (arena.ptm + 1) % 2
        return Step(arena)

    def final_gain(self, arena):
        return -1


TRUTH = [({}, -1), ({"width": 3, "height": 3}, 1), ({"width": 5, "height": 3}, 1)]
LARGE = {"width": 7, "height": 6}
