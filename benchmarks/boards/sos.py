"""SOS, where each SOS scores a point and another turn."""

from cgframe import Step


class SOSGame:
    def __init__(self, rows=2, cols=3):
        self.rows = rows
        self.cols = cols

    def get_cell(self, board, row, col):
        if row < 0 or col < 0:
            return None
        try:
            return board[row][col]
        except IndexError:
            return None

    def count_sos(self, board, row, col):
        count = 0
        directions = {"horizontal": (0, 1), "vertical": (1, 0), "diagonal": (1, 1), "anti": (1, -1)}
        for dr, dc in directions.values():
            if board[row][col] == "O":
                if (
                    self.get_cell(board, row - dr, col - dc) == "S"
                    and self.get_cell(board, row + dr, col + dc) == "S"
                ):
                    count += 1
            else:
                for sign in (1, -1):
                    if (
                        self.get_cell(board, row + sign * dr, col + sign * dc) == "O"
                        and self.get_cell(board, row + 2 * sign * dr, col + 2 * sign * dc) == "S"
                    ):
                        count += 1
        return count

    def initial_state(self):
        return [["" for _ in range(self.cols)] for _ in range(self.rows)]

    def legal_moves(self, board):
        moves = []
        for row in range(self.rows):
            for col in range(self.cols):
                if board[row][col] == "":
                    moves.append((row, col, "S"))
                    moves.append((row, col, "O"))
        return moves

    def play(self, board, move):
        row, col, letter = move
        new_board = [r[:] for r in board]
        new_board[row][col] = letter.upper()
        points = self.count_sos(new_board, row, col)
        return Step(new_board, points, points > 0)


TRUTH = [
    ({"rows": 1, "cols": 5}, 0),
    ({"rows": 1, "cols": 4}, 0),
    ({"rows": 2, "cols": 3}, 0),
]
LARGE = {"rows": 3, "cols": 4}
