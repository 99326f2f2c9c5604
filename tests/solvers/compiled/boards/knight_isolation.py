"""Isolation with knights: no square may be visited twice."""

from copy import copy

from cgframe import Step

LEAPS = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]


class Field(object):
    """The squares visited so far and the place of each knight.

    Parameters
    ----------
    width, height : int
        The size of the board.
    """

    UNVISITED = 0
    OFF_BOARD = None

    def __init__(self, width, height):
        self.width = width
        self.height = height
        self.ply = 0
        self._active = "p1"
        self._waiting = "p2"
        self._visited = [Field.UNVISITED] * (width * height)
        self._where = {"p1": Field.OFF_BOARD, "p2": Field.OFF_BOARD}

    @property
    def active_player(self):
        return self._active

    def __copy__(self):
        new = Field.__new__(Field)
        new.__dict__.update(self.__dict__)
        new._visited = copy(self._visited)
        new._where = copy(self._where)
        return new

    def can_enter(self, square):
        r, c = square
        return (
            0 <= r < self.height
            and 0 <= c < self.width
            and self._visited[r * self.width + c] == Field.UNVISITED
        )

    def options(self):
        here = self._where[self.active_player]
        if here is Field.OFF_BOARD:
            squares = [(r, c) for r in range(self.height) for c in range(self.width)]
        else:
            squares = [(here[0] + dr, here[1] + dc) for dr, dc in LEAPS]
        return list(filter(self.can_enter, squares))

    def apply_move(self, square):
        self._visited[square[0] * self.width + square[1]] = 1
        self._where[self._active] = square
        self._active, self._waiting = self._waiting, self._active
        self.ply += 1

    def preview(self, square):
        new = copy(self)
        new.apply_move(square)
        return new

    def __eq__(self, other):
        return self._visited == other._visited and self._where == other._where

    def __hash__(self):
        return hash((tuple(self._visited), frozenset(self._where.items())))


class KnightIsolation(object):
    def __init__(self, width=4, height=3):
        self.size = width, height

    def initial_state(self):
        return Field(*self.size)

    def legal_moves(self, state):
        return state.options()

    def play(self, state, move):
        return Step(state.preview(move))

    def final_gain(self, state):
        return -1


TRUTH = [({}, -1), ({"width": 3, "height": 3}, -1), ({"width": 5, "height": 3}, -1)]
LARGE = {"width": 5, "height": 5}
