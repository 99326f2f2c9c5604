"""Functions of two integers that between them use the everyday Python that compiles."""

import functools

from cgframe import Step, replace_item

TABLE = ((), (1, 2, 3), (4,))
WORDS = ["no", "yes"]


def arithmetic(a, b):
    return a + b, a - b, -a, +b, ~a, abs(a), a & b, a | b, a ^ b, a.bit_count(), b.bit_length()


def products(a, b):
    return a * b, a * b // 7


def division(a, b):
    return a // b, a % b, *divmod(b, a)


def shifts(a, b):
    return a >> b, a << b


def powers(a, b):
    return a ** (b % 70), pow(b, 2)


def logic(a, b):
    flags = not a, a < b <= 3, -2 < abs(b) < a, a in (1, 2), b not in {0, 5}, bool(a), int(a > b)
    return *flags, a and b, abs(a) or b or 7, True + True, a if a >= b else b, a in range(b % 5)


def indexing(a, b):
    return TABLE[a][b], (5, 6, 7)[a], len(TABLE[a]), WORDS[b] == "yes", WORDS.index("yes")


def slices(a, b):
    row = (0, 1, 2, 3, 4, 5)
    return row[a:b] + row[:a] + row[b:] + row[a:b:2] + row[a:b:-1] + row[::-2] + row[a::b]


def tuples(a, b):
    first, *middle, last = (a, 1, 2, b)
    grown = ()
    grown += (last,) * (a % 3) + 2 * (first,)
    ordered = (a, b) < (b, a), (a,) <= (a, b), (a, b) == (b, a), grown == (), grown.count(a)
    return *middle, *replace_item(grown, b % 2, 9), *ordered


def lists(a, b):
    items = []
    alias = items
    for i in range(40):
        items.append(i)
    items[a] += 100
    items.insert(b, -1)
    items += [items.pop(), items.pop(a)]
    items.extend(range(2))
    items.remove(1)
    items.reverse()
    copy = alias.copy()
    copy[0], copy[1] = copy[1], copy[0]
    return (*copy[:4], *alias[:4], *items[-9:], len(alias), copy == items, *([0] * 2 + [a]))


def loops(a, b):
    total, seen = 0, [1]
    for i in range(a % 9, b % 9 - 4, -2):
        if i == 3:
            continue
        total += i
    else:
        total *= 2
    for number, item in enumerate(seen, start=1):
        if item > 20:
            break
        seen.append(item + number)
    while total > 3:
        total -= 3
    pairs = [x * y for x, y in zip(reversed(seen), reversed(range(a % 4)), strict=False)]
    return total, len(seen), *pairs


def unassigned(a, b):
    if a > 0:
        first, row = 1, []
        row.append(b)
    for last in range(b % 3):  # noqa: B007
        pass
    return first, last, *[first + x for x in row]


def strict_zip(a, b):
    return tuple(x + y for x, y in zip(range(a % 3), range(b % 3), strict=True))


def comprehensions(a, b):
    grid = [(x, y) for x in range(a % 4) for y in range(x) if y != b]
    return (
        sum(x * y for x, y in grid),
        sum([a % 5 for a in range(3)], b % 3),
        any(x > 2 for x, _ in grid),
        all(y for _, y in grid),
        *tuple(len(row) for row in TABLE),
        *list(range(b % 3)),
    )


def ordering(a, b):
    row = [a % 7, 3, b % 5, 0, 3]
    by_key = sorted(range(5), key=lambda i: (row[i] % 2, -row[i]), reverse=a > 0)
    row.sort(key=abs)
    extremes = (
        min(a, b),
        max(a, b, 0),
        max(range(5), key=lambda i: row[i]),
        min(TABLE[0], default=a),
    )
    return *by_key, *row, *extremes, *min([(b, 1), (a, 0)])


def evens(stop):
    for i in range(stop):
        if i % 2 == 0:
            yield i
    yield from (8, 9)


@functools.cache
def scaled(value, factor=3, *, offset=0):
    assert value != 2
    if value == 3:
        raise ValueError("three")
    return value % 11 * factor + offset


def bump(counts):
    counts[0] += 1
    return counts[0]


def calls(a, b):
    counts = [0]
    chained = 0 < bump(counts) < 5, bump(counts) or 9
    step = Step((a, b), extra_turn=a)
    state, gain, _ = step
    name, amount = ("take", b)
    return (
        *evens(a % 6),
        scaled(a),
        scaled(offset=1, value=b),
        *chained,
        counts[0],
        *state,
        gain,
        step.gain,
        name == "take",
        amount,
    )


SAMPLES = (
    arithmetic, products, division, shifts, powers, logic, indexing, slices, tuples, lists, loops,
    unassigned, strict_zip, comprehensions, ordering, calls,
)  # fmt: skip
