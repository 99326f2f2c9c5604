"""Misere Nim: whoever takes the last object loses."""

from cgframe import Step


class Nim:
    def __init__(self, piles=3, smallest=1, step=2):
        self.initial = [smallest + step * i for i in range(piles)]

    @classmethod
    def available_actions(cls, piles):
        """Action (i, j) removes j objects from pile i."""
        actions = []
        for i, pile in enumerate(piles):
            for j in range(1, pile + 1):
                actions.append((i, j))
        return actions

    def initial_state(self):
        return self.initial.copy()

    def legal_moves(self, state):
        return Nim.available_actions(state)

    def play(self, state, move):
        pile, count = move
        if pile < 0 or pile >= len(state):
            raise ValueError(f"There is no pile {pile}")
        elif not 1 <= count <= state[pile]:
            raise ValueError(f"Cannot take {count} from a pile of {state[pile]}")

        piles = state.copy()
        piles[pile] -= count
        if piles[pile] == 0:
            del piles[pile]
        piles.sort()
        return Step(piles)

    def final_gain(self, state):
        # The other player has just taken the last object
        return 1


TRUTH = [({}, 1), ({"piles": 4}, -1), ({"piles": 3, "step": 0}, -1)]
LARGE = {"piles": 8}
