"""Order and Chaos."""

from collections import namedtuple

from cgframe import Step

GameState = namedtuple("GameState", "to_move, utility, board, squares")


class Game:
    """Abstract base for the games of this course."""

    def actions(self, state):
        raise NotImplementedError

    def result(self, state, move):
        raise NotImplementedError

    def terminal_test(self, state):
        return not self.actions(state)

    def __repr__(self):
        return "<{}>".format(self.__class__.__name__)


class OrderAndChaos(Game):
    """Both sides may write X or O. Order wants k alike in a row; Chaos wants a full board without."""

    def __init__(self, h=3, v=3, k=3):
        self.k = k
        squares = [(x, y) for x in range(1, h + 1) for y in range(1, v + 1)]
        self.initial = GameState(to_move="Order", utility=0, board={}, squares=squares)

    def actions(self, state):
        return [(square, mark) for square in state.squares for mark in "XO"]

    def result(self, state, move):
        square, mark = move
        board = state.board.copy()
        board[square] = mark
        squares = list(state.squares)
        squares.remove(square)
        if any(
            self.run_length(board, square, delta) >= self.k
            for delta in [(0, 1), (1, 0), (1, 1), (1, -1)]
        ):
            utility = +1
        else:
            utility = 0 if squares else -1
        return GameState("Chaos" if state.to_move == "Order" else "Order", utility, board, squares)

    def run_length(self, board, square, delta):
        n = 1
        for sign in (+1, -1):
            x, y = square[0] + sign * delta[0], square[1] + sign * delta[1]
            while board.get((x, y)) == board[square]:
                n += 1
                x, y = x + sign * delta[0], y + sign * delta[1]
        return n

    def terminal_test(self, state):
        return state.utility != 0

    def initial_state(self):
        return self.initial

    def legal_moves(self, state):
        return [] if self.terminal_test(state) else self.actions(state)

    def play(self, state, move):
        return Step(self.result(state, move))

    def final_gain(self, state):
        return state.utility if state.to_move == "Order" else -state.utility


TRUTH = [
    ({"h": 1, "v": 4, "k": 3}, -1),
    ({"h": 2, "v": 2, "k": 2}, 1),
    ({"h": 1, "v": 5, "k": 3}, 1),
]
LARGE = {"h": 3, "v": 4, "k": 4}
