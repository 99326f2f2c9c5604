"""Connect Four."""

import numpy as np

from cgframe import Step

PLAYER_PIECE = 1
AI_PIECE = 2


class ConnectFour:
    def __init__(self, rows=4, columns=4, connect=4):
        self.row_count = rows
        self.column_count = columns
        self.connect = connect

    def create_board(self):
        return np.zeros((self.row_count, self.column_count), dtype=int)

    def drop_piece(self, board, row, col, piece):
        board[row][col] = piece

    def is_valid_location(self, board, col):
        return board[self.row_count - 1][col] == 0

    def get_next_open_row(self, board, col):
        for r in range(self.row_count):
            if board[r][col] == 0:
                return r

    def winning_move(self, board, piece):
        n = self.connect
        # horizontal
        for r in range(self.row_count):
            for c in range(self.column_count - n + 1):
                if np.all(board[r, c : c + n] == piece):
                    return True
        # vertical
        for c in range(self.column_count):
            for r in range(self.row_count - n + 1):
                if np.all(board[r : r + n, c] == piece):
                    return True
        # both diagonals
        for r in range(self.row_count - n + 1):
            for c in range(self.column_count - n + 1):
                window = board[r : r + n, c : c + n]
                if np.all(window.diagonal() == piece) or np.all(
                    np.fliplr(window).diagonal() == piece
                ):
                    return True
        return False

    def initial_state(self):
        return self.create_board().tolist(), PLAYER_PIECE

    def legal_moves(self, state):
        board = np.array(state[0])
        if self.winning_move(board, 3 - state[1]):
            return []
        return [col for col in range(self.column_count) if self.is_valid_location(board, col)]

    def play(self, state, col):
        board, piece = np.array(state[0]), state[1]
        row = self.get_next_open_row(board, col)
        self.drop_piece(board, row, col, piece)
        return Step((board.tolist(), AI_PIECE if piece == PLAYER_PIECE else PLAYER_PIECE))

    def final_gain(self, state):
        if self.winning_move(np.array(state[0]), 3 - state[1]):
            return -1
        return 0


TRUTH = [
    ({"rows": 2, "columns": 4, "connect": 3}, 0),
    ({"rows": 3, "columns": 3, "connect": 3}, 0),
    ({"rows": 2, "columns": 3, "connect": 2}, 1),
]
LARGE = {"rows": 4, "columns": 5, "connect": 4}
