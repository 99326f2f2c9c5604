"""NoGo: Go in which captures and suicide are both forbidden."""

from cgframe import Step

EMPTY, BLACK, WHITE, BORDER = range(4)


def opponent(color):
    return BLACK + WHITE - color


class GoBoard:
    """A padded one-dimensional board."""

    def __init__(self, rows, cols):
        self.stride = cols + 1
        self.points = [BORDER] * ((rows + 2) * self.stride + 1)
        for r in range(1, rows + 1):
            for c in range(1, cols + 1):
                self.points[r * self.stride + c] = EMPTY
        self.to_play = BLACK
        self.move_stack = []

    def copy(self):
        b = object.__new__(type(self))
        b.stride = self.stride
        b.points = list(self.points)
        b.to_play = self.to_play
        b.move_stack = list(self.move_stack)
        return b

    def neighbors(self, p):
        return [p - 1, p + 1, p - self.stride, p + self.stride]

    def has_liberty(self, p, seen=None):
        if seen is None:
            seen = set()
        seen.add(p)
        for nb in self.neighbors(p):
            if self.points[nb] == EMPTY:
                return True
            if self.points[nb] == self.points[p] and nb not in seen and self.has_liberty(nb, seen):
                return True
        return False

    def push(self, p):
        self.points[p] = self.to_play
        self.move_stack.append(p)
        self.to_play = opponent(self.to_play)

    def pop(self):
        self.points[self.move_stack.pop()] = EMPTY
        self.to_play = opponent(self.to_play)

    def is_legal(self, p):
        if self.points[p] != EMPTY:
            return False
        self.push(p)
        try:
            for nb in self.neighbors(p):
                if self.points[nb] == self.to_play and not self.has_liberty(nb):
                    return False
            return self.has_liberty(p)
        finally:
            self.pop()

    def __eq__(self, other):
        return self.points == other.points

    def __hash__(self):
        return hash(tuple(self.points))


class NoGo:
    def __init__(self, rows=2, cols=3):
        self.rows = rows
        self.cols = cols

    def initial_state(self):
        return GoBoard(self.rows, self.cols)

    def legal_moves(self, state):
        scratch = state.copy()
        return [p for p in range(len(scratch.points)) if scratch.is_legal(p)]

    def play(self, state, move):
        board = state.copy()
        board.push(move)
        return Step(board)

    def final_gain(self, state):
        return -1


TRUTH = [({}, -1), ({"rows": 2, "cols": 2}, 1), ({"rows": 1, "cols": 7}, 1)]
LARGE = {"rows": 2, "cols": 7}
