"""Connect Four with an adjustable board and line length."""

from cgframe import Step


class Board:
    def __init__(self, width, height, connect):
        self.width = width
        self.height = height
        self.connect = connect
        self.grid = [[0] * width for _ in range(height)]
        self.current_player = 1
        self.winner = None
        self.last_move = None

    def copy(self):
        other = Board(self.width, self.height, self.connect)
        other.grid = [row[:] for row in self.grid]
        other.current_player = self.current_player
        other.winner = self.winner
        other.last_move = self.last_move
        return other

    def is_valid(self, col):
        return self.grid[0][col] == 0

    def make_move(self, col):
        for row in range(self.height - 1, -1, -1):
            if self.grid[row][col] == 0:
                self.grid[row][col] = self.current_player
                break
        else:
            raise ValueError(f"Column {col} is full")
        self.last_move = (row, col)
        if self._check_win():
            self.winner = self.current_player
        self.current_player = 3 - self.current_player

    def _check_win(self):
        row, col = self.last_move
        for dr, dc in ((0, 1), (1, 0), (1, 1), (1, -1)):
            count = 1
            for sign in (1, -1):
                r, c = row + sign * dr, col + sign * dc
                while (
                    0 <= r < self.height
                    and 0 <= c < self.width
                    and self.grid[r][c] == self.current_player
                ):
                    count += 1
                    r += sign * dr
                    c += sign * dc
            if count >= self.connect:
                return True
        return False

    def __eq__(self, other):
        return isinstance(other, Board) and self.grid == other.grid

    def __hash__(self):
        return hash(tuple(map(tuple, self.grid)))

    def __str__(self):
        return "\n".join(" ".join(".XO"[v] for v in row) for row in self.grid)


class ConnectFour:
    def __init__(self, width=4, height=4, connect=4):
        self.width = width
        self.height = height
        self.connect = connect

    def initial_state(self):
        return Board(self.width, self.height, self.connect)

    def legal_moves(self, board):
        if board.winner is not None:
            return []
        return [c for c in range(board.width) if board.is_valid(c)]

    def play(self, board, col):
        child = board.copy()
        child.make_move(col)
        return Step(child)

    def final_gain(self, board):
        if board.winner is None:
            return 0
        return 1 if board.winner == board.current_player else -1


TRUTH = [({"width": 3, "height": 3, "connect": 3}, 0), ({"width": 4, "height": 3, "connect": 3}, 1)]
LARGE = {"width": 5, "height": 4}
