"""Chomp: whoever is left with the poisoned corner loses."""

from cgframe import Step


class Chomp:
    def __init__(self, n=3, m=4):
        self.n, self.m = n, m

    def initial_state(self):
        return [[1] * self.m for i in range(self.n)]

    def legal_moves(self, a):
        res = []
        for i in range(self.n):
            for j in range(self.m):
                if a[i][j] and i + j > 0:
                    res.append((i, j))
        return res[::-1]

    def play(self, a, mv):
        x, y = mv
        b = [r[:] for r in a]
        for i in range(x, self.n):
            b[i][y:] = [0] * (self.m - y)
        return Step(b)

    def final_gain(self, a):
        return -1


TRUTH = [({}, 1), ({"n": 1, "m": 1}, -1), ({"n": 4, "m": 5}, 1)]
LARGE = {"n": 8, "m": 9}
