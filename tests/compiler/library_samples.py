"""Functions of two small integers, for the parts of the library that no generated program uses."""

import bisect
import copy
import enum
import functools
import heapq
import itertools as it
import math
import operator as op
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from typing import NamedTuple

import attrs

SQUARES = {(n, -n): n * n for n in range(-5, 40)}
NAMES = {f"n{n}": frozenset(range(n)) for n in range(12)}
ACTIONS = {"+": op.add, "-": lambda x, y: x - y, "^": max}
SECOND, HALVED = op.itemgetter(1), functools.partial(op.floordiv, 100)


def short_sorts(a, b):
    numbers = [n for n in range(-3, 2 * a) if (n + b) % 3]
    kept = [n for n in (a, None, b, "x") if not numbers[:b]]
    by_rest = sorted(numbers, key=lambda n: n * b % 4 - 2, reverse=a < b)
    return kept, by_rest, [n for n in numbers if numbers[n] > b]


def floats(a, b):
    best = -math.inf
    for n in range(a):
        best = max(best, n * b)
    rounded = math.ceil(a / 2), math.floor(b * 0.3), int(math.sqrt(abs(a * b))), int(-a / 3)
    return best > -3, best == float("-inf"), *rounded, a / b < 0.5, -(a + 0.5), abs(b - 0.25)


def whole_numbers(a, b):
    return math.lcm(a, b), math.comb(abs(a) + 3, b), math.factorial(b), pow(a, 77, b + 9)


def formats(a, b):
    texts = bin(a), hex(b * 9), f"{a:03d}|{b:4}|{a:0{abs(b)}b}", "%s=%d%%" % (a, b)  # noqa: UP031
    padded = str(a).zfill(b), "ab".ljust(a, "."), "ab".rjust(b), "{} {}!".format(a, None)  # noqa: UP032
    return *texts, *padded, int("101", 2) + int(f" {b} "), int("z" * a, 36)


def more_strings(a, b):
    text = ("a-B c3" * 2)[a:]
    swapped = text.translate(str.maketrans("aB", "Ba"))
    parts = text.rpartition("-"), text.split(None, b), text.split("-", b)
    return swapped, *parts, text.removeprefix("a-"), text.removesuffix("3"), text[:b].isalnum()


def iterators(a, b):
    row = [n * a % 4 for n in range(7)]
    return (
        [(key, list(group)) for key, group in it.groupby(row)],
        [key for key, _ in it.groupby(row, lambda n: n > 1)],
        list(it.islice(it.count(a, b), 1, 6, 2)),
        list(it.takewhile(bool, row[1:])) + list(it.dropwhile(lambda n: n < 2, row)),
        list(it.zip_longest(row[:a], "xyz", fillvalue=b)),
        list(it.starmap(op.sub, zip(row, it.repeat(b), strict=False))),
        list(it.compress("abcdefg", row)) + list(it.filterfalse(None, row)),
        list(it.combinations_with_replacement(row[:3], abs(b) % 4)),
        list(it.product(*[range(n) for n in row[1:3]])),
        list(zip(*[row[n:] for n in range(a)], strict=False)),
        functools.reduce(op.xor, row, b),
    )


def sort_directions(a, b):
    return sorted([1, 3, 2], reverse=(b, None, "up")[a % 3])


def long_sorts(a, b):
    row = [(n * n * a + b) % 17 for n in range(70)]
    ordered = sorted(row)
    bisect.insort(ordered, a)
    places = bisect.bisect_left(ordered, b), bisect.bisect(ordered, b)
    return ordered, places, sorted(enumerate(row), key=SECOND, reverse=a > b)


def heaps(a, b):
    heap = [(n * a) % 5 for n in range(b + 6)]
    heapq.heapify(heap)
    heapq.heappush(heap, a)
    taken = heapq.heappop(heap), heapq.heapreplace(heap, b), heapq.heappop(heap)
    return heap, taken, heapq.nsmallest(a, heap), heapq.nlargest(b, enumerate(heap), key=SECOND)


def large_dicts(a, b):
    table = {n * a: n for n in range(30)}
    for n in range(0, 30, 3):
        table.pop(n * b, None)
    found = [key in table for key in range(-9, 9)], table.keys() & {0, 1, 2, 3}
    return table, *found, SQUARES[a, -a], SQUARES.get((a, b)), NAMES[f"n{b}"], table.popitem()


def counters(a, b):
    one, other = Counter("abracadabra"[a:]), Counter("cab" * b)
    links = defaultdict(set)
    links[a].add(b)
    queue = deque(range(5))
    queue.rotate(a)
    ranked = one.most_common(2), one.total(), sorted(other.elements())
    return one + other, one - other, one == other, *ranked, copy.copy(links), queue


def functions_as_values(a, b):
    return [action(a, b) for action in ACTIONS.values()], ACTIONS["+-^"[a]](a, 1), HALVED(b)


class Colour(enum.StrEnum):
    RED = "r"
    BLUE = "b"

    @property
    def other(self):
        return Colour.BLUE if self is Colour.RED else Colour.RED


@attrs.frozen
class Piece:
    colour: Colour = attrs.field(converter=Colour)
    height: int = attrs.field(default=1)

    @height.validator
    def _is_upright(self, _, height):
        if height < 0:
            raise ValueError

    @functools.cached_property
    def levels(self):
        return list(range(self.height))


@dataclass(frozen=True)
class Stack:
    pieces: tuple = field(default_factory=tuple)

    def __post_init__(self):
        assert len(self.pieces) < 4

    def __iter__(self):
        yield from self.pieces


class Pair(NamedTuple):
    left: int
    right: int = 9


def records(a, b):
    piece = Piece("rb"[a % 2], b)
    stack = Stack((piece,) * a) if a else Stack()
    colours = piece.colour.other, Colour["RED"], f"{piece.colour}", piece.colour.upper()
    return stack, [p.levels for p in stack], *colours, Pair._make([a, b]), Pair(*[a, b][:a])


def mappings_in_patterns(a, b):
    match {"row": a, "column": b} if a > 0 else [a]:
        case {"row": 1, "column": column}:
            return column
        case {"row": row}:
            return -row
    return None


def splits(total, parts=()):
    if not total:
        yield parts
    for first in range(1, total + 1):
        yield from splits(total - first, (*parts, first))


@functools.cache
def routes(rows, columns):
    return routes(rows - 1, columns) + routes(rows, columns - 1) if rows and columns else 1


@functools.lru_cache(maxsize=100)
def neighbours(cell):
    return {n: [n + cell] for n in range(12)}


def recursion_and_caches(a, b):
    from functools import cache

    @cache
    def ways(n):
        return ways(n - 1) + ways(n - 2) if n > 1 else b

    return list(splits(a)), routes(abs(a) + 25, 22), ways(70), neighbours(b)[a], neighbours(3)[0]


class OffBoardError(LookupError):
    pass


def cell(row, at, log):
    log.append(at)
    if at < 0:
        raise OffBoardError(log.pop())
    return row[at]


def exceptions(a, b):
    log, found = [], None
    for at in (a, b, a + b):
        try:
            found = "looking"
            found = sum(cell((4, 5, 6), n, log) // b for n in (0, at))
        except IndexError:
            log.append(-1)
            continue
        except LookupError:
            log.append(-2 if found == "looking" else -3)
        else:
            log.append(found)
    try:
        try:
            return log, found, int("12x"[:a]), {1: 2}[b]
        except KeyError:
            return log, found, next(iter(log[a:]))
    except (ValueError, StopIteration):
        return log


def byte_strings(a, b):
    text = bytearray(b"_SOS" * a + bytes([b + 1]))
    text[0] = 83 * b
    kept = bytes(text)
    text.append(1)
    return kept, text, kept[1:4] == b"SOS", text.count(83), {kept, b"_"}, kept < text, 95 in kept


class Fighter:
    def __init__(self, health, *cards):
        self.health = health
        self.cards = ()
        for card in sorted(cards):
            self.cards += (card + self.health,)

    def __eq__(self, other):
        return (self.health, self.cards) == (other.health, other.cards)

    def __hash__(self):
        return hash(self.cards)


def changed(record, **changes):
    return record._replace(**{"left": 0, **changes})


def plain_classes_and_keywords(a, b):
    fighter = Fighter(a, 3, b)
    return fighter, fighter == Fighter(b, a, 3), changed(Pair(1), right=a), changed(Pair(2), left=b)


SAMPLES = (
    floats, whole_numbers, formats, more_strings, iterators, long_sorts, heaps, large_dicts,
    counters, exceptions, byte_strings, plain_classes_and_keywords,
    functions_as_values, records, mappings_in_patterns, recursion_and_caches, sort_directions,
)  # fmt: skip
