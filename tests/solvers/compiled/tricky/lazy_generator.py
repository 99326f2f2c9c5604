from cgframe import Step


class G:
    def initial_state(self):
        return -1

    def legal_moves(self, s):  # pick a number, then score it
        return list(range(200)) if s == -1 else [0] if s < 200 else [1][:0]

    def play(self, s, m):
        if s == -1:
            return Step(m, 0, True)
        return Step(200, self.score(s))

    def score(self, n):
        seen = total = 0
        cells = (1, 2, 2 if n == 137 else 3)
        for c in (c for c in cells if not seen >> c & 1):  # Python reads `seen` lazily
            seen |= 1 << c
            total += 10 if n == 137 else 1
        return total
