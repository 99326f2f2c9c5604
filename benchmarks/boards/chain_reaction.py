"""Chain Reaction."""

import copy

from cgframe import Step

players = ["red", "green"]


class Cell:
    def __init__(self):
        self.orbs = 0
        self.owner = None

    def __eq__(self, other):
        return self.orbs == other.orbs and self.owner == other.owner

    def __hash__(self):
        return hash((self.orbs, self.owner))


def neighbours(grid, x, y):
    out = []
    if x > 0:
        out.append((x - 1, y))
    if x < len(grid) - 1:
        out.append((x + 1, y))
    if y > 0:
        out.append((x, y - 1))
    if y < len(grid[0]) - 1:
        out.append((x, y + 1))
    return out


def countOrbs(grid, color):
    total = 0
    for column in grid:
        for cell in column:
            if cell.owner == color:
                total += cell.orbs
    return total


def addOrb(grid, x, y, color, enemy):
    pending = [(x, y)]
    while len(pending) > 0:
        x, y = pending.pop(0)
        cell = grid[x][y]
        cell.orbs += 1
        cell.owner = color
        if countOrbs(grid, enemy) == 0:
            break  # otherwise it can explode forever
        around = neighbours(grid, x, y)
        if cell.orbs >= len(around):
            cell.orbs = 0
            cell.owner = None
            pending.extend(around)


class ChainReaction:
    def __init__(self, cols=2, rows=3):
        self.cols = cols
        self.rows = rows

    def initial_state(self):
        return {"grid": [[Cell() for y in range(self.rows)] for x in range(self.cols)], "turns": 0}

    def legal_moves(self, state):
        color = players[state["turns"] % 2]
        if state["turns"] >= 2 and countOrbs(state["grid"], color) == 0:
            return []
        moves = []
        for x in range(self.cols):
            for y in range(self.rows):
                if state["grid"][x][y].owner in (None, color):
                    moves.append((x, y))
        return moves

    def play(self, state, move):
        state = copy.deepcopy(state)
        addOrb(
            state["grid"],
            move[0],
            move[1],
            players[state["turns"] % 2],
            players[(state["turns"] + 1) % 2],
        )
        state["turns"] += 1
        return Step(state)

    def final_gain(self, state):
        return -1


TRUTH = [
    ({"cols": 2, "rows": 2}, -1),
    ({"cols": 1, "rows": 3}, 1),
    ({"cols": 1, "rows": 4}, 1),
]
LARGE = {"cols": 2, "rows": 4}
