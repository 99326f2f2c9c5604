"""Paper soccer."""

from collections import defaultdict
from copy import deepcopy

from cgframe import Step

# 0 is north, then clockwise
DX = [0, 1, 1, 1, 0, -1, -1, -1]
DY = [-1, -1, 0, 1, 1, 1, 0, -1]


class Pitch:
    def __init__(self, width, height):
        self.width = width
        self.height = height
        self.ball = (width // 2, height // 2)
        self.lines = defaultdict(set)
        self.player = 0

    def on_border(self, x, y):
        return x in (0, self.width) or y in (0, self.height)

    def scorer(self):
        if self.ball[1] < 0:
            return 0
        if self.ball[1] > self.height:
            return 1
        return -1

    def can_kick(self, d):
        x, y = self.ball
        nx, ny = x + DX[d], y + DY[d]
        if d in self.lines.get(self.ball, ()) or nx < 0 or nx > self.width:
            return False
        if ny < 0 or ny > self.height:
            return x == nx == self.width // 2
        if x == nx and x in (0, self.width):
            return False
        return not (y == ny and y in (0, self.height))

    def kick(self, d):
        x, y = self.ball
        target = (x + DX[d], y + DY[d])
        bounce = target in self.lines or self.on_border(*target)
        self.lines[self.ball].add(d)
        self.lines[target].add((d + 4) % 8)
        self.ball = target
        if not bounce:
            self.player = 1 - self.player
        return bounce

    def __eq__(self, other):
        return self.ball == other.ball and self.player == other.player and self.lines == other.lines

    def __hash__(self):
        return hash(
            (self.ball, self.player, frozenset((p, frozenset(ds)) for p, ds in self.lines.items()))
        )


class PaperSoccer:
    def __init__(self, width=2, height=2):
        self.width = width
        self.height = height

    def initial_state(self):
        return Pitch(self.width, self.height)

    def legal_moves(self, pitch):
        if pitch.scorer() != -1:
            return []
        return list(filter(pitch.can_kick, range(8)))

    def play(self, pitch, move):
        pitch = deepcopy(pitch)
        bounce = pitch.kick(move)
        return Step(pitch, extra_turn=bounce)

    def final_gain(self, pitch):
        if pitch.scorer() != -1:
            return 1 if pitch.scorer() == pitch.player else -1
        # stuck: this only happens after a bounce, so the kicker is still to move
        return -1


TRUTH = [
    ({"width": 2, "height": 2}, 1),
    ({"width": 2, "height": 1}, 1),
    ({"width": 3, "height": 1}, 1),
]
LARGE = {"width": 2, "height": 6}
