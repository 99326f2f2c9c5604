"""Pentago with 2x2 blocks: place a marble, then give one block a quarter turn."""

from copy import deepcopy

from cgframe import Step


def rotate(block, clockwise):
    if clockwise:
        return [list(row) for row in zip(*block[::-1])]
    return [list(row) for row in zip(*block)][::-1]


class Pentago:
    def __init__(self, blocks_down=1, blocks_across=2, goal=3):
        self.h = 2 * blocks_down
        self.w = 2 * blocks_across
        self.corners = [(y, x) for y in range(0, self.h, 2) for x in range(0, self.w, 2)]
        self.windows = []
        for y in range(self.h):
            for x in range(self.w):
                for dy, dx in (0, 1), (1, 0), (1, 1), (1, -1):
                    window = [(y + i * dy, x + i * dx) for i in range(goal)]
                    if all(0 <= a < self.h and 0 <= b < self.w for a, b in window):
                        self.windows.append(window)

    def initial_state(self):
        return dict(grid=[["-"] * self.w for _ in range(self.h)], players=["w", "b"])

    def winners(self, grid):
        found = set()
        for window in self.windows:
            marbles = {grid[y][x] for y, x in window}
            if len(marbles) == 1:
                found |= marbles
        return found - {"-"}

    def legal_moves(self, state):
        grid = state["grid"]
        if self.winners(grid):
            return []
        holes = [(y, x) for y in range(self.h) for x in range(self.w) if grid[y][x] == "-"]
        return [
            (y, x, block, way)
            for y, x in holes
            for block in range(len(self.corners))
            for way in "LR"
        ]

    def play(self, state, move):
        y, x, block, way = move
        state = deepcopy(state)
        grid = state["grid"]
        grid[y][x] = state["players"][0]
        top, left = self.corners[block]
        turned = rotate([row[left : left + 2] for row in grid[top : top + 2]], way == "R")
        for i, row in enumerate(turned):
            grid[top + i][left : left + 2] = row
        state["players"].reverse()
        return Step(state)

    def final_gain(self, state):
        me, you = state["players"]
        winners = self.winners(state["grid"])
        return (me in winners) - (you in winners)


TRUTH = [({"blocks_across": 1, "goal": 2}, 1), ({"goal": 2}, 1), ({}, 1)]
LARGE = {"blocks_across": 3, "goal": 3}
