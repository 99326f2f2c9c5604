"""Thirty-one: turn over cards in turn without taking the running total past the target."""

from collections import Counter

from cgframe import Step


class ThirtyOne:
    def __init__(self, target=31, top=6, copies=4):
        self.target = target
        self.top = top
        self.copies = copies

    def initial_state(self):
        return {"deck": Counter(list(range(1, self.top + 1)) * self.copies), "total": 0}

    def legal_moves(self, state):
        room = self.target - state["total"]
        return sorted((card for card in state["deck"] if card <= room), reverse=True)

    def play(self, state, card):
        nxt = state.copy()
        nxt["deck"] = deck = state["deck"].copy()
        deck[card] -= 1
        if not deck[card]:
            del deck[card]
        nxt["total"] += card
        return Step(nxt)

    def final_gain(self, state):
        return -1


TRUTH = [
    ({}, 1),
    ({"target": 10, "top": 10, "copies": 1}, 1),
    ({"target": 15, "top": 4, "copies": 3}, -1),
]
LARGE = {"target": 55, "top": 10}
