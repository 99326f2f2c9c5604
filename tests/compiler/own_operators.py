"""Functions of the two numbers 3 and 4 that use classes with special methods of their own."""

import bisect
import enum
import heapq
import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple


class Rank(enum.IntEnum):
    ACE, TWO, KING = 1, 2, 13

    def __lt__(self, other):
        return (int(self) - 2) % 13 < (int(other) - 2) % 13

    def __radd__(self, other):
        return 100

    def __rmul__(self, other):
        return 200

    def __neg__(self):
        return 300


class Name(enum.StrEnum):
    SHORT, LONG = "z", "aa"

    def __lt__(self, other):
        return len(self) < len(other)

    def __radd__(self, other):
        return "added"


class Span(NamedTuple):
    low: int
    high: int

    def __lt__(self, other):
        return self.high < other[1]

    def __radd__(self, other):
        return "added"

    def __len__(self):
        return self.low > 0


RANKS, NAMES = tuple(Rank), tuple(Name)


def comparisons(a, b):
    ace, king, short, long = RANKS[a - 3], RANKS[b - 2], NAMES[a - 3], NAMES[b - 3]
    return (
        *(ace > king, ace < king, b > ace, True > ace, 4.5 > ace, max(ace, king), min(ace, king)),  # noqa: SIM300
        *(short > long, short < long, "bb" > short, (a, b) > Span(b, a), sorted([ace, king])),  # noqa: SIM300
    )


def reflected_operators(a, b):
    ace, items = RANKS[a - 3], [a]
    items += Span(a, b)
    return (
        *(a + ace, ace + ace, (a < b) + ace, 0.5 + ace, sum([ace]), (a,) * ace, "x" * ace, items),
        *("x" + NAMES[a - 3], NAMES[a - 3] + NAMES[0], (a,) + Span(a, b), len(Span(a, b))),  # noqa: RUF005
    )


def tables_with_every_key(a, b):
    dashes = defaultdict(lambda: "-", {97: "A"})
    return "abc"[:a].translate(dashes), len(dashes), "ab".translate(Counter({97: 66}))


def bisect_to_the_end(a, b):
    return bisect.bisect([1, 2, 5], a, 0, -1), bisect.bisect_left([1, 2, 5], b, hi=-2)


def library_on_own_operators(a, b):
    return abs(RANKS[a - 3])


def bool_or_int_plus_a_subclass(a, b):
    return (a < b or a) + RANKS[a - 3]


def nan_in_a_list(a, b):
    return math.nan in [math.nan]


@dataclass(frozen=True)
class Bid:
    level: int
    seat: int

    def __lt__(self, other):
        return self.level < other.level

    def __floor__(self):
        return 7

    def __int__(self):
        return 0


def few_least(a, b):
    return heapq.nsmallest(2, [Bid(a, 0), Bid(a, 1), Bid(b, 2), Bid(0, 3)])


def own_floor(a, b):
    return math.floor(Bid(a, b))


class Never(enum.IntEnum):
    FOUR = 4

    def __bool__(self):
        return False


def number_with_own_truth(a, b):
    return math.isqrt(Never.FOUR)


def direction_with_own_truth(a, b):
    return sorted([a, b], reverse=Never.FOUR)


class Shifted(int):
    def __index__(self):
        return 0


TWO = Shifted(2)


def integer_with_own_index(a, b):
    return [a, b, 9][TWO]


class Hashed(NamedTuple):
    x: int

    def __hash__(self):
        return 7


def tuple_with_own_hash(a, b):
    return (a,) in {Hashed(a)}


class Throw(NamedTuple):
    sign: int

    def __lt__(self, other):
        return (other.sign - self.sign) % 3 == 1


def sort_by_a_circular_order(a, b):
    return sorted([Throw(a), Throw(b + 1), Throw(b), Throw(a)])


@dataclass(frozen=True)
class Joker:
    number: int

    def __eq__(self, other):
        return False


def item_that_equals_nothing(a, b):
    joker = Joker(a)
    return joker in [joker]
