"""Hexapawn, on boards of any size."""

from cgframe import Step


def square(file, rank):
    return chr(ord("a") + file) + str(rank)


class Hexapawn:
    def __init__(self, files=3, ranks=3):
        self.files = files
        self.ranks = ranks

    def initial_state(self):
        pawns = {}
        for f in range(self.files):
            pawns[square(f, 1)] = "white"
            pawns[square(f, self.ranks)] = "black"
        return pawns, True

    def legal_moves(self, state):
        pawns, white_to_move = state
        me, enemy = ("white", "black") if white_to_move else ("black", "white")
        home = "1" if white_to_move else str(self.ranks)
        if any(sq.endswith(home) and colour == enemy for sq, colour in pawns.items()):
            return []

        moves = []
        for sq in sorted(pawns):
            if pawns[sq] != me:
                continue
            file = "abcdefgh".index(sq[0])
            rank = int(sq[1]) + (1 if white_to_move else -1)
            for side in (file - 1, file + 1):
                if pawns.get(square(side, rank)) == enemy:
                    moves.append(f"{sq}x{square(side, rank)}")
            if square(file, rank) not in pawns:
                moves.append(f"{sq}-{square(file, rank)}")
        return moves

    def play(self, state, move):
        pawns, white_to_move = state
        origin, target = move.replace("x", "-").split("-")
        pawns = dict(pawns)
        pawns[target] = pawns.pop(origin)
        return Step((pawns, not white_to_move))

    def final_gain(self, state):
        return -1


TRUTH = [
    ({"files": 3, "ranks": 3}, -1),
    ({"files": 4, "ranks": 3}, 1),
    ({"files": 3, "ranks": 4}, -1),
]
LARGE = {"files": 4, "ranks": 6}
