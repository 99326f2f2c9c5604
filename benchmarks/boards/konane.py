"""Konane (Hawaiian checkers)."""

import copy

from cgframe import Step


class KonaneError(Exception):
    pass


class Konane:
    def __init__(self, rows=4, cols=4):
        self.rows = rows
        self.cols = cols
        self.reset()

    def reset(self):
        self.board = []
        for r in range(self.rows):
            row = []
            for c in range(self.cols):
                if (r + c) % 2 == 0:
                    row.append("B")
                else:
                    row.append("W")
            self.board.append(row)
        # the two opening removals are always in the middle
        self.board[self.rows // 2][self.cols // 2] = "."
        self.board[self.rows // 2][self.cols // 2 - 1] = "."

    def opponent(self, player):
        if player == "B":
            return "W"
        else:
            return "B"

    def holds(self, board, r, c, symbol):
        return r >= 0 and c >= 0 and r < self.rows and c < self.cols and board[r][c] == symbol

    def jumpsFrom(self, board, startR, startC, dr, dc, distance, enemy):
        r = startR + distance * dr
        c = startC + distance * dc
        if self.holds(board, r + dr, c + dc, enemy) and self.holds(
            board, r + 2 * dr, c + 2 * dc, "."
        ):
            longer = self.jumpsFrom(board, startR, startC, dr, dc, distance + 2, enemy)
            return [[startR, startC, r + 2 * dr, c + 2 * dc]] + longer
        return []

    def getMoves(self, board, player):
        moves = []
        for r in range(self.rows):
            for c in range(self.cols):
                if board[r][c] == player:
                    for dr, dc in zip([-1, 0, 1, 0], [0, 1, 0, -1]):
                        moves += self.jumpsFrom(board, r, c, dr, dc, 0, self.opponent(player))
        return moves

    def boardAfter(self, board, player, move):
        r1, c1, r2, c2 = move
        if board[r1][c1] != player:
            raise KonaneError("not your stone: %s" % str(move))
        next = copy.deepcopy(board)
        dist = abs(r2 - r1) + abs(c2 - c1)
        dr = int((r2 - r1) / dist)
        dc = int((c2 - c1) / dist)
        for i in range(dist):
            next[r1 + i * dr][c1 + i * dc] = "."
        next[r2][c2] = player
        return next

    def initial_state(self):
        return [self.board, "B"]

    def legal_moves(self, state):
        return self.getMoves(state[0], state[1])

    def play(self, state, move):
        return Step([self.boardAfter(state[0], state[1], move), self.opponent(state[1])])

    def final_gain(self, state):
        return -1


TRUTH = [
    ({"rows": 3, "cols": 4}, -1),
    ({"rows": 4, "cols": 4}, -1),
    ({"rows": 3, "cols": 3}, -1),
]
LARGE = {"rows": 5, "cols": 5}
