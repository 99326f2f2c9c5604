import attrs

from cgframe import Step


@attrs.frozen
class G:
    blocked: tuple[int, ...] = ()

    def initial_state(self):
        return -1

    def legal_moves(self, s):
        if s in sorted(self.blocked):
            return range(0)
        return range(200 if s == -1 else 1 if s < 200 else 0)

    def play(self, s, m):
        if s == -1:
            return Step(m, 0, True)
        return Step(200, 50 if s in [137, 500] else 1)
