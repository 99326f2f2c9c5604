"""Two-handed open whist without trumps: follow suit, the higher card of the led suit wins and leads."""

import random
from collections import namedtuple

import attrs

from cgframe import Step

Card = namedtuple("Card", "suit rank")


@attrs.frozen
class Deal:
    hand: tuple[Card, ...]
    other: tuple[Card, ...]
    led: Card | None = None


@attrs.frozen
class Whist:
    cards: int = 5
    seed: int = 1

    def initial_state(self):
        deck = [Card(s, r) for s in "SHDC" for r in range(2, 15)]
        random.Random(self.seed).shuffle(deck)
        n = self.cards
        return Deal(tuple(sorted(deck[:n])), tuple(sorted(deck[n : 2 * n])))

    def legal_moves(self, d):
        if d.led is None:
            return d.hand
        return [c for c in d.hand if c.suit == d.led.suit] or d.hand

    def play(self, d, card):
        rest = tuple(c for c in d.hand if c != card)
        if d.led is None:
            return Step(Deal(d.other, rest, card))
        if card.suit == d.led.suit and card.rank > d.led.rank:
            return Step(Deal(rest, d.other), gain=1, extra_turn=True)
        return Step(Deal(d.other, rest), gain=-1)


TRUTH = [({}, -1, "memo")]
LARGE = {"cards": 14}
