"""Order and Chaos: either player writes either mark; Order wants a line and Chaos does not."""

from __future__ import annotations

import enum
from dataclasses import dataclass, field

from cgframe import Step


class Role(enum.Enum):
    ORDER = enum.auto()
    CHAOS = enum.auto()


class Mark(str, enum.Enum):
    CROSS = "X"
    NAUGHT = "O"


@dataclass(frozen=True)
class Placement:
    row: int
    col: int
    mark: Mark


@dataclass
class GameState:
    marks: dict[tuple[int, int], Mark] = field(default_factory=dict)
    winner: Role | None = None
    history: list[Placement] = field(default_factory=list, compare=False)

    @property
    def role(self) -> Role:
        return Role.CHAOS if len(self.marks) % 2 else Role.ORDER

    @property
    def game_over(self) -> bool:
        return self.winner is not None


class OrderAndChaos:
    def __init__(self, *, rows: int = 2, cols: int = 3, line: int = 3) -> None:
        if line > max(rows, cols):
            raise ValueError(f"a line of {line} does not fit on {rows}x{cols}")
        self._squares = [divmod(i, cols) for i in range(rows * cols)]
        self._line = line

    def initial_state(self) -> GameState:
        return GameState()

    def legal_moves(self, state: GameState) -> list[Placement]:
        if state.game_over:
            return []
        return [
            Placement(*sq, mark) for sq in self._squares if sq not in state.marks for mark in Mark
        ]

    @staticmethod
    def _run(state: GameState, move: Placement, dr: int, dc: int) -> int:
        n = 1
        while state.marks.get((move.row + n * dr, move.col + n * dc)) is move.mark:
            n += 1
        return n - 1

    def play(self, state: GameState, move: Placement) -> Step:
        child = GameState(
            {**state.marks, (move.row, move.col): move.mark}, history=[*state.history, move]
        )
        longest = max(
            1 + self._run(child, move, dr, dc) + self._run(child, move, -dr, -dc)
            for dr, dc in ((1, 0), (0, 1), (1, 1), (-1, 1))
        )
        if longest >= self._line:
            child.winner = Role.ORDER
        elif len(child.marks) == len(self._squares):
            child.winner = Role.CHAOS
        return Step(child)

    def final_gain(self, state: GameState) -> int:
        return 1 if state.winner is state.role else -1


TRUTH = [
    ({"rows": 1, "cols": 5}, 1),
    ({"rows": 2, "cols": 2, "line": 2}, 1),
    ({"rows": 1, "cols": 4}, -1),
]
LARGE = {"rows": 3, "cols": 4, "line": 4}
