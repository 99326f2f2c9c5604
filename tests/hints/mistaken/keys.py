"""Games with correct rules and a `table_key` that merges states of different values."""

import random
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import attrs

from cgframe import Step, replace_item


def deal(seed, count, low, high):
    """Return `count` numbers from `low` to `high`, the same on every run."""
    rng = random.Random(seed)
    return tuple(low + int(rng.random() * (high - low + 1)) for _ in range(count))


def shuffled(seed, items):
    """Return the items in an order that depends only on the seed."""
    rng = random.Random(seed)
    return sorted(items, key=lambda _: rng.random())


@dataclass(frozen=True)
class Kalah:
    """Kalah, whose key is the pits alone and forgets whose turn it is."""

    seed: int = 0
    side: int = 4

    TRUTH = [({"seed": 0}, 9), ({"seed": 1}, 1), ({"seed": 6}, 9), ({"seed": 16}, 7)]

    def initial_state(self):
        return deal(self.seed, 2 * self.side, 1, 3), 0

    def legal_moves(self, state):
        pits, player = state
        if not any(pits[: self.side]) or not any(pits[self.side :]):
            return []
        return [pit for pit in range(self.side) if pits[player * self.side + pit]]

    def play(self, state, pit):
        pits, player = state
        n = self.side
        south, north = list(pits[:n]), list(pits[n:])
        ring = north + [0] + south if player else south + [0] + north
        hand, ring[pit] = ring[pit], 0
        for _ in range(hand):
            pit = (pit + 1) % len(ring)
            ring[pit] += 1
        if pit < n and ring[pit] == 1 and ring[2 * n - pit]:
            ring[n] += 1 + ring[2 * n - pit]
            ring[pit] = ring[2 * n - pit] = 0
        after = ring[n + 1 :] + ring[:n] if player else ring[:n] + ring[n + 1 :]
        again = pit == n
        return Step((tuple(after), player if again else 1 - player), ring[n], again)

    def final_gain(self, state):
        pits, player = state
        lead = sum(pits[: self.side]) - sum(pits[self.side :])
        return -lead if player else lead

    def table_key(self, state):
        return state[0]


class Row(NamedTuple):
    start: int
    stop: int
    my_joker: bool
    their_joker: bool


@attrs.frozen
class JokerCoins:
    """Coins in a row with one double take each, whose key forgets the opponent's joker."""

    seed: int = 0
    length: int = 120

    TRUTH = [({"seed": 0}, 51), ({"seed": 2}, 41), ({"seed": 3}, 82), ({"seed": 5}, 115)]

    @cached_property
    def coins(self):
        return deal(self.seed, self.length, 1, 20)

    def initial_state(self):
        return Row(0, self.length, True, True)

    def legal_moves(self, row):
        if row.stop > row.start:
            yield from ("left", "right")
        if row.my_joker and row.stop - row.start >= 2:
            yield "both"

    def play(self, row, move):
        start, stop, gain = row.start, row.stop, 0
        if move != "right":
            gain += self.coins[start]
            start += 1
        if move != "left":
            stop -= 1
            gain += self.coins[stop]
        return Step(Row(start, stop, row.their_joker, row.my_joker and move != "both"), gain)

    def table_key(self, row):
        return row.start, row.stop, row.my_joker


@dataclass(frozen=True)
class Geography:
    """Vertex geography with prizes, whose key is the visited towns without the current one."""

    seed: int = 0
    towns: int = 19

    TRUTH = [({"seed": 0}, 2), ({"seed": 1}, 4), ({"seed": 2}, 4), ({"seed": 3}, 14)]

    @cached_property
    def roads(self):
        ends = deal(self.seed, 4 * self.towns, 0, self.towns - 1)
        return [sorted(set(ends[town :: self.towns])) for town in range(self.towns)]

    def initial_state(self):
        return frozenset([0]), 0

    def legal_moves(self, state):
        visited, here = state
        return [town for town in self.roads[here] if town not in visited]

    def play(self, state, town):
        return Step((state[0] | {town}, town), town % 7 + 1)

    def table_key(self, state):
        return state[0]


@attrs.frozen
class CardStacks:
    """Taking the top card of a stack, whose key sorts the heights as if stacks were alike."""

    seed: int = 0
    stacks: int = 5
    height: int = 7

    TRUTH = [({"seed": 0}, 10), ({"seed": 1}, 9), ({"seed": 2}, 12), ({"seed": 3}, 11)]

    @cached_property
    def cards(self):
        return deal(self.seed, self.stacks * self.height, 1, 13)

    def initial_state(self):
        return (self.height,) * self.stacks

    def legal_moves(self, heights):
        return [stack for stack, height in enumerate(heights) if height]

    def play(self, heights, stack):
        left = heights[stack] - 1
        return Step(replace_item(heights, stack, left), self.cards[stack * self.height + left])

    def table_key(self, heights):
        return tuple(sorted(heights))


@dataclass(frozen=True)
class Domineering:
    """Domineering, whose key turns the board by a quarter without swapping the players."""

    seed: int = 0
    size: int = 6
    holes: int = 3

    TRUTH = [({"seed": 18}, -1), ({"seed": 19}, -1), ({"seed": 39}, -1), ({"seed": 40}, 1)]

    def initial_state(self):
        half = range(self.size // 2)
        cells = shuffled(self.seed, [(row, col) for row in half for col in half])[self.holes :]
        for _ in range(3):
            cells += [(col, self.size - 1 - row) for row, col in cells]
        return frozenset(cells), True

    def legal_moves(self, state):
        free, upright = state
        down, right = (1, 0) if upright else (0, 1)
        pairs = [((row, col), (row + down, col + right)) for row, col in sorted(free)]
        return [pair for pair in pairs if pair[1] in free]

    def play(self, state, domino):
        free, upright = state
        return Step((free - {domino[0], domino[1]}, not upright))

    def final_gain(self, state):
        return -1

    def table_key(self, state):
        cells, images = list(state[0]), []
        for _ in range(4):
            cells = [(col, self.size - 1 - row) for row, col in cells]
            images.append(sum(1 << row * self.size + col for row, col in cells))
        return min(images), state[1]


@dataclass(frozen=True)
class Whist:
    """Two-handed whist with open cards, whose key keeps the led suit but not the led rank."""

    seed: int = 0
    hand: int = 8

    TRUTH = [({"seed": 0}, 2), ({"seed": 2}, 2), ({"seed": 3}, 0), ({"seed": 5}, 2)]

    def initial_state(self):
        pack = shuffled(self.seed, range(24))
        mine, theirs = pack[: self.hand], pack[self.hand : 2 * self.hand]
        return tuple(sorted(mine)), tuple(sorted(theirs)), None

    def legal_moves(self, state):
        mine, _, led = state
        if led is None:
            return list(mine)
        return [card for card in mine if card // 8 == led // 8] or list(mine)

    def play(self, state, card):
        mine, theirs, led = state
        rest = tuple(other for other in mine if other != card)
        if led is None:
            return Step((theirs, rest, card))
        if card // 8 == led // 8 and card > led:
            return Step((rest, theirs, None), 1, True)
        return Step((theirs, rest, None), -1)

    def table_key(self, state):
        mine, theirs, led = state
        return mine, theirs, -1 if led is None else led // 8


@attrs.frozen
class PricedHeaps:
    """Heaps of priced counters, whose key gives four bits to heaps that may start above 15."""

    seed: int = 0
    heaps: tuple = (17, 12, 10, 9)

    TRUTH = [
        ({"seed": 0, "heaps": (9, 17, 12, 10)}, 4),
        ({"seed": 2, "heaps": (9, 17, 12, 10)}, 5),
        ({"seed": 3, "heaps": (11, 10, 9, 17)}, 2),
        ({"seed": 4, "heaps": (9, 17, 12, 10)}, 5),
    ]

    @cached_property
    def prices(self):
        return [deal(self.seed + 100 * i, size, -5, 9) for i, size in enumerate(self.heaps)]

    def initial_state(self):
        return self.heaps

    def legal_moves(self, heaps):
        return [(i, take) for i, size in enumerate(heaps) for take in (1, 2) if take <= size]

    def play(self, heaps, move):
        i, take = move
        left = heaps[i] - take
        return Step(replace_item(heaps, i, left), sum(self.prices[i][left : heaps[i]]))

    def table_key(self, heaps):
        key = 0
        for size in heaps:
            key = key << 4 | size
        return key


@dataclass(frozen=True)
class PassOrDraw:
    """Drawing cards where a second pass is fined and ends play; the key forgets passes."""

    seed: int = 0
    piles: int = 4
    depth: int = 9

    TRUTH = [({"seed": 0}, 1), ({"seed": 1}, 3), ({"seed": 3}, 0), ({"seed": 4}, 1)]

    @cached_property
    def cards(self):
        return deal(self.seed, self.piles * self.depth, -2, 4)

    def initial_state(self):
        return (0,) * self.piles, 0

    def legal_moves(self, state):
        drawn, passes = state
        piles = [pile for pile in range(self.piles) if drawn[pile] < self.depth]
        return [*piles, "pass"] if piles and passes < 2 else []

    def play(self, state, move):
        drawn, passes = state
        if move == "pass":
            return Step((drawn, passes + 1), -2 if passes else 0)
        card = self.cards[move * self.depth + drawn[move]]
        return Step((replace_item(drawn, move, drawn[move] + 1), 0), card)

    def table_key(self, state):
        drawn, _ = state
        return drawn
