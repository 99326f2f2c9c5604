"""Corner-to-corner polyomino placement, a point for each square covered."""

from copy import deepcopy
from dataclasses import dataclass

from cgframe import Step

SHAPES = {
    "I1": [(0, 0)],
    "I2": [(0, 0), (0, 1)],
    "V3": [(0, 0), (0, 1), (1, 0)],
    "I3": [(0, 0), (0, 1), (0, 2)],
    "O4": [(0, 0), (0, 1), (1, 0), (1, 1)],
    "T4": [(0, 0), (0, 1), (0, 2), (1, 1)],
}
SIDES = [(0, 1), (1, 0), (0, -1), (-1, 0)]
CORNERS = [(1, 1), (1, -1), (-1, 1), (-1, -1)]


def rotations(shape):
    result = []
    for _ in range(4):
        shape = [(y, -x) for x, y in shape]
        min_x = min(x for x, y in shape)
        min_y = min(y for x, y in shape)
        shape = sorted((x - min_x, y - min_y) for x, y in shape)
        if shape not in result:
            result.append(shape)
    return result


ORIENTATIONS = {name: rotations(shape) for name, shape in SHAPES.items()}


@dataclass
class Player:
    id: int
    home: tuple
    hand: list
    score: int = 0


@dataclass
class Table:
    grid: list
    players: list
    current: int = 0

    def owner(self, x, y):
        if 0 <= y < len(self.grid) and 0 <= x < len(self.grid[y]):
            return self.grid[y][x]
        return -1

    def fits(self, player, cells):
        if any(self.owner(x, y) != 0 for x, y in cells):
            return False
        if player.score == 0:
            return player.home in cells
        if any(self.owner(x + dx, y + dy) == player.id for x, y in cells for dx, dy in SIDES):
            return False
        return any(self.owner(x + dx, y + dy) == player.id for x, y in cells for dx, dy in CORNERS)

    def placements(self, player):
        for name in reversed(player.hand):
            for shape in ORIENTATIONS[name]:
                for y in range(len(self.grid)):
                    for x in range(len(self.grid[0])):
                        cells = tuple((x + dx, y + dy) for dx, dy in shape)
                        if self.fits(player, cells):
                            yield name, cells


class CornerTiles:
    def __init__(self, width=4, height=4, pieces=3):
        self.width = width
        self.height = height
        self.names = list(SHAPES)[:pieces]

    def initial_state(self):
        players = [
            Player(1, (0, 0), self.names.copy()),
            Player(2, (self.width - 1, self.height - 1), self.names.copy()),
        ]
        return Table([[0] * self.width for _ in range(self.height)], players)

    def legal_moves(self, state):
        return list(state.placements(state.players[state.current]))

    def play(self, state, move):
        name, cells = move
        table = deepcopy(state)
        player = table.players[table.current]
        for x, y in cells:
            table.grid[y][x] = player.id
        player.hand.remove(name)
        player.score += len(cells)
        blocked = next(table.placements(table.players[1 - table.current]), None) is None
        if not blocked:
            table.current = 1 - table.current
        return Step(table, len(cells), blocked)


TRUTH = [
    ({"width": 3, "height": 3, "pieces": 3}, 0),
    ({"width": 4, "height": 4, "pieces": 2}, 0),
    ({"width": 3, "height": 4, "pieces": 3}, 0),
]
LARGE = {"width": 5, "height": 5, "pieces": 6}
