"""Connect Four on the full 7x6 bitboard, from a position given as a string of columns."""

from cgframe import Step

W, H = 7, 6
H1 = H + 1
BOTTOM = sum(1 << c * H1 for c in range(W))
BOARD = BOTTOM * ((1 << H) - 1)
COLUMN = [((1 << H) - 1) << c * H1 for c in range(W)]
ORDER = sorted(range(W), key=lambda c: abs(c - W // 2))


def four(b):
    for s in (1, H, H1, H1 + 1):
        m = b & (b >> s)
        if m & (m >> 2 * s):
            return True
    return False


class ConnectFour:
    def __init__(self, record="4144434467325665523663631311", plies=28):
        self.record = str(record)[:plies]

    def initial_state(self):
        cur = mask = 0
        for ch in self.record:
            cur ^= mask
            mask |= mask + (1 << (int(ch) - 1) * H1)
        return cur, mask

    def legal_moves(self, state):
        cur, mask = state
        if four(cur ^ mask):
            return []
        free = (mask + BOTTOM) & BOARD
        return [b for c in ORDER if (b := free & COLUMN[c])]

    def candidate_moves(self, state):
        cur, mask = state
        moves = self.legal_moves(state)
        for side in (cur, cur ^ mask):  # win at once, or else block
            for b in moves:
                if four(side | b):
                    return [b]
        return moves

    def play(self, state, move):
        cur, mask = state
        return Step((cur ^ mask, mask | move))

    def final_gain(self, state):
        return -1 if four(state[0] ^ state[1]) else 0

    def table_key(self, state):
        return state[0] + state[1]


TRUTH = [({}, 1, "memo")]
LARGE = {"plies": 14}
