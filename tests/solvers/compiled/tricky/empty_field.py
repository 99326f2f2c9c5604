import attrs

from cgframe import Step

PICKS = tuple(range(200))


@attrs.frozen
class G:
    blocked: tuple[int, ...] = ()

    def initial_state(self):
        return -1

    def legal_moves(self, s):
        if s == 200 or s in list(self.blocked):
            return PICKS[:0]
        return PICKS if s == -1 else PICKS[:1]

    def play(self, s, m):
        if s == -1:
            return Step(m, 0, True)
        return Step(200, 50 if s in [137, 500] else 1)
