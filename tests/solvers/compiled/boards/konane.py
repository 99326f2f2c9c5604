"""Konane, the Hawaiian jumping game, from a fixed opening."""

import copy

from cgframe import Step


class KonaneError(Exception):
    pass


class Konane:
    def __init__(self, rows=4, cols=4):
        self.numRows = rows
        self.numCols = cols

    def initial_state(self):
        board = []
        for i in range(self.numRows):
            row = []
            for j in range(self.numCols):
                row.append("B" if (i + j) % 2 == 0 else "W")
            board.append(row)
        board[0][0] = "."
        board[0][1] = "."
        return (board, "B")

    def otherSide(self, side):
        if side == "B":
            return "W"
        else:
            return "B"

    def holds(self, board, r, c, symbol):
        return r >= 0 and c >= 0 and r < self.numRows and c < self.numCols and board[r][c] == symbol

    def jumpsFrom(self, board, r, c, dr, dc, enemy, depth=1):
        r2 = r + 2 * depth * dr
        c2 = c + 2 * depth * dc
        if self.holds(board, r2 - dr, c2 - dc, enemy) and self.holds(board, r2, c2, "."):
            return [[r, c, r2, c2]] + self.jumpsFrom(board, r, c, dr, dc, enemy, depth + 1)
        return []

    def legal_moves(self, state):
        board, side = state
        moves = []
        for r in range(self.numRows):
            for c in range(self.numCols):
                if board[r][c] == side:
                    for dr, dc in zip([-1, 0, 1, 0], [0, 1, 0, -1]):
                        moves += self.jumpsFrom(board, r, c, dr, dc, self.otherSide(side))
        return moves

    def play(self, state, move):
        board, side = state
        r1, c1, r2, c2 = move
        if board[r1][c1] != side:
            raise KonaneError("No {} stone at {},{}".format(side, r1, c1))
        nextBoard = copy.deepcopy(board)
        for r in range(min(r1, r2), max(r1, r2) + 1):
            for c in range(min(c1, c2), max(c1, c2) + 1):
                nextBoard[r][c] = "."
        nextBoard[r2][c2] = side
        return Step((nextBoard, self.otherSide(side)))

    def final_gain(self, state):
        return -1


TRUTH = [({}, -1), ({"rows": 3, "cols": 4}, -1), ({"rows": 3, "cols": 5}, -1)]
LARGE = {"rows": 5, "cols": 6}
