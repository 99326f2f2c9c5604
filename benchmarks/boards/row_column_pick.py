"""The row-and-column number picking game."""

from cgframe import Step


class Solution:
    def __init__(self, n=3, seed=7):
        self.n = n
        self.a = [[0] * n for _ in range(n)]
        x = seed
        for i in range(n):
            for j in range(n):
                x = (x * 1103515245 + 12345) % 2**31
                self.a[i][j] = (x >> 16) % 15 - 5

    def initial_state(self):
        return 0, 0, 0  # mask, line, turn

    def legal_moves(self, st):
        mask, k, t = st
        n = self.n
        cells = range(k * n, k * n + n) if t == 0 else range(k, n * n, n)
        return [c for c in cells if not mask >> c & 1]

    def play(self, st, c):
        mask, k, t = st
        i, j = divmod(c, self.n)
        return Step((mask | 1 << c, i if t else j, t ^ 1), self.a[i][j])


TRUTH = [
    ({"n": 3, "seed": 7}, 3),
    ({"n": 3, "seed": 1}, 8),
    ({"n": 4, "seed": 2}, 1),
]
LARGE = {"n": 6, "seed": 7}
