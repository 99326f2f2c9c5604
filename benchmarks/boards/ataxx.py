"""Ataxx with a limit on the number of moves."""

from cgframe import Step


class AtaxxState:
    def __init__(self, rows, cols):
        self.rows = rows
        self.cols = cols
        self.board = [0] * (rows * cols)  # 0 = empty, 1 = player 1, 2 = player 2
        self.board[0] = self.board[-1] = 1
        self.board[cols - 1] = self.board[-cols] = 2
        self.playerJustMoved = 2
        self.history = []

    def Clone(self):
        """Create a deep clone of this game state."""
        st = AtaxxState(self.rows, self.cols)
        st.board = self.board[:]
        st.playerJustMoved = self.playerJustMoved
        st.history = self.history[:]
        return st

    def Distance(self, a, b):
        ra, ca = divmod(a, self.cols)
        rb, cb = divmod(b, self.cols)
        return max(abs(ra - rb), abs(ca - cb))

    def DoMove(self, move):
        """Update the state by carrying out the given move."""
        me = 3 - self.playerJustMoved
        if move != "pass":
            (src, dst) = move
            if src != dst:
                self.board[src] = 0
            self.board[dst] = me
            for i in range(len(self.board)):
                if self.board[i] == 3 - me and self.Distance(i, dst) == 1:
                    self.board[i] = me
        self.history.append(move)
        self.playerJustMoved = me

    def GetMoves(self):
        """Get all possible moves from this state. Cloning to x is written (x, x)."""
        if 0 not in self.board or 1 not in self.board or 2 not in self.board:
            return []
        mine = [i for i, v in enumerate(self.board) if v == 3 - self.playerJustMoved]
        moves = []
        for dst in range(len(self.board)):
            if self.board[dst] == 0:
                if any([self.Distance(src, dst) == 1 for src in mine]):
                    moves.append((dst, dst))
                moves += [(src, dst) for src in mine if self.Distance(src, dst) == 2]
        return moves if moves != [] else ["pass"]

    def __eq__(self, other):
        return self.board == other.board and len(self.history) == len(other.history)

    def __hash__(self):
        return hash((tuple(self.board), len(self.history)))


class Ataxx:
    def __init__(self, rows=4, cols=4, limit=4):
        self.rows = rows
        self.cols = cols
        self.limit = limit

    def initial_state(self):
        return AtaxxState(self.rows, self.cols)

    def legal_moves(self, state):
        if len(state.history) >= self.limit:
            return []
        return state.GetMoves()

    def play(self, state, move):
        st = state.Clone()
        st.DoMove(move)
        return Step(st)

    def final_gain(self, state):
        return state.board.count(3 - state.playerJustMoved) - state.board.count(
            state.playerJustMoved
        )


TRUTH = [
    ({"rows": 3, "cols": 3, "limit": 3}, 5),
    ({"rows": 4, "cols": 4, "limit": 3}, 4),
    ({"rows": 3, "cols": 4, "limit": 4}, 5),
]
LARGE = {"rows": 4, "cols": 4, "limit": 8}
