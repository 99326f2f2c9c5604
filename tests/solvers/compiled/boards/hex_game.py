"""Hex on a small parallelogram."""

from collections import deque

from cgframe import Step

RED, BLUE = "R", "B"


class Hex:
    """Red joins top to bottom, Blue joins left to right."""

    NEIGHBOURS = ((-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0))

    def __init__(self, rows=3, cols=3):
        self.rows = rows
        self.cols = cols

    def initial_state(self):
        board = {(r, c): None for r in range(self.rows) for c in range(self.cols)}
        return {"board": board, "to_move": RED, "winner": None}

    def legal_moves(self, state):
        if state["winner"]:
            return []
        return [cell for cell, stone in state["board"].items() if stone is None]

    def connects(self, board, start):
        colour = board[start]
        seen = {start}
        queue = deque([start])
        while queue:
            r, c = queue.popleft()
            for dr, dc in self.NEIGHBOURS:
                cell = (r + dr, c + dc)
                if cell not in seen and board.get(cell) == colour:
                    seen.add(cell)
                    queue.append(cell)
        if colour == RED:
            return len({r for r, _ in seen}) == self.rows
        return len({c for _, c in seen}) == self.cols

    def play(self, state, move):
        me = state["to_move"]
        board = dict(state["board"])
        board[move] = me
        return Step(
            {
                "board": board,
                "to_move": BLUE if me == RED else RED,
                "winner": me if self.connects(board, move) else None,
            }
        )

    def final_gain(self, state):
        return -1


TRUTH = [({}, 1), ({"rows": 3, "cols": 2}, -1), ({"rows": 2, "cols": 4}, 1)]
LARGE = {"rows": 5, "cols": 3}
