"""Notakto: both players write X on several boards, and killing the last board loses."""

from cgframe import Step

WIN_COMBOS = [
    [0, 1, 2],
    [3, 4, 5],
    [6, 7, 8],  # rows
    [0, 3, 6],
    [1, 4, 7],
    [2, 5, 8],  # columns
    [0, 4, 8],
    [2, 4, 6],  # diagonals
]


def isDead(b):
    for x, y, z in WIN_COMBOS:
        if b[x] == b[y] == b[z] == "X":
            return True
    return False


def duplicate(boards):
    dupe = []
    for b in boards:
        dupe.append(list(b))
    return dupe


class Notakto:
    def __init__(self, boards=1, marked=0):
        # the first `marked` boards start with an X in the middle
        self.boards = boards
        self.marked = marked

    def initial_state(self):
        boards = [[" "] * 9 for i in range(self.boards)]
        for i in range(self.marked):
            boards[i][4] = "X"
        return boards

    def legal_moves(self, boards):
        moves = []
        for i in range(len(boards)):
            for spot in range(9):
                if boards[i][spot] == " ":
                    moves.append((i, spot))
        return moves

    def play(self, boards, move):
        boards = duplicate(boards)
        boards[move[0]][move[1]] = "X"
        if isDead(boards[move[0]]) == True:
            boards.pop(move[0])
        return Step(boards)

    def final_gain(self, boards):
        return 1


TRUTH = [({}, 1), ({"marked": 1}, -1), ({"boards": 2, "marked": 2}, -1)]
LARGE = {"boards": 3, "marked": 3}
