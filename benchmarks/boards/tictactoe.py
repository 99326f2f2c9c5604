"""Tic-tac-toe, generalised to k in a row."""

import copy

from cgframe import Step

X = "X"
O = "O"
EMPTY = None


def player(board):
    """
    Returns player who has the next turn on a board.
    """
    x_count = sum(row.count(X) for row in board)
    o_count = sum(row.count(O) for row in board)
    return O if x_count > o_count else X


def actions(board):
    """
    Returns set of all possible actions (i, j) available on the board.
    """
    possible = set()
    for i, row in enumerate(board):
        for j, cell in enumerate(row):
            if cell == EMPTY:
                possible.add((i, j))
    return possible


def result(board, action):
    """
    Returns the board that results from making move (i, j) on the board.
    """
    i, j = action
    if board[i][j] is not EMPTY:
        raise Exception("Invalid action")
    new_board = copy.deepcopy(board)
    new_board[i][j] = player(board)
    return new_board


def winner(board, k):
    """
    Returns the winner of the game, if there is one.
    """
    height, width = len(board), len(board[0])
    for i in range(height):
        for j in range(width):
            mark = board[i][j]
            if mark is None:
                continue
            for di, dj in [(0, 1), (1, 0), (1, 1), (1, -1)]:
                if 0 <= i + di * (k - 1) < height and 0 <= j + dj * (k - 1) < width:
                    if all(board[i + di * n][j + dj * n] == mark for n in range(k)):
                        return mark
    return None


def terminal(board, k):
    return winner(board, k) is not None or not any(EMPTY in row for row in board)


class TicTacToe:
    def __init__(self, height=3, width=3, k=3):
        self.height = height
        self.width = width
        self.k = k

    def initial_state(self):
        return [[EMPTY] * self.width for _ in range(self.height)]

    def legal_moves(self, state):
        if terminal(state, self.k):
            return []
        return sorted(actions(state))

    def play(self, state, move):
        return Step(result(state, move))

    def final_gain(self, state):
        return -1 if winner(state, self.k) else 0


TRUTH = [
    ({"height": 2, "width": 3, "k": 3}, 0),
    ({"height": 2, "width": 3, "k": 2}, 1),
    ({"height": 1, "width": 4, "k": 2}, 1),
]
LARGE = {"height": 3, "width": 5, "k": 4}
