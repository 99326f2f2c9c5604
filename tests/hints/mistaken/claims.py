"""Games with correct rules that offer `subset_points` wrongly: bad arrays, or no claim game."""

import random
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import attrs
import numpy as np

from cgframe import Step, subset_sums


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


def all_sets(taken, items):
    """Return `taken` with each subset of the items added, in the order of `subset_points`."""
    return subset_sums([1 << item for item in items], taken).astype(np.int64)


@dataclass(frozen=True)
class OverloadedScale:
    """Scoring each ten passed on a scale, which is no claim game as it ends at a full load."""

    seed: int = 0
    count: int = 15
    spare: int = 12

    TRUTH = [
        ({"seed": 0, "spare": 3}, -2),
        ({"seed": 1, "spare": 12}, 2),
        ({"seed": 3, "spare": 6}, 0),
        ({"seed": 5, "spare": 6}, 0),
    ]

    @cached_property
    def weights(self):
        return deal(self.seed, self.count, 1, 9)

    def load(self, taken):
        return sum(weight for i, weight in enumerate(self.weights) if taken >> i & 1)

    def initial_state(self):
        return 0

    def legal_moves(self, taken):
        if self.load(taken) >= sum(self.weights) - self.spare:
            return []
        return [i for i in range(self.count) if not taken >> i & 1]

    def play(self, taken, item):
        load = self.load(taken)
        gain = (load + self.weights[item]) // 10 - load // 10
        return Step(taken | 1 << item, gain, gain != 0)

    def subset_points(self, taken, items):
        return subset_sums([self.weights[i] for i in items], self.load(taken)) // 10


@attrs.frozen
class ForcedBoxes:
    """Dots-and-Boxes with compulsory captures, which is no claim game as it forbids moves."""

    seed: int = 0
    rows: int = 3
    cols: int = 3
    drawn: int = 6

    TRUTH = [({"seed": 0}, -3), ({"seed": 1}, -1), ({"seed": 2}, -3), ({"seed": 3}, -1)]

    @cached_property
    def boxes(self):
        return box_masks(self.rows, self.cols)

    def closes(self, lines, line):
        return sum(1 for box in self.boxes if box & ~lines == 1 << line)

    def initial_state(self):
        return safe_opening(self.seed, self.boxes, self.drawn)

    def legal_moves(self, lines):
        count = 2 * self.rows * self.cols + self.rows + self.cols
        free = [line for line in range(count) if not lines >> line & 1]
        return [line for line in free if self.closes(lines, line)] or free

    def play(self, lines, line):
        gain = self.closes(lines, line)
        return Step(lines | 1 << line, gain, gain > 0)

    def subset_points(self, lines, items):
        sets = all_sets(lines, items)
        return sum((sets & box == box).astype(np.int8) for box in self.boxes)


@dataclass(frozen=True)
class StringsAndCoins:
    """Strings-and-Coins that ends early, with all coins left for whoever frees the golden one."""

    seed: int = 0
    coins: int = 8
    strings: int = 15

    TRUTH = [({"seed": 0}, 4), ({"seed": 1}, 4), ({"seed": 32}, 2), ({"seed": 38}, 4)]

    @cached_property
    def ties(self):
        pairs = shuffled(self.seed, combinations(range(self.coins), 2))[: self.strings]
        masks = [
            sum(1 << i for i, pair in enumerate(pairs) if coin in pair)
            for coin in range(self.coins)
        ]
        return [mask for mask in masks if mask]

    def initial_state(self):
        return 0

    def legal_moves(self, cut):
        golden = max(self.ties, key=lambda tie: bin(tie).count("1"))
        if cut & golden == golden:
            return []
        return [string for string in range(self.strings) if not cut >> string & 1]

    def play(self, cut, string):
        freed = len([tie for tie in self.ties if tie & ~cut == 1 << string])
        return Step(cut | 1 << string, freed, freed > 0)

    def final_gain(self, cut):
        return len([tie for tie in self.ties if tie & ~cut])

    def subset_points(self, cut, items):
        sets = all_sets(cut, items)
        return np.sum([sets & tie == tie for tie in self.ties], axis=0)


@attrs.frozen
class Triangles:
    """Closing triangles, where against the claim rules early ones give no extra turn."""

    seed: int = 0
    dots: int = 7
    lines: int = 15
    opening: int = 6

    TRUTH = [
        ({"seed": 0, "opening": 5}, -4),
        ({"seed": 1, "opening": 4}, 0),
        ({"seed": 3, "opening": 4}, -1),
        ({"seed": 5, "opening": 7}, -5),
    ]

    @cached_property
    def triangles(self):
        edges = shuffled(self.seed, combinations(range(self.dots), 2))[: self.lines]
        return [
            sum(1 << edges.index(side) for side in combinations(corners, 2))
            for corners in combinations(range(self.dots), 3)
            if all(side in edges for side in combinations(corners, 2))
        ]

    def initial_state(self):
        return 0

    def legal_moves(self, drawn):
        return (line for line in range(self.lines) if not drawn & 1 << line)

    def play(self, drawn, line):
        closed = 0
        for triangle in self.triangles:
            if triangle & ~drawn == 1 << line:
                closed += 1
        return Step(drawn | 1 << line, closed, closed > 0 and bin(drawn).count("1") >= self.opening)

    def subset_points(self, drawn, items):
        sets = all_sets(drawn, items)
        points = np.zeros(len(sets), np.int16)
        for triangle in self.triangles:
            points += sets & triangle == triangle
        return points


@dataclass(frozen=True)
class FreeSpinBingo:
    """Shared-card bingo, where against the claim rules one square always gives another turn."""

    free_spin: int = 5
    marked: tuple = (0,)

    TRUTH = [
        ({"free_spin": 2, "marked": (4,)}, -6),
        ({"free_spin": 3, "marked": (2,)}, 0),
        ({"free_spin": 3, "marked": (14,)}, 0),
        ({"free_spin": 4, "marked": (9,)}, 0),
    ]

    @cached_property
    def lines(self):
        return [0xF << 4 * i for i in range(4)] + [0x1111 << i for i in range(4)] + [0x8421, 0x1248]

    def initial_state(self):
        return sum(1 << square for square in self.marked)

    def legal_moves(self, card):
        return [square for square in range(16) if not card >> square & 1]

    def play(self, card, square):
        bingos = [line & ~card for line in self.lines].count(1 << square)
        return Step(card | 1 << square, bingos, bingos > 0 or square == self.free_spin)

    def subset_points(self, card, items):
        cards = all_sets(card, items)
        return sum((cards & line == line).astype(np.int8) for line in self.lines)


@attrs.frozen
class Melds:
    """Laying cards to make melds, whose array forgets a bonus while a suit is absent."""

    seed: int = 0
    size: int = 15

    TRUTH = [({"seed": 0}, 8), ({"seed": 1}, -4), ({"seed": 2}, 9), ({"seed": 26}, -1)]

    @cached_property
    def cards(self):
        pack = [(rank, suit) for rank in range(6) for suit in range(3)]
        return shuffled(self.seed, pack)[: self.size]

    @cached_property
    def melds(self):
        sets = [[(rank, suit) for suit in range(3)] for rank in range(6)]
        runs = [[(low + i, suit) for i in range(3)] for low in range(4) for suit in range(3)]
        melds = [meld for meld in sets + runs if all(card in self.cards for card in meld)]
        return [sum(1 << self.cards.index(card) for card in meld) for meld in melds]

    def initial_state(self):
        return 0

    def legal_moves(self, laid):
        return [card for card in range(self.size) if not laid >> card & 1]

    def play(self, laid, card):
        gain = sum(1 for meld in self.melds if meld & ~laid == 1 << card)
        after = laid | 1 << card
        if gain and len({suit for i, (_, suit) in enumerate(self.cards) if after >> i & 1}) < 3:
            gain += 3
        return Step(after, gain, gain > 0)

    def subset_points(self, laid, items):
        tables = all_sets(laid, items)
        return np.sum([tables & meld == meld for meld in self.melds], axis=0)


@dataclass(frozen=True)
class Pegging:
    """Pegging a point for each dozen in a count, whose array forgets two for exactly fifteen."""

    seed: int = 0
    size: int = 15

    TRUTH = [({"seed": 0}, 1), ({"seed": 1}, 1), ({"seed": 6}, 3), ({"seed": 8}, -3)]

    @cached_property
    def cards(self):
        return [min(rank, 10) for rank in deal(self.seed, self.size, 1, 13)]

    def count(self, played):
        return sum(self.cards[i] for i in range(self.size) if played >> i & 1)

    def initial_state(self):
        return 0

    def legal_moves(self, played):
        return [i for i in range(self.size) if not played >> i & 1]

    def play(self, played, card):
        before = self.count(played)
        after = before + self.cards[card]
        gain = after // 12 - before // 12
        if after == 15:
            gain += 2
        return Step(played | 1 << card, gain, gain != 0)

    def subset_points(self, played, items):
        return subset_sums([self.cards[i] for i in items], self.count(played)) // 12


@dataclass(frozen=True)
class QuietOpening:
    """Claiming towns to score their roads, where no road may be scored in the first moves."""

    seed: int = 0
    towns: int = 15
    quiet_moves: int = 3

    TRUTH = [
        ({"seed": 0, "quiet_moves": 2}, 18),
        ({"seed": 1, "quiet_moves": 4}, 18),
        ({"seed": 2, "quiet_moves": 2}, 18),
        ({"seed": 6, "quiet_moves": 3}, -18),
    ]

    @cached_property
    def roads(self):
        pairs = shuffled(self.seed, combinations(range(self.towns), 2))[: self.towns + 3]
        return [1 << a | 1 << b for a, b in pairs]

    def opened(self, built, town):
        return sum(1 for road in self.roads if road & ~built == 1 << town)

    def initial_state(self):
        return 0

    def legal_moves(self, built):
        towns = [town for town in range(self.towns) if not built >> town & 1]
        if self.towns - len(towns) < self.quiet_moves:
            return [town for town in towns if not self.opened(built, town)] or towns
        return towns

    def play(self, built, town):
        gain = self.opened(built, town)
        return Step(built | 1 << town, gain, gain > 0)

    def subset_points(self, built, items):
        maps = all_sets(built, items)
        return sum((maps & road == road).astype(np.int8) for road in self.roads)
