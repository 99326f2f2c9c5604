"""Domineering: one player lays vertical dominoes, the other horizontal ones."""

import copy

import cgframe


class DominoBoard(object):
    def __init__(self, board, vertical=True):
        self.board = board
        self.vertical = vertical
        self.rows = len(board)
        self.cols = len(board[0])

    def is_legal_move(self, row, col):
        row2, col2 = (row + 1, col) if self.vertical else (row, col + 1)
        if row2 >= self.rows or col2 >= self.cols:
            return False
        return not self.board[row][col] and not self.board[row2][col2]

    def get_moves(self):
        for row in range(self.rows):
            for col in range(self.cols):
                if self.is_legal_move(row, col):
                    yield (row, col)

    def perform_move(self, row, col):
        assert self.is_legal_move(row, col), "illegal move (%d, %d)" % (row, col)
        self.board[row][col] = True
        if self.vertical:
            self.board[row + 1][col] = True
        else:
            self.board[row][col + 1] = True
        self.vertical = not self.vertical

    def copy(self):
        return DominoBoard(copy.deepcopy(self.board), self.vertical)

    def __eq__(self, other):
        return self.__dict__ == other.__dict__

    def __hash__(self):
        return hash((str(self.board), self.vertical))


class Domineering(object):
    def __init__(self, rows=4, cols=4):
        self.rows = rows
        self.cols = cols

    def initial_state(self):
        return DominoBoard([[False for _ in range(self.cols)] for _ in range(self.rows)])

    def legal_moves(self, state):
        return list(state.get_moves())

    def play(self, state, move):
        successor = state.copy()
        successor.perform_move(move[0], move[1])
        return cgframe.Step(successor)

    def final_gain(self, state):
        return -1


TRUTH = [({}, 1), ({"rows": 3, "cols": 5}, -1), ({"rows": 2, "cols": 4}, -1)]
LARGE = {"rows": 5, "cols": 6}
