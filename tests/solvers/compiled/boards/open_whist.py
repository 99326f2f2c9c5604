"""Two-handed whist with open cards and spades as trumps, scored by tricks."""

import copy
import random
from collections import namedtuple
from dataclasses import dataclass, field
from typing import Optional

from cgframe import Step

Card = namedtuple("Card", ["suit", "rank"])
SUITS = ("clubs", "hearts", "spades")
TRUMPS = "spades"


@dataclass
class Player:
    name: str
    hand: list = field(default_factory=list)
    tricks: int = 0

    def playable(self, lead):
        if lead is None:
            return list(self.hand)
        return [card for card in self.hand if card.suit == lead.suit] or list(self.hand)


@dataclass
class Deal:
    players: list
    index: int = 0
    lead: Optional[Card] = None

    @property
    def current_player(self):
        return self.players[self.index]

    @property
    def other_player(self):
        return self.players[1 - self.index]

    def play_card(self, card):
        try:
            self.current_player.hand.remove(card)
        except ValueError:
            raise ValueError(f"{self.current_player.name} does not hold {card}") from None

        if self.lead is None:
            self.lead = card
            self.index = 1 - self.index
            return
        if not beats(card, self.lead):
            self.index = 1 - self.index
        self.current_player.tricks += 1
        self.lead = None


def beats(card, lead):
    if card.suit == lead.suit:
        return card.rank > lead.rank
    return card.suit == TRUMPS


class OpenWhist:
    def __init__(self, cards=4, seed=1):
        deck = [Card(suit, rank) for suit in SUITS for rank in range(2, 15)]
        random.Random(seed).shuffle(deck)
        self.hands = sorted(deck[:cards]), sorted(deck[cards : 2 * cards])

    def initial_state(self):
        return Deal(
            [Player(name, list(hand)) for name, hand in zip(("North", "South"), self.hands)]
        )

    def legal_moves(self, deal):
        return deal.current_player.playable(deal.lead)

    def play(self, deal, card):
        after = copy.deepcopy(deal)
        after.play_card(card)
        return Step(after, extra_turn=after.index == deal.index)

    def final_gain(self, deal):
        return deal.current_player.tricks - deal.other_player.tricks


TRUTH = [({}, 0), ({"cards": 5, "seed": 2}, 3), ({"cards": 3, "seed": 5}, 1)]
LARGE = {"cards": 11}
