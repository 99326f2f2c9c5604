"""Games with correct rules and `value_bounds` that sometimes exclude the value."""

import random
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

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


def box_masks(rows, cols):
    """Return the four lines of each box of a grid, as bits; level lines are numbered first."""
    masks = []
    for row in range(rows):
        for col in range(cols):
            top, left = row * cols + col, (rows + 1) * cols + row * (cols + 1) + col
            masks.append(1 << top | 1 << top + cols | 3 << left)
    return masks


def safe_opening(seed, boxes, count):
    """Return up to `count` lines, as bits, that give no box a third side."""
    lines = 0
    for line in shuffled(seed, range(max(boxes).bit_length())):
        more = lines | 1 << line
        if more.bit_count() <= count and all((more & box).bit_count() < 3 for box in boxes):
            lines = more
    return lines


@dataclass(frozen=True)
class CoinsAndDebts:
    """Taking from the ends of two rows, whose bounds forget that some coins are negative."""

    seed: int = 0
    length: int = 17

    TRUTH = [({"seed": 0}, 18), ({"seed": 1}, 38), ({"seed": 5}, 30), ({"seed": 7}, 30)]

    def initial_state(self):
        coins = deal(self.seed, 2 * self.length, -4, 20)
        return coins[: self.length], coins[self.length :]

    def legal_moves(self, rows):
        return [(i, end) for i, row in enumerate(rows) if row for end in (0, -1)]

    def play(self, rows, move):
        i, end = move
        rest = rows[i][1:] if end == 0 else rows[i][:-1]
        return Step(replace_item(rows, i, rest), rows[i][end])

    def value_bounds(self, rows):
        total = abs(sum(rows[0]) + sum(rows[1]))
        return -total, total


@attrs.frozen
class LastCounter:
    """Scoring counters from heaps, whose bounds forget the bonus for the very last counter."""

    heaps: tuple = (9, 11, 13, 15)
    takes: tuple = (1, 3, 4)
    bonus: int = 5

    TRUTH = [
        ({"heaps": (11, 10, 13, 10), "bonus": 5}, -3),
        ({"heaps": (11, 14, 10, 12), "bonus": 2}, 3),
        ({"heaps": (13, 13, 13, 15), "bonus": 5}, 7),
        ({"heaps": (13, 14, 10, 15), "bonus": 5}, 3),
    ]

    def initial_state(self):
        return self.heaps

    def legal_moves(self, heaps):
        for i, size in enumerate(heaps):
            for take in self.takes:
                if take <= size:
                    yield i, take

    def play(self, heaps, move):
        i, take = move
        return Step(replace_item(heaps, i, heaps[i] - take), take)

    def final_gain(self, heaps):
        return 0 if any(heaps) else -self.bonus

    def value_bounds(self, heaps):
        return -sum(heaps), sum(heaps)


@dataclass(frozen=True)
class DotsAndBoxes:
    """Dots-and-Boxes, whose bounds forget that one line can close two boxes."""

    seed: int = 0
    rows: int = 3
    cols: int = 3
    drawn: int = 9

    TRUTH = [({"seed": 0}, 1), ({"seed": 1}, 3), ({"seed": 4}, 5), ({"seed": 55}, 1)]

    @cached_property
    def boxes(self):
        return box_masks(self.rows, self.cols)

    def closed(self, lines):
        return sum(1 for box in self.boxes if lines & box == box)

    def initial_state(self):
        return safe_opening(self.seed, self.boxes, self.drawn)

    def legal_moves(self, lines):
        count = 2 * self.rows * self.cols + self.rows + self.cols
        return [line for line in range(count) if not lines >> line & 1]

    def play(self, lines, line):
        after = lines | 1 << line
        gain = self.closed(after) - self.closed(lines)
        return Step(after, gain, gain > 0)

    def value_bounds(self, lines):
        most = min(len(self.boxes) - self.closed(lines), len(self.legal_moves(lines)))
        return -most, most


@attrs.frozen
class QuickConnect:
    """Connect Three in which a quick win is worth more, whose upper bound is one too low."""

    rows: int = 4
    cols: int = 5
    opening: str = "04"

    TRUTH = [
        ({"opening": "004"}, 6),
        ({"opening": "333"}, 0),
        ({"opening": "3403"}, 5),
        ({"opening": "402"}, -6),
    ]

    def has_three(self, stones):
        steps = (1, self.rows, self.rows + 1, self.rows + 2)
        return any(stones & stones >> step & stones >> 2 * step for step in steps)

    def empty(self, state):
        return self.rows * self.cols - bin(state[0] | state[1]).count("1")

    def initial_state(self):
        state = 0, 0
        for col in self.opening:
            state = self.play(state, int(col)).state
        return state

    def legal_moves(self, state):
        mine, theirs = state
        if self.has_three(theirs):
            return []
        tops = (mine | theirs) >> self.rows - 1
        return [col for col in range(self.cols) if not tops >> col * (self.rows + 1) & 1]

    def play(self, state, col):
        mine, theirs = state
        taken = mine | theirs
        cell = (taken + (1 << col * (self.rows + 1))) & ~taken
        return Step((theirs, mine | cell))

    def final_gain(self, state):
        return -(self.empty(state) // 2 + 1) if self.has_three(state[1]) else 0

    def value_bounds(self, state):
        empty = self.empty(state)
        return -(empty // 2), (empty - 1) // 2


@dataclass(frozen=True)
class LuckyAces:
    """Drawing from piles where aces and twos draw again, whose bounds assume strict turns."""

    seed: int = 0
    piles: int = 5
    depth: int = 7

    TRUTH = [({"seed": 0}, -8), ({"seed": 1}, -11), ({"seed": 2}, -12), ({"seed": 3}, -6)]

    def initial_state(self):
        cards = deal(self.seed, self.piles * self.depth, 1, 10)
        return tuple(cards[pile :: self.piles] for pile in range(self.piles))

    def legal_moves(self, piles):
        return [i for i in range(len(piles)) if piles[i]]

    def play(self, piles, i):
        card = piles[i][-1]
        return Step(replace_item(piles, i, piles[i][:-1]), card, card <= 2)

    def value_bounds(self, piles):
        cards = sorted([card for pile in piles for card in pile], reverse=True)
        total, turns = sum(cards), (len(cards) + 1) // 2
        return 2 * sum(cards[len(cards) - turns :]) - total, 2 * sum(cards[:turns]) - total


@attrs.frozen
class StoneRows:
    """Taking stones from the ends of rows, whose bounds sum each row without its last stone."""

    seed: int = 0
    rows: int = 3
    length: int = 7

    TRUTH = [({"seed": 0}, 1), ({"seed": 1}, -2), ({"seed": 3}, -2), ({"seed": 5}, -2)]

    @cached_property
    def prefix(self):
        return [0, *accumulate(deal(self.seed, self.rows * self.length, 0, 3))]

    def initial_state(self):
        return tuple((i * self.length, (i + 1) * self.length - 1) for i in range(self.rows))

    def legal_moves(self, spans):
        return [(i, at) for i, span in enumerate(spans) for at in sorted(set(span))]

    def play(self, spans, move):
        i, at = move
        first, last = spans[i]
        rest = (first + 1, last) if at == first else (first, last - 1)
        after = spans[:i] + spans[i + 1 :] if first == last else replace_item(spans, i, rest)
        return Step(after, self.prefix[at + 1] - self.prefix[at])

    def value_bounds(self, spans):
        total = sum(self.prefix[last] - self.prefix[first] for first, last in spans)
        return -total, total


@dataclass(frozen=True)
class EarlyBirdDraft:
    """A card draft, whose bounds forget that the first picks of the game count several times."""

    seed: int = 0
    size: int = 15
    early_picks: int = 3
    factor: int = 3

    TRUTH = [
        ({"seed": 1, "early_picks": 4, "factor": 2}, 13),
        ({"seed": 5, "early_picks": 4, "factor": 2}, 12),
        ({"seed": 13, "early_picks": 6, "factor": 2}, 24),
        ({"seed": 15, "early_picks": 4, "factor": 2}, 15),
    ]

    @cached_property
    def cards(self):
        return deal(self.seed, self.size, 1, 30)

    def initial_state(self):
        return frozenset(range(self.size))

    def legal_moves(self, left):
        return sorted(left)

    def play(self, left, pick):
        early = self.size - len(left) < self.early_picks
        return Step(left - {pick}, self.cards[pick] * (self.factor if early else 1))

    def value_bounds(self, left):
        best = max(self.cards[pick] for pick in left)
        return -best, best


@dataclass(frozen=True)
class TreasureSnakes:
    """Two snakes eating a grid's treasure, whose bounds forget the fine for getting stuck."""

    seed: int = 0
    rows: int = 5
    cols: int = 5
    fine: int = 25

    TRUTH = [({"seed": 0}, 23), ({"seed": 1}, 24), ({"seed": 3}, 23), ({"seed": 4}, 17)]

    @cached_property
    def treasure(self):
        return deal(self.seed, self.rows * self.cols, 0, 3)

    def initial_state(self):
        last = self.rows * self.cols - 1
        return 0, last, 1 | 1 << last

    def legal_moves(self, state):
        head, _, eaten = state
        row, col = divmod(head, self.cols)
        for r, c in ((row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)):
            if 0 <= r < self.rows and 0 <= c < self.cols and not eaten >> r * self.cols + c & 1:
                yield r * self.cols + c

    def play(self, state, cell):
        _, other, eaten = state
        return Step((other, cell, eaten | 1 << cell), self.treasure[cell])

    def final_gain(self, state):
        return -self.fine

    def value_bounds(self, state):
        left = sum(gold for cell, gold in enumerate(self.treasure) if not state[2] >> cell & 1)
        return -left, left
