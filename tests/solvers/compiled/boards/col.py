"""Col, the map-colouring game, on a grid: never paint next to your own colour."""

from abc import ABC, abstractmethod

from cgframe import Step


class SearchState(ABC):
    @abstractmethod
    def GetMoves(self): ...

    @abstractmethod
    def DoMove(self, move): ...


class MapState(SearchState):
    """Regions hold 0 when blank, otherwise the number of the player who painted them."""

    def __init__(self, borders):
        self.borders = borders  # shared between clones, never changed
        self.regions = [0] * len(borders)
        self.lastPlayer = 2
        self.lastMove = -1

    def Clone(self):
        st = MapState(self.borders)
        st.regions = self.regions[:]
        st.lastPlayer = self.lastPlayer
        st.lastMove = self.lastMove
        return st

    def DoMove(self, move):
        assert isinstance(move, int) and self.regions[move] == 0
        self.lastPlayer = 3 - self.lastPlayer
        self.regions[move] = self.lastPlayer
        self.lastMove = move

    def GetMoves(self):
        me = 3 - self.lastPlayer
        return [
            i
            for i in range(len(self.regions))
            if self.regions[i] == 0 and me not in [self.regions[j] for j in self.borders[i]]
        ]

    def __eq__(self, other):
        return type(other) is type(self) and self.regions == other.regions

    def __hash__(self):
        h = 0
        for v in self.regions:
            h = h * 3 + v
        return h


class Col:
    def __init__(self, rows=3, cols=3):
        self.borders = {i: [] for i in range(rows * cols)}
        for i in self.borders:
            if i % cols > 0:
                self.Join(i, i - 1)
            if i >= cols:
                self.Join(i, i - cols)

    def Join(self, a, b):
        self.borders[a].append(b)
        self.borders[b].append(a)

    def initial_state(self):
        return MapState(self.borders)

    def legal_moves(self, state):
        return state.GetMoves()

    def play(self, state, move):
        st = state.Clone()
        st.DoMove(move)
        return Step(st)

    def final_gain(self, state):
        return -1


TRUTH = [({}, -1), ({"rows": 1, "cols": 1}, 1), ({"rows": 2, "cols": 4}, -1)]
LARGE = {"rows": 4, "cols": 5}
