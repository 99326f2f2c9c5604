"""Amazons with one queen a side."""

from contextlib import contextmanager
from itertools import product
from typing import Iterator, NamedTuple

from cgframe import Step

FREE, ARROW = ".", "#"


class Point(NamedTuple):
    row: int
    col: int


class Move(NamedTuple):
    start: Point
    end: Point
    arrow: Point


class Board:
    def __init__(self, squares, turn="W"):
        self._squares = [list(row) for row in squares]
        self.turn = turn

    def __getitem__(self, point: Point) -> str:
        return self._squares[point.row][point.col]

    def __setitem__(self, point: Point, value: str) -> None:
        self._squares[point.row][point.col] = value

    def __contains__(self, point: Point) -> bool:
        return 0 <= point.row < len(self._squares) and 0 <= point.col < len(self._squares[0])

    def __eq__(self, other):
        if not isinstance(other, Board):
            return NotImplemented
        return (self._squares, self.turn) == (other._squares, other.turn)

    def __hash__(self):
        return hash(("".join("".join(row) for row in self._squares), self.turn))

    def copy(self) -> "Board":
        return Board(self._squares, self.turn)

    def queen(self) -> Point:
        return next(
            Point(r, row.index(self.turn))
            for r, row in enumerate(self._squares)
            if self.turn in row
        )

    def reachable(self, origin: Point) -> Iterator[Point]:
        for dr, dc in product((-1, 0, 1), repeat=2):
            if dr == dc == 0:
                continue
            point = Point(origin.row + dr, origin.col + dc)
            while point in self and self[point] == FREE:
                yield point
                point = Point(point.row + dr, point.col + dc)

    @contextmanager
    def lifted(self, point: Point):
        """Take a piece off the board for the length of a with block."""
        piece = self[point]
        self[point] = FREE
        try:
            yield piece
        finally:
            self[point] = piece


class Amazons:
    def __init__(self, rows=3, cols=3):
        self.rows, self.cols = rows, cols

    def initial_state(self):
        board = Board([FREE * self.cols] * self.rows)
        board[Point(0, 0)] = "W"
        board[Point(self.rows - 1, self.cols - 1)] = "B"
        return board

    def legal_moves(self, state):
        scratch = state.copy()
        start = scratch.queen()
        moves = []
        with scratch.lifted(start):
            for end in scratch.reachable(start):
                moves.extend(Move(start, end, arrow) for arrow in scratch.reachable(end))
        return moves

    def play(self, state, move):
        board = state.copy()
        board[move.start] = FREE
        board[move.end] = board.turn
        board[move.arrow] = ARROW
        board.turn = "B" if board.turn == "W" else "W"
        return Step(board)

    def final_gain(self, state):
        return -1


TRUTH = [({}, 1), ({"rows": 2, "cols": 3}, 1), ({"rows": 2, "cols": 4}, 1)]
LARGE = {"rows": 3, "cols": 5}
