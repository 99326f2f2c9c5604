"""Othello, scored by the difference in discs."""

from cgframe import Step

BLACK, WHITE, EMPTY = 1, -1, 0


class Board:
    DIRECTIONS = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]

    def __init__(self, rows, cols):
        self.rows = rows
        self.cols = cols
        self.grid = [[EMPTY] * cols for _ in range(rows)]
        r, c = rows // 2, cols // 2
        self.grid[r - 1][c - 1] = self.grid[r][c] = WHITE
        self.grid[r - 1][c] = self.grid[r][c - 1] = BLACK
        self.turn = BLACK

    def copy(self):
        other = Board(self.rows, self.cols)
        other.grid = [row[:] for row in self.grid]
        other.turn = self.turn
        return other

    def on_board(self, r, c):
        return 0 <= r < self.rows and 0 <= c < self.cols

    def get_flips(self, row, col, color):
        if self.grid[row][col] != EMPTY:
            return []
        flips = []
        for dr, dc in self.DIRECTIONS:
            line = []
            r, c = row + dr, col + dc
            while self.on_board(r, c) and self.grid[r][c] == -color:
                line.append((r, c))
                r += dr
                c += dc
            if line and self.on_board(r, c) and self.grid[r][c] == color:
                flips.extend(line)
        return flips

    def valid_moves(self, color):
        return [
            (r, c)
            for r in range(self.rows)
            for c in range(self.cols)
            if self.get_flips(r, c, color)
        ]

    def make_move(self, move):
        if move != "pass":
            row, col = move
            for r, c in self.get_flips(row, col, self.turn):
                self.grid[r][c] = self.turn
            self.grid[row][col] = self.turn
        self.turn = -self.turn

    def count(self, color):
        return sum(row.count(color) for row in self.grid)

    def __eq__(self, other):
        return isinstance(other, Board) and self.grid == other.grid and self.turn == other.turn

    def __hash__(self):
        return hash((tuple(map(tuple, self.grid)), self.turn))

    def __str__(self):
        return "\n".join(" ".join(".BW"[cell] for cell in row) for row in self.grid)


class Othello:
    def __init__(self, rows=4, cols=4):
        self.rows = rows
        self.cols = cols

    def initial_state(self):
        return Board(self.rows, self.cols)

    def legal_moves(self, board):
        moves = board.valid_moves(board.turn)
        if not moves and board.valid_moves(-board.turn):
            return ["pass"]
        return moves

    def play(self, board, move):
        child = board.copy()
        child.make_move(move)
        return Step(child)

    def final_gain(self, board):
        return board.count(board.turn) - board.count(-board.turn)


TRUTH = [
    ({"rows": 3, "cols": 4}, 12),
    ({"rows": 4, "cols": 3}, 12),
    ({"rows": 3, "cols": 3}, -9),
]
LARGE = {"rows": 4, "cols": 5}
