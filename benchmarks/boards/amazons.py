"""The Game of the Amazons with one queen each."""

from dataclasses import dataclass
from enum import Enum
from typing import Iterator, List, NamedTuple

from cgframe import Step


class Cell(Enum):
    EMPTY = "."
    WHITE = "W"
    BLACK = "B"
    ARROW = "x"

    @property
    def opposite(self) -> "Cell":
        return Cell.BLACK if self is Cell.WHITE else Cell.WHITE


class Square(NamedTuple):
    row: int
    col: int


class Move(NamedTuple):
    start: Square
    end: Square
    arrow: Square


@dataclass
class Position:
    grid: List[List[Cell]]
    turn: Cell = Cell.WHITE

    def __getitem__(self, square: Square) -> Cell:
        return self.grid[square.row][square.col]

    def __setitem__(self, square: Square, value: Cell) -> None:
        self.grid[square.row][square.col] = value

    def copy(self) -> "Position":
        return Position([row.copy() for row in self.grid], self.turn)

    def queens(self) -> List[Square]:
        return [
            Square(r, c)
            for r, row in enumerate(self.grid)
            for c, cell in enumerate(row)
            if cell is self.turn
        ]

    def reachable(self, origin: Square) -> Iterator[Square]:
        for dr in (-1, 0, 1):
            for dc in (-1, 0, 1):
                if dr == dc == 0:
                    continue
                r, c = origin.row + dr, origin.col + dc
                while (
                    0 <= r < len(self.grid)
                    and 0 <= c < len(self.grid[0])
                    and self.grid[r][c] is Cell.EMPTY
                ):
                    yield Square(r, c)
                    r, c = r + dr, c + dc


class Amazons:
    def __init__(self, rows: int = 3, cols: int = 3):
        self.rows = rows
        self.cols = cols

    def initial_state(self) -> Position:
        position = Position([[Cell.EMPTY] * self.cols for _ in range(self.rows)])
        position[Square(0, 0)] = Cell.WHITE
        position[Square(self.rows - 1, self.cols - 1)] = Cell.BLACK
        return position

    def legal_moves(self, state: Position) -> List[Move]:
        moves: List[Move] = []
        for start in state.queens():
            lifted = state.copy()
            lifted[start] = Cell.EMPTY
            for end in lifted.reachable(start):
                moves.extend(Move(start, end, arrow) for arrow in lifted.reachable(end))
        return moves

    def play(self, state: Position, move: Move) -> Step:
        after = state.copy()
        after[move.start] = Cell.EMPTY
        after[move.end] = state.turn
        after[move.arrow] = Cell.ARROW
        after.turn = state.turn.opposite
        return Step(after)

    def final_gain(self, state: Position) -> int:
        return -1


TRUTH = [
    ({"rows": 2, "cols": 3}, 1),
    ({"rows": 1, "cols": 5}, 1),
    ({"rows": 2, "cols": 2}, -1),
]
LARGE = {"rows": 3, "cols": 4}
