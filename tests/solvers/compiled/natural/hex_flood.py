"""Hex on a small rhombus, with a recursive flood fill to see who has joined their sides."""

from cgframe import Step, replace_item


class Hex:
    def __init__(self, size=3):
        self.size = size

    def initial_state(self):
        return (0,) * self.size**2

    def legal_moves(self, board):
        n = self.size
        last = 2 - board.count(1) + board.count(2)
        seen = set()

        def neighbours(r, c):
            for dr, dc in ((0, 1), (1, 0), (0, -1), (-1, 0), (1, -1), (-1, 1)):
                if 0 <= r + dr < n and 0 <= c + dc < n:
                    yield r + dr, c + dc

        def reaches(r, c):
            if (r, c) in seen or board[r * n + c] != last:
                return False
            seen.add((r, c))
            if (r if last == 1 else c) == n - 1:
                return True
            return any(reaches(*cell) for cell in neighbours(r, c))

        if any(reaches(0, k) if last == 1 else reaches(k, 0) for k in range(n)):
            return ()
        return (i for i, stone in enumerate(board) if not stone)

    def play(self, board, i):
        return Step(replace_item(board, i, 1 + board.count(1) - board.count(2)))

    def final_gain(self, board):
        return -1


TRUTH = [({}, 1, "memo")]
LARGE = {"size": 4}
