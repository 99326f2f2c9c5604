"""Connect Four: drop a disc in a column; four in a line wins."""

from dataclasses import dataclass

from cgframe import Step


@dataclass(frozen=True)
class ConnectFour:
    width: int = 3
    height: int = 4

    def initial_state(self):
        return ((),) * self.width, False

    def legal_moves(self, state):
        columns, over = state
        return [] if over else [x for x, col in enumerate(columns) if len(col) < self.height]

    def run(self, columns, x, y, dx, dy, disc):
        if 0 <= x < self.width and 0 <= y < len(columns[x]) and columns[x][y] == disc:
            return 1 + self.run(columns, x + dx, y + dy, dx, dy, disc)
        return 0

    def play(self, state, x):
        columns, _ = state
        disc = sum(map(len, columns)) % 2
        y = len(columns[x])
        columns = columns[:x] + (columns[x] + (disc,),) + columns[x + 1 :]
        won = any(
            self.run(columns, x, y, dx, dy, disc) + self.run(columns, x, y, -dx, -dy, disc) > 4
            for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1))
        )
        return Step((columns, won), gain=int(won))


TRUTH = [
    ({}, 0, "memo"),
    ({"width": 4, "height": 4}, 0, "Tromp's table: 4x4 is a draw (not looked up; memo agrees)"),
]
LARGE = {"width": 5, "height": 5}  # a draw: Tromp
