"""Isolation with knight moves."""

from copy import copy

from cgframe import Step


class Board(object):
    """The playing area. Every square a knight has stood on is blocked."""

    BLANK = 0
    NOT_PLACED = None

    def __init__(self, width, height):
        self.width = width
        self.height = height
        self.move_count = 0
        self._active = "p1"
        self._inactive = "p2"
        self._squares = [Board.BLANK] * (width * height)
        self._locations = {"p1": Board.NOT_PLACED, "p2": Board.NOT_PLACED}

    @property
    def active_player(self):
        return self._active

    def _key(self):
        return tuple(self._squares), self._locations["p1"], self._locations["p2"], self._active

    def __eq__(self, other):
        if not isinstance(other, Board):
            return NotImplemented
        return self._key() == other._key()

    def __hash__(self):
        return hash(self._key())

    def clone(self):
        new_board = copy(self)
        new_board._squares = copy(self._squares)
        new_board._locations = copy(self._locations)
        return new_board

    def successor(self, move):
        """Return a copy of the board with the move applied."""
        new_board = self.clone()
        new_board.apply_move(move)
        return new_board

    def is_open(self, move):
        row, col = move
        return (
            0 <= row < self.height
            and 0 <= col < self.width
            and self._squares[row * self.width + col] == Board.BLANK
        )

    def get_legal_moves(self, player=None):
        if player is None:
            player = self.active_player
        location = self._locations[player]
        if location is Board.NOT_PLACED:
            return [
                (r, c)
                for r in range(self.height)
                for c in range(self.width)
                if self.is_open((r, c))
            ]
        r, c = location
        jumps = [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)]
        return [(r + dr, c + dc) for dr, dc in jumps if self.is_open((r + dr, c + dc))]

    def apply_move(self, move):
        self._squares[move[0] * self.width + move[1]] = 1
        self._locations[self._active] = move
        self._active, self._inactive = self._inactive, self._active
        self.move_count += 1


class Isolation(object):
    def __init__(self, width=4, height=4):
        self.width = width
        self.height = height

    def initial_state(self):
        return Board(self.width, self.height)

    def legal_moves(self, state):
        return state.get_legal_moves()

    def play(self, state, move):
        return Step(state.successor(move))

    def final_gain(self, state):
        return -1


TRUTH = [
    ({"width": 3, "height": 3}, -1),
    ({"width": 3, "height": 4}, -1),
    ({"width": 2, "height": 5}, -1),
]
LARGE = {"width": 3, "height": 9}
