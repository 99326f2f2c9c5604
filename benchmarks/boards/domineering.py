"""Domineering."""

import copy

import cgframe


class DominoBoard(object):
    def __init__(self, board, vertical=True):
        self.board = board
        self.vertical = vertical
        self.num_rows = len(board)
        self.num_cols = len(board[0])

    def is_legal_move(self, row, col):
        row2, col2 = (row + 1, col) if self.vertical else (row, col + 1)
        if row2 >= self.num_rows or col2 >= self.num_cols:
            return False
        return not self.board[row][col] and not self.board[row2][col2]

    def moves(self):
        for row in range(self.num_rows):
            for col in range(self.num_cols):
                if self.is_legal_move(row, col):
                    yield (row, col)

    def perform_move(self, row, col):
        self.board[row][col] = True
        if self.vertical:
            self.board[row + 1][col] = True
        else:
            self.board[row][col + 1] = True
        self.vertical = not self.vertical

    def copy(self):
        return DominoBoard(copy.deepcopy(self.board), self.vertical)

    def __eq__(self, other):
        return self.board == other.board and self.vertical == other.vertical

    def __hash__(self):
        return hash(str(self.board) + str(self.vertical))


class Domineering(object):
    def __init__(self, rows=4, cols=4):
        self.rows, self.cols = rows, cols

    def initial_state(self):
        return DominoBoard([[False for c in range(self.cols)] for r in range(self.rows)])

    def legal_moves(self, state):
        return list(state.moves())

    def play(self, state, move):
        game = state.copy()
        game.perform_move(*move)
        return cgframe.Step(game, 0, False)

    def final_gain(self, state):
        return -1


TRUTH = [
    ({"rows": 3, "cols": 3}, 1),
    ({"rows": 3, "cols": 4}, -1),
    ({"rows": 2, "cols": 5}, 1),
]
LARGE = {"rows": 5, "cols": 5}
