"""Kalah, the mancala game with stores, captures and free turns."""

from dataclasses import dataclass, replace
from typing import List

from cgframe import Step


@dataclass
class MancalaState:
    pits: List[int]
    player: int = 0


class Kalah:
    def __init__(self, houses: int = 3, seeds: int = 2) -> None:
        self.houses = houses
        self.seeds = seeds
        self.stores = {0: houses, 1: 2 * houses + 1}

    def side(self, player: int) -> range:
        start = player * (self.houses + 1)
        return range(start, start + self.houses)

    def initial_state(self) -> MancalaState:
        return MancalaState(([self.seeds] * self.houses + [0]) * 2)

    def is_over(self, state: MancalaState) -> bool:
        return any(all(state.pits[i] == 0 for i in self.side(p)) for p in (0, 1))

    def legal_moves(self, state: MancalaState) -> List[int]:
        if self.is_over(state):
            return []
        return [i for i in self.side(state.player) if state.pits[i] > 0]

    def play(self, state: MancalaState, move: int) -> Step:
        new = replace(state, pits=state.pits.copy())
        store = self.stores[new.player]
        hand, new.pits[move] = new.pits[move], 0
        pos = move
        while hand:
            pos = (pos + 1) % len(new.pits)
            if pos == self.stores[1 - new.player]:
                continue
            new.pits[pos] += 1
            hand -= 1

        # last seed in an empty house of our own: capture
        if pos in self.side(new.player) and new.pits[pos] == 1:
            opposite = 2 * self.houses - pos
            if new.pits[opposite]:
                new.pits[store] += new.pits[opposite] + 1
                new.pits[opposite] = new.pits[pos] = 0

        again = pos == store
        if not again:
            new.player = 1 - new.player
        return Step(new, gain=new.pits[store] - state.pits[store], extra_turn=again)

    def final_gain(self, state: MancalaState) -> int:
        mine = sum(state.pits[i] for i in self.side(state.player))
        theirs = sum(state.pits[i] for i in self.side(1 - state.player))
        return mine - theirs


TRUTH = [({}, 4), ({"houses": 2, "seeds": 3}, -2), ({"houses": 4, "seeds": 1}, 2)]
LARGE = {"houses": 4, "seeds": 4}
