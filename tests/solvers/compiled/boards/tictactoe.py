"""Tic-tac-toe on any rectangle, with k in a row to win."""

from copy import deepcopy

from cgframe import Step

X = "X"
O = "O"
EMPTY = None


def player(board):
    """Returns the player who has the next turn."""
    x_count = sum(row.count(X) for row in board)
    o_count = sum(row.count(O) for row in board)
    return O if x_count > o_count else X


def actions(board):
    """Returns the set of all (i, j) available on the board."""
    possible = set()
    for i, row in enumerate(board):
        for j, cell in enumerate(row):
            if cell is EMPTY:
                possible.add((i, j))
    return possible


def result(board, action):
    """Returns the board that results from making move (i, j)."""
    i, j = action
    if board[i][j] is not EMPTY:
        raise Exception("Invalid action")
    new_board = deepcopy(board)
    new_board[i][j] = player(board)
    return new_board


def winner(board, k):
    """Returns the winner of the game, if there is one."""
    height, width = len(board), len(board[0])
    for mark in (X, O):
        for i in range(height):
            for j in range(width):
                if j + k <= width and all(board[i][j + n] == mark for n in range(k)):
                    return mark
                if i + k > height:
                    continue
                if all(board[i + n][j] == mark for n in range(k)):
                    return mark
                if j + k <= width and all(board[i + n][j + n] == mark for n in range(k)):
                    return mark
                if j >= k - 1 and all(board[i + n][j - n] == mark for n in range(k)):
                    return mark
    return None


class TicTacToe:
    def __init__(self, rows=3, cols=3, k=3):
        self.rows = rows
        self.cols = cols
        self.k = k

    def initial_state(self):
        return [[EMPTY] * self.cols for _ in range(self.rows)]

    def legal_moves(self, state):
        if winner(state, self.k) is not None:
            return []
        return sorted(actions(state))

    def play(self, state, move):
        return Step(result(state, move))

    def final_gain(self, state):
        return -1 if winner(state, self.k) else 0


TRUTH = [({}, 0), ({"rows": 2, "cols": 3, "k": 2}, 1), ({"rows": 2, "cols": 4}, 0)]
LARGE = {"rows": 3, "cols": 5, "k": 4}
