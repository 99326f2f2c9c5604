"""Checkers, won by the first player to crown a king."""

from copy import deepcopy

from cgframe import Step

RED = (200, 30, 30)
WHITE = (255, 255, 255)


class Piece:
    def __init__(self, row, col, color):
        self.row = row
        self.col = col
        self.color = color
        self.king = False
        self.direction = -1 if color == RED else 1

    def move(self, row, col):
        self.row = row
        self.col = col

    def __repr__(self):
        return "r" if self.color == RED else "w"


class Board:
    def __init__(self, rows, cols, ranks):
        self.rows, self.cols = rows, cols
        self.turn = RED
        self.board = []
        for row in range(rows):
            self.board.append([])
            for col in range(cols):
                if (row + col) % 2 == 1 and row < ranks:
                    self.board[row].append(Piece(row, col, WHITE))
                elif (row + col) % 2 == 1 and row >= rows - ranks:
                    self.board[row].append(Piece(row, col, RED))
                else:
                    self.board[row].append(0)

    def all_pieces(self):
        return [piece for row in self.board for piece in row if piece != 0]

    def is_free(self, row, col):
        return 0 <= row < self.rows and 0 <= col < self.cols and self.board[row][col] == 0

    def jumps(self, piece, row, col):
        paths = []
        for side in (-1, 1):
            land = (row + 2 * piece.direction, col + 2 * side)
            if self.is_free(*land):
                over = self.board[row + piece.direction][col + side]
                if over != 0 and over.color != piece.color:
                    for rest in self.jumps(piece, *land) or [()]:
                        paths.append((land,) + rest)
        return paths

    def get_valid_moves(self):
        steps, captures = [], []
        for piece in self.all_pieces():
            if piece.color != self.turn:
                continue
            here = (piece.row, piece.col)
            for path in self.jumps(piece, piece.row, piece.col):
                captures.append((here,) + path)
            for side in (-1, 1):
                if self.is_free(piece.row + piece.direction, piece.col + side):
                    steps.append((here, (piece.row + piece.direction, piece.col + side)))
        return captures or steps

    def move(self, path):
        piece = self.board[path[0][0]][path[0][1]]
        for row, col in path[1:]:
            if abs(row - piece.row) == 2:
                self.board[(row + piece.row) // 2][(col + piece.col) // 2] = 0
            self.board[piece.row][piece.col] = 0
            self.board[row][col] = piece
            piece.move(row, col)
        if piece.row in (0, self.rows - 1):
            piece.king = True
        self.turn = WHITE if self.turn == RED else RED

    def __eq__(self, other):
        return repr(self.board) == repr(other.board) and self.turn == other.turn

    def __hash__(self):
        return hash((repr(self.board), self.turn))


class Checkers:
    def __init__(self, rows=5, cols=4, ranks=1):
        self.size = (rows, cols, ranks)

    def initial_state(self):
        return Board(*self.size)

    def legal_moves(self, state):
        if any(piece.king for piece in state.all_pieces()):
            return []
        return state.get_valid_moves()

    def play(self, state, move):
        temp_board = deepcopy(state)
        temp_board.move(move)
        return Step(temp_board)

    def final_gain(self, state):
        return -1


TRUTH = [
    ({"rows": 4, "cols": 4, "ranks": 1}, 1),
    ({"rows": 4, "cols": 3, "ranks": 1}, 1),
    ({"rows": 5, "cols": 3, "ranks": 1}, -1),
]
LARGE = {"rows": 6, "cols": 6, "ranks": 2}
