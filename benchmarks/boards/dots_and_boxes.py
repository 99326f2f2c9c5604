"""Dots and Boxes."""

from __future__ import annotations

import copy
from dataclasses import dataclass, field

from cgframe import Step


@dataclass
class GameState:
    horizontal: list[list[bool]]
    vertical: list[list[bool]]
    scores: list[int] = field(default_factory=lambda: [0, 0])
    current_player: int = 0

    def is_box_complete(self, row: int, col: int) -> bool:
        return (
            self.horizontal[row][col]
            and self.horizontal[row + 1][col]
            and self.vertical[row][col]
            and self.vertical[row][col + 1]
        )


class DotsAndBoxes:
    def __init__(self, rows: int = 2, cols: int = 2) -> None:
        self.rows = rows
        self.cols = cols

    def initial_state(self) -> GameState:
        return GameState(
            horizontal=[[False] * self.cols for _ in range(self.rows + 1)],
            vertical=[[False] * (self.cols + 1) for _ in range(self.rows)],
        )

    def legal_moves(self, state: GameState) -> list[tuple[str, int, int]]:
        moves = []
        for kind, lines in (("h", state.horizontal), ("v", state.vertical)):
            for r, row in enumerate(lines):
                for c, drawn in enumerate(row):
                    if not drawn:
                        moves.append((kind, r, c))
        return moves

    def play(self, state: GameState, move: tuple[str, int, int]) -> Step:
        kind, r, c = move
        new_state = copy.deepcopy(state)
        if kind == "h":
            new_state.horizontal[r][c] = True
            touching = [(r - 1, c), (r, c)]
        elif kind == "v":
            new_state.vertical[r][c] = True
            touching = [(r, c - 1), (r, c)]
        else:
            raise ValueError(f"Unknown line type: {kind!r}")

        completed = 0
        for row, col in touching:
            if (
                0 <= row < self.rows
                and 0 <= col < self.cols
                and new_state.is_box_complete(row, col)
            ):
                completed += 1

        if completed:
            new_state.scores[new_state.current_player] += completed
        else:
            new_state.current_player = 1 - new_state.current_player
        return Step(new_state, gain=completed, extra_turn=completed > 0)


TRUTH = [
    ({"rows": 1, "cols": 1}, -1),
    ({"rows": 1, "cols": 2}, 0),
]
LARGE = {"rows": 2, "cols": 3}
