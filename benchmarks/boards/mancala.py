"""Mancala with Kalah rules."""

from copy import deepcopy

from cgframe import Step


class Mancala:
    def __init__(self, pits=3, stones=2):
        self.pits = pits
        self.stones = stones

    def initial_state(self):
        return {
            "top": [self.stones] * self.pits,
            "bottom": [self.stones] * self.pits,
            "stores": {"top": 0, "bottom": 0},
            "turn": "bottom",
        }

    def other(self, side):
        return "top" if side == "bottom" else "bottom"

    def sow(self, game, pit):
        """Plays the pit in place. Returns True if the player goes again."""
        me = game["turn"]
        side = me
        hand = game[me][pit]
        game[me][pit] = 0
        while hand > 0:
            pit += 1
            if pit == self.pits:
                if side == me:
                    game["stores"][me] += 1
                    hand -= 1
                    if hand == 0:
                        return True
                side = self.other(side)
                pit = -1
            else:
                game[side][pit] += 1
                hand -= 1

        # capture
        across = self.pits - 1 - pit
        if side == me and game[me][pit] == 1 and game[self.other(me)][across] > 0:
            game["stores"][me] += 1 + game[self.other(me)][across]
            game[me][pit] = 0
            game[self.other(me)][across] = 0
        return False

    def lead(self, game, side):
        return game["stores"][side] - game["stores"][self.other(side)]

    def legal_moves(self, state):
        if sum(state["top"]) == 0 or sum(state["bottom"]) == 0:
            return []
        return [i for i, n in enumerate(state[state["turn"]]) if n > 0]

    def play(self, state, move):
        game = deepcopy(state)
        me = game["turn"]
        again = self.sow(game, move)
        if not again:
            game["turn"] = self.other(me)
        return Step(game, self.lead(game, me) - self.lead(state, me), again)

    def final_gain(self, state):
        me = state["turn"]
        return sum(state[me]) - sum(state[self.other(me)])


TRUTH = [
    ({"pits": 2, "stones": 2}, -2),
    ({"pits": 3, "stones": 1}, 0),
    ({"pits": 3, "stones": 2}, 4),
]
LARGE = {"pits": 4, "stones": 3}
