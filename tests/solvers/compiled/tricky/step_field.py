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
        closed = 2 if n == 137 else n % 2
        step = Step(n, closed, closed)
        return step.gain + step.extra_turn
