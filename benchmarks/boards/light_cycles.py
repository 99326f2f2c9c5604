"""Light cycles, with the riders taking turns."""

from cgframe import Step

DIRS = {"UP": (0, -1), "RIGHT": (1, 0), "DOWN": (0, 1), "LEFT": (-1, 0)}


class State:
    __slots__ = ("walls", "heads", "me")

    def __init__(self, walls, heads, me):
        self.walls = walls
        self.heads = heads
        self.me = me

    def clone(self):
        return State(self.walls.copy(), self.heads[:], self.me)

    def advance(self, d):
        x, y = self.heads[self.me]
        dx, dy = DIRS[d]
        self.heads[self.me] = (x + dx, y + dy)
        self.walls.add((x + dx, y + dy))
        self.me ^= 1

    def __eq__(self, o):
        return (self.walls, self.heads, self.me) == (o.walls, o.heads, o.me)

    def __hash__(self):
        return hash((frozenset(self.walls), tuple(self.heads), self.me))


class LightCycles:
    def __init__(self, w=4, h=4):
        self.w, self.h = w, h

    def initial_state(self):
        heads = [(0, 0), (self.w - 1, self.h - 1)]
        return State(set(heads), heads, 0)

    def legal_moves(self, s):
        x, y = s.heads[s.me]
        res = []
        for name, (dx, dy) in DIRS.items():
            nx, ny = x + dx, y + dy
            if 0 <= nx < self.w and 0 <= ny < self.h and (nx, ny) not in s.walls:
                res.append(name)
        # print(res, file=sys.stderr)
        return res

    def play(self, s, d):
        t = s.clone()
        t.advance(d)
        return Step(t)

    def final_gain(self, s):
        return -1


TRUTH = [
    ({"w": 3, "h": 3}, 1),
    ({"w": 4, "h": 4}, -1),
    ({"w": 3, "h": 5}, 1),
]
LARGE = {"w": 6, "h": 7}
