"""Functions of a set of numbers. In CPython's order the set begins with neither end."""

import enum
import heapq
import math
import operator
from collections import Counter, defaultdict
from functools import cache, reduce
from itertools import accumulate, chain, combinations, islice, pairwise, permutations, product
from typing import NamedTuple

NUMBERS = (8, 1, 3, 18, 13)


class Card(NamedTuple):
    rank: int
    suit: int

    def __lt__(self, other):
        return self.rank < other.rank

    def __gt__(self, other):
        return self.rank > other.rank

    def __radd__(self, total):
        return 2 * total + self.rank


class Hand(enum.Enum):
    ROCK, PAPER, SCISSORS = range(3)

    def __gt__(self, other):
        return (self.value - other.value) % 3 == 1


@cache
def divisors(n):
    return [d for d in {1, 2, 3} if n % d == 0]


def depth(n):
    return 1 + max([depth(m) for m in {n // 2, n // 3} if m], default=0)


def odd_ones(s):
    for x in s:
        if x % 2:
            yield x


class Free:
    """The order makes no difference to these."""

    def reductions(s):
        return sum(s), min(s), max(x % 7 for x in s), math.prod(s), reduce(operator.or_, s)

    def tests(s):
        return any(x > 9 for x in s), all(map(bool, s)), 3 in list(s), [*s].count(3), len((*s, 1))

    def sorts(s):
        return sorted(s), tuple(sorted(-x for x in s)), sorted(s, key=lambda x: -x)[:2]

    def sorts_with_equal_items(s):
        return sorted([x % 2 for x in s], key=abs), heapq.nsmallest(2, s)

    def winners(s):
        return max(s, key=lambda x: x // 9), min(Card(x, 0) for x in s), max(s, key=[8, 8].count)

    def sets(s):
        return {x % 5 for x in s}, frozenset(chain(s, [4])), set(product(s, s)), {*s, 2} ^ s

    def dicts(s):
        squares, counts = {x: x * x for x in s}, Counter(x % 2 for x in s)
        return squares[3], sum(squares.values()), counts[1], counts.most_common(1)

    def accumulators(s):
        total, mask, best, least, seen = 0, 0, 0, 99, False
        for x in s:
            half = x // 2
            total += half
            if x > 3:
                total = total - 1
                seen = True
            mask |= 1 << x
            best = max(best, half)
            if x < least:
                least = x
        return total, mask, best, least, seen

    def stores(s):
        board, counts, names, colour = [[0] * 5 for _ in range(4)], defaultdict(int), {}, len(s)
        for x in s:
            board[x // 5][x % 5] = colour
            counts[x % 2] += x
            names[x] = x + 1
        return board, counts[0], sorted(names.items())

    def search(s):
        for x in s:
            for y in s:
                if x + y == 9:
                    return True
        return False

    def search_with_a_flag(s):
        found = 0
        for x in s:
            if x > 9:
                found = 1
                break
        else:
            found = 2
        return found

    def lists_of_moves(s):
        moves = []
        for x in s:
            moves.append(x)
            moves.extend([y for y in range(3) if x % 3 == y])
        moves.insert(0, 7)
        moves.remove(8)
        moves.reverse()
        moves.sort(key=lambda x: x % 2)
        return sorted(tuple(moves[:] + ["pass"])[::-1] or (), key=str)  # noqa: RUF005

    def helpers(s):
        return sum(odd_ones(s)), sum(len(divisors(x)) for x in s), max(depth(x) for x in s)

    def choices(s):
        triples = {frozenset(three) for three in combinations(s, 3) if sum(three) == 12}
        return triples, max(a - 2 * b for a, b in permutations(s, 2))

    def recursion_within_a_round(s):
        def group_size(start):
            seen = set()

            def visit(x):
                if x in s and x not in seen:
                    seen.add(x)
                    visit(x + 5)

            visit(start)
            return len(seen)

        return sum(map(group_size, s))

    def flood_by_levels(s):
        seen, frontier = set(), {3}
        while frontier:
            seen |= frontier
            seen |= seen
            new = set()
            for x in frontier:
                if x + 5 in s:
                    new.add(x + 5)
            frontier = new - seen if len(s) > 9 else new
        return seen

    def walrus(s):
        return sorted([y for x in s if x > 1 and (y := x % 5) > 0])

    def one_item(s):
        (x,) = one = s & {3}
        return x, next(iter(one)), tuple(one), set(one).pop()

    def either_kind(s):
        return sum(x for x in {5: s}.get(len(s), ()))


class Bound:
    """The order can make a difference to these."""

    def tie_for_the_most(s):
        return max(s, key=lambda x: x % 2)

    def tie_by_an_own_order(s):
        return min(Card(x % 2, x) for x in s)

    def circular_order(s):
        return max({Hand(x % 3) for x in s})

    def tie_in_a_sort(s):
        return tuple(sorted(s, key=lambda x: x % 2))

    def tie_for_the_commonest(s):
        return Counter(x % 3 for x in s).most_common(1)

    def first(s):
        return next(iter(s))

    def popped(s):
        return set(s).pop()

    def as_a_tuple(s):
        return tuple(s)

    def as_a_list(s):
        return [x + 1 for x in s if x % 2]

    def middle(s):
        return ([0] + list(s))[3]  # noqa: RUF005

    def sliced(s):
        return sum(tuple(s)[:2])

    def cut_short(s):
        return sum(islice(s, 2))

    def numbered(s):
        return sum(at * x for at, x in enumerate(s))

    def zipped(s):
        return sum(a * b for a, b in zip(range(9), s, strict=False))

    def neighbours(s):
        return sum(abs(a - b) for a, b in pairwise(s))

    def pairs(s):
        return sum(a - b for a, b in combinations(s, 2))

    def first_choice(s):
        return sum(next(combinations(s, 2)))

    def running(s):
        return sum(accumulate(s))

    def subtracted(s):
        return reduce(operator.sub, s)

    def own_addition(s):
        return sum(Card(x, 0) for x in s)

    def text(s):
        return "".join(map(str, s))

    def unpacked(s):
        a, *_ = s
        return a

    def first_match(s):
        for x in s:
            if x > 2:
                break
        else:
            return 0
        return x

    def two_ways_out(s):
        for x in s:
            if x == 8:
                return 1
            if x == 1:
                return 2
        return 0

    def count_until(s):
        count = 0
        for x in s:
            if x == 8:
                break
            count += 1
        return count

    def last(s):
        for x in s:
            y = x
        return y

    def two_operators(s):
        total = 0
        for x in s:
            total += x
            total ^= 5
        return total

    def reads_its_total(s):
        total = 0
        for x in (x for x in s if x > total):
            total += x
        return total

    def reads_its_set(s):
        kept = set()
        for x in s:
            if x - 5 not in kept:
                kept.add(x)
        return kept

    def overwrites(s):
        row = [0, 0]
        for x in s:
            row[x % 2] = x
        return row

    def same_key_twice(s):
        return {x % 2: x for x in s}[0]

    def first_key(s):
        return next(iter(dict.fromkeys(s)))

    def last_key(s):
        return dict.fromkeys(s).popitem()

    def through_a_cache(s):
        return divisors(6 * len(s))[0]

    def through_a_closure(s):
        state = 0

        def step(x):
            nonlocal state
            state = 2 * state + x
            return state

        return sum(step(x) for x in s)

    def recursion_across_rounds(s):
        seen = set()

        def visit(x):
            if x not in s or x in seen:
                return 0
            seen.add(x)
            return 1 + visit(x + 5)

        return visit(0) + max(map(visit, s))

    def running_walrus(s):
        y = 0
        return sum([y for x in s if (y := y + x)])

    def rest_of_an_iterator(s):
        rest = iter(s)
        return any(x == 8 for x in rest), sum(rest)

    def caught(s):
        total = 0
        try:
            for x in s:
                total += 24 // (x - 8)
        except ZeroDivisionError:
            pass
        return total
