"""UVa 10578, The Game of 31: play cards from a shared pack without taking the total over the limit."""

from collections import Counter

from cgframe import Step


class ThirtyOne:
    def __init__(self, limit=31, top=6, copies=4, played=""):
        self.limit = limit
        self.pack = Counter(dict.fromkeys(range(1, top + 1), copies))
        self.played = Counter(int(ch) for ch in str(played))

    def initial_state(self):
        return tuple(sorted(self.played.items()))

    def legal_moves(self, state):
        seen = Counter(dict(state))
        room = self.limit - sum(seen.elements())
        return {card for card in self.pack - seen if card <= room}

    def play(self, state, card):
        seen = dict(state)
        seen[card] = seen.get(card, 0) + 1
        return Step(tuple(sorted(seen.items())))

    def final_gain(self, state):
        return -1


TRUTH = [({}, 1, "memo")]
LARGE = {"limit": 101, "top": 10, "copies": 4}
