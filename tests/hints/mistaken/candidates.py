"""Games with correct rules and `candidate_moves` that sometimes drop every best move."""

import random
from dataclasses import dataclass
from functools import cached_property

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
class GreedyBoxes:
    """Dots-and-Boxes, whose candidates always take a box and so never decline the last two."""

    seed: int = 0
    rows: int = 3
    cols: int = 3
    drawn: int = 9

    TRUTH = [({"seed": 0}, 1), ({"seed": 1}, 3), ({"seed": 4}, 5), ({"seed": 5}, 1)]

    @cached_property
    def boxes(self):
        return box_masks(self.rows, self.cols)

    def closes(self, free, line):
        return sum(1 for box in self.boxes if free & box == 1 << line)

    def initial_state(self):
        count = 2 * self.rows * self.cols + self.rows + self.cols
        return (1 << count) - 1 - safe_opening(self.seed, self.boxes, self.drawn)

    def legal_moves(self, free):
        return [line for line in range(free.bit_length()) if free >> line & 1]

    def play(self, free, line):
        boxes = self.closes(free, line)
        return Step(free ^ 1 << line, boxes, boxes > 0)

    def candidate_moves(self, free):
        moves = self.legal_moves(free)
        return [line for line in moves if self.closes(free, line)] or moves


@attrs.frozen
class BestFewCards:
    """Taking the top card of a column, whose candidates are only the few highest cards."""

    seed: int = 0
    columns: int = 6
    height: int = 5
    beam: int = 4

    TRUTH = [({"seed": 0}, -10), ({"seed": 1}, -36), ({"seed": 2}, -79), ({"seed": 3}, -56)]

    @cached_property
    def table(self):
        cards = deal(self.seed, self.columns * self.height, 1, 40)
        return [cards[col :: self.columns] for col in range(self.columns)]

    def initial_state(self):
        return (0,) * self.columns

    def legal_moves(self, gone):
        return [col for col in range(self.columns) if gone[col] < self.height]

    def play(self, gone, col):
        return Step(replace_item(gone, col, gone[col] + 1), self.table[col][gone[col]])

    def candidate_moves(self, gone):
        ranked = sorted(self.legal_moves(gone), key=lambda col: -self.table[col][gone[col]])
        return ranked[: self.beam]


@dataclass(frozen=True)
class LocalReplies:
    """Three in a row on a board with holes, whose candidates stay near the last stone."""

    seed: int = 0
    size: int = 4
    cells: int = 10
    reach: int = 2

    TRUTH = [({"seed": 0}, 0), ({"seed": 1}, 0), ({"seed": 2}, 1), ({"seed": 25}, 1)]

    def initial_state(self):
        board = ["#"] * (self.size + 1) * self.size
        inside = [at for at in range(len(board)) if at % (self.size + 1) < self.size]
        for at in shuffled(self.seed, inside)[: self.cells]:
            board[at] = "."
        return "".join(board), -1

    def is_won(self, board, last):
        if last < 0:
            return False
        steps = (1, self.size, self.size + 1, self.size + 2)
        return any(board[last] * 3 in board[last % step :: step] for step in steps)

    def legal_moves(self, state):
        board, last = state
        return [] if self.is_won(board, last) else [i for i, c in enumerate(board) if c == "."]

    def play(self, state, at):
        board, last = state
        stone = "O" if last >= 0 and board[last] == "X" else "X"
        return Step((board[:at] + stone + board[at + 1 :], at))

    def final_gain(self, state):
        return -1 if self.is_won(state[0], state[1]) else 0

    def candidate_moves(self, state):
        moves, last, width = self.legal_moves(state), state[1], self.size + 1
        near = [
            at
            for at in moves
            if max(abs(at // width - last // width), abs(at % width - last % width)) <= self.reach
        ]
        return near if near and last >= 0 else moves


@attrs.frozen
class NeverPass:
    """Coins in a row with a few passes each, whose candidates never spend a pass."""

    seed: int = 0
    length: int = 110
    passes: tuple = (2, 1)

    TRUTH = [
        ({"seed": 0, "length": 129, "passes": (1, 1)}, -45),
        ({"seed": 2, "length": 128, "passes": (1, 2)}, -141),
        ({"seed": 4, "length": 137, "passes": (2, 1)}, 150),
        ({"seed": 5, "length": 128, "passes": (1, 2)}, -179),
    ]

    @cached_property
    def coins(self):
        return deal(self.seed, self.length, -3, 15)

    def initial_state(self):
        return 0, self.length, self.passes[0], self.passes[1]

    def legal_moves(self, state):
        start, stop, mine, _ = state
        if start == stop:
            return []
        return ["left", "right", "pass"] if mine else ["left", "right"]

    def play(self, state, move):
        start, stop, mine, theirs = state
        match move:
            case "left":
                return Step((start + 1, stop, theirs, mine), self.coins[start])
            case "right":
                return Step((start, stop - 1, theirs, mine), self.coins[stop - 1])
            case _:
                return Step((start, stop, theirs, mine - 1))

    def candidate_moves(self, state):
        richer_left = self.coins[state[0]] >= self.coins[state[1] - 1]
        return ["left", "right"] if richer_left else ["right", "left"]


@dataclass(frozen=True)
class CornerOpening:
    """Cram with holes, whose first move is kept to one quarter as if the board were symmetric."""

    seed: int = 0
    rows: int = 5
    cols: int = 5
    holes: int = 3

    TRUTH = [({"seed": 0}, -1), ({"seed": 2}, 1), ({"seed": 4}, 1), ({"seed": 5}, 1)]

    @cached_property
    def start(self):
        cells = [r * (self.cols + 1) + c for r in range(self.rows) for c in range(self.cols)]
        return sum(1 << cell for cell in shuffled(self.seed, cells)[self.holes :])

    def initial_state(self):
        return self.start

    def legal_moves(self, free):
        return [
            (cell, cell + step)
            for cell in range(free.bit_length())
            if free >> cell & 1
            for step in (1, self.cols + 1)
            if free >> cell + step & 1
        ]

    def play(self, free, domino):
        return Step(free ^ 1 << domino[0] ^ 1 << domino[1])

    def final_gain(self, free):
        return -1

    def in_first_quarter(self, cell):
        row, col = divmod(cell, self.cols + 1)
        return 2 * row < self.rows and 2 * col < self.cols

    def candidate_moves(self, free):
        moves = self.legal_moves(free)
        if free == self.start:
            return [move for move in moves if self.in_first_quarter(move[0])] or moves
        return moves


@dataclass(frozen=True)
class PointTricks:
    """Tricks that score their pips, whose candidates answer with the cheapest winner or loser."""

    seed: int = 0
    hand: int = 7

    TRUTH = [({"seed": 0}, -88), ({"seed": 1}, 7), ({"seed": 2}, -6), ({"seed": 3}, -92)]

    def initial_state(self):
        pack = shuffled(self.seed, range(1, 21))
        return frozenset(pack[: self.hand]), frozenset(pack[-self.hand :]), 0

    def legal_moves(self, state):
        return sorted(state[0])

    def play(self, state, card):
        mine, theirs, led = state
        if not led:
            return Step((theirs, mine - {card}, card))
        if card > led:
            return Step((mine - {card}, theirs, 0), card + led, True)
        return Step((theirs, mine - {card}, 0), -card - led)

    def candidate_moves(self, state):
        cards, led = sorted(state[0]), state[2]
        if not led:
            return cards
        return [c for c in cards if c > led][:1] + [c for c in cards if c < led][:1]


@attrs.frozen
class EqualHeaps:
    """Heaps with a prize for emptying each, whose candidates treat equal heaps as the same."""

    seed: int = 0
    heaps: tuple = (7, 7, 7, 6, 6)

    TRUTH = [
        ({"seed": 0, "heaps": (5, 5, 5, 5, 5, 5)}, -4),
        ({"seed": 1, "heaps": (4, 4, 4, 5, 5, 5, 5)}, 11),
        ({"seed": 2, "heaps": (7, 7, 7, 7, 7)}, 18),
        ({"seed": 3, "heaps": (4, 4, 4, 4, 4, 4, 4)}, 7),
    ]

    @cached_property
    def prizes(self):
        return deal(self.seed, len(self.heaps), 1, 20)

    def initial_state(self):
        return self.heaps

    def legal_moves(self, heaps):
        return [(i, take) for i, size in enumerate(heaps) for take in (1, 2) if take <= size]

    def play(self, heaps, move):
        i, take = move
        prize = self.prizes[i] if take == heaps[i] else 0
        return Step(replace_item(heaps, i, heaps[i] - take), prize)

    def candidate_moves(self, heaps):
        seen = set()
        for i, take in self.legal_moves(heaps):
            if (heaps[i], take) not in seen:
                seen.add((heaps[i], take))
                yield i, take


@dataclass(frozen=True)
class Chomp:
    """Chomp, whose candidates leave out large bites in the belief that they never win."""

    rows: tuple = (10, 10, 10, 9, 9, 8, 7, 7)
    largest_bite: int = 24

    TRUTH = [
        ({"rows": (10, 9, 8, 8, 7, 6, 4, 4), "largest_bite": 10}, 1),
        ({"rows": (10, 10, 7, 7, 6, 4, 4, 4), "largest_bite": 16}, -1),
        ({"rows": (11, 11, 10, 10, 8, 5, 4, 4), "largest_bite": 16}, 1),
        ({"rows": (11, 11, 11, 10, 8, 6, 5, 5), "largest_bite": 10}, 1),
    ]

    def initial_state(self):
        return self.rows

    def legal_moves(self, rows):
        return [(r, c) for r, length in enumerate(rows) for c in range(length) if r or c]

    def play(self, rows, bite):
        r, c = bite
        return Step(rows[:r] + tuple(min(length, c) for length in rows[r:]))

    def final_gain(self, rows):
        return -1

    def candidate_moves(self, rows):
        eaten = [(sum(rows) - sum(self.play(rows, m).state), m) for m in self.legal_moves(rows)]
        return [move for size, move in sorted(eaten, reverse=True) if size <= self.largest_bite]
