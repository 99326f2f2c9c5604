"""An 8x8 Othello endgame on bitboards, scored by disc difference."""

from cgframe import Step

FULL = 0xFFFFFFFFFFFFFFFF
NOT_A = 0xFEFEFEFEFEFEFEFE
NOT_H = 0x7F7F7F7F7F7F7F7F
CORNERS = 0x8100000000000081
DIRS = (
    (1, NOT_A),
    (9, NOT_A),
    (-7, NOT_A),
    (-1, NOT_H),
    (-9, NOT_H),
    (7, NOT_H),
    (8, FULL),
    (-8, FULL),
)
PASS = 0


def shift(b, d, mask):
    return (b << d if d > 0 else b >> -d) & mask


def mobility(p, o):
    empty = ~(p | o) & FULL
    moves = 0
    for d, mask in DIRS:
        t = shift(p, d, mask) & o
        for _ in range(5):
            t |= shift(t, d, mask) & o
        moves |= shift(t, d, mask) & empty
    return moves


def flips(p, o, bit):
    f = 0
    for d, mask in DIRS:
        run = 0
        x = shift(bit, d, mask)
        while x & o:
            run |= x
            x = shift(x, d, mask)
        if x & p:
            f |= run
    return f


def bits(b):
    while b:
        low = b & -b
        yield low
        b ^= low


class Othello:
    def __init__(self, empties=8, seed=2024):
        # xorshift playout from the opening, down to the endgame we want
        pos = (0x0000000810000000, 0x0000001008000000)
        x = seed
        while 64 - (pos[0] | pos[1]).bit_count() > empties:
            moves = list(self.legal_moves(pos))
            if not moves:
                break
            x ^= (x << 13) & FULL
            x ^= x >> 7
            x ^= (x << 17) & FULL
            pos = self._after(pos, moves[x % len(moves)])
        self.start = pos

    @staticmethod
    def _after(pos, bit):
        p, o = pos
        f = flips(p, o, bit)
        return o ^ f, p | f | bit

    def initial_state(self):
        return self.start

    def legal_moves(self, state):
        p, o = state
        m = mobility(p, o)
        if m:
            yield from bits(m & CORNERS)
            yield from bits(m & ~CORNERS)
        elif mobility(o, p):
            yield PASS

    def play(self, state, move):
        return Step(self._after(state, move))

    def final_gain(self, state):
        p, o = state
        return p.bit_count() - o.bit_count()


TRUTH = [({}, 42, "memo")]
LARGE = {"empties": 14}
