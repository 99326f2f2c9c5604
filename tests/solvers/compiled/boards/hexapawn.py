"""Hexapawn, a race of chess pawns to the far rank."""

import copy

from cgframe import Step

WHITE = "white"
BLACK = "black"


class Piece:
    def __init__(self, row, col, color):
        self.row = row
        self.col = col
        self.color = color

    def move(self, row, col):
        self.row = row
        self.col = col

    def __repr__(self):
        return self.color[0].upper()


class Pawn(Piece):
    def __init__(self, row, col, color):
        super().__init__(row, col, color)
        self.direction = -1 if color == WHITE else 1

    def get_valid_moves(self, board):
        moves = []
        row = self.row + self.direction
        if board.get_piece(row, self.col) is None:
            moves.append((row, self.col))
        for col in (self.col - 1, self.col + 1):
            if 0 <= col < board.cols:
                target = board.get_piece(row, col)
                if target and target.color != self.color:
                    moves.append((row, col))
        return moves


class Board:
    def __init__(self, rows, cols):
        self.rows = rows
        self.cols = cols
        self.turn = WHITE
        self.winner = None
        self.board = [[None] * cols for _ in range(rows)]
        for col in range(cols):
            self.board[0][col] = Pawn(0, col, BLACK)
            self.board[rows - 1][col] = Pawn(rows - 1, col, WHITE)

    def get_piece(self, row, col):
        return self.board[row][col]

    def get_all_pieces(self, color):
        return [
            piece
            for row in self.board
            for piece in row
            if piece is not None and piece.color == color
        ]

    def move(self, piece, row, col):
        self.board[piece.row][piece.col] = None
        self.board[row][col] = piece
        piece.move(row, col)
        if row in (0, self.rows - 1):
            self.winner = piece.color
        self.turn = BLACK if self.turn == WHITE else WHITE

    def __repr__(self):
        return f"{self.board} {self.turn}"

    def __eq__(self, other):
        return repr(self) == repr(other)

    def __hash__(self):
        return hash(repr(self))


class Hexapawn:
    def __init__(self, rows=3, cols=3):
        self.rows = rows
        self.cols = cols

    def initial_state(self):
        return Board(self.rows, self.cols)

    def legal_moves(self, board):
        moves = []
        if board.winner is None:
            for piece in board.get_all_pieces(board.turn):
                for destination in piece.get_valid_moves(board):
                    moves.append(((piece.row, piece.col), destination))
        return moves

    def play(self, board, move):
        origin, destination = move
        temp_board = copy.deepcopy(board)
        temp_piece = temp_board.get_piece(*origin)
        temp_board.move(temp_piece, *destination)
        return Step(temp_board)

    def final_gain(self, board):
        return -1


TRUTH = [({}, -1), ({"rows": 3, "cols": 4}, 1), ({"rows": 4, "cols": 2}, -1)]
LARGE = {"rows": 5, "cols": 5}
