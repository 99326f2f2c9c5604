"""Definitions that a program gets when it mentions their names."""

import re

from . import objects

IMPORTS = {
    "bisect": "bisect_left bisect_right",
    "collections": "Counter defaultdict deque namedtuple",
    "contextlib": "contextmanager suppress",
    "copy": "copy deepcopy",
    "dataclasses": "dataclass field replace",
    "enum": "Enum IntEnum StrEnum",
    "heapq": "heapify heappop nlargest nsmallest",
    "itertools": "accumulate chain combinations pairwise permutations product",
    "math": "gcd isqrt prod",
    "typing": "NamedTuple",
}

# Each comes after those that it uses.
DEFINITIONS = """
def note(log, tag, value):
    log.append(tag)
    return value


def push(items, item):
    items.append(item)
    return item


def unordered(items):
    return items


def drained(items):
    heapify(heap := list(items))
    return [heappop(heap) for _ in range(len(heap))]


def lucky(n):
    if n % 3 == 1:
        return True


def find(items, wanted):
    for index, item in enumerate(items):
        if item == wanted:
            return index


def weigh(first, second=7, *rest, scale=1):
    return (first - 2 * second + sum(rest) + len(rest)) * scale


def steps(items):
    row = [0]
    for item in items:
        row[0] = item
        yield row


@functools.cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


class Color(Enum):
    RED = 1
    GREEN = 2
    BLUE = 4
    CRIMSON = 1
    def following(self):
        return Color.RED if self is Color.BLUE else Color(self.value * 2)


class Level(IntEnum):
    HIGH = 2
    NONE = 0
    LOW = 1
    @property
    def doubled(self):
        return self * 2


class Point(NamedTuple):
    x: int
    y: int = 3
    def __add__(self, other):
        return Point(self.x + other.x, self.y + other.y)
    def __neg__(self):
        return Point(self.y, self.x)
    def __contains__(self, n):
        return self.x <= n <= self.y
    def moved(self, dx=1, dy=0):
        return self._replace(x=self.x + dx, y=self.y + dy)
    @property
    def norm(self):
        return abs(self.x) + abs(self.y)


Cell = namedtuple("Cell", "row on", defaults=[False])


@dataclass(frozen=True, order=True)
class Rank:
    major: int
    name: str = "r"
    def __bool__(self):
        return self.major % 2 == 1
    def __mul__(self, n):
        return Rank(self.major * n, self.name)
    def __rmul__(self, n):
        return Rank(self.major + n)
    @classmethod
    def lowest(cls):
        return cls(0, "")


@dataclass(frozen=True)
class Shape:
    size: int
    __bonus = 2
    sides = 0
    def area(self):
        return self.size + self.__bonus
    def score(self, n=1):
        return self.area() - n + self.sides
    @property
    def label(self):
        return "shape"
    @staticmethod
    def unit(n):
        return n % 5


@dataclass(frozen=True)
class Square(Shape):
    __bonus = 5
    sides = 4
    def area(self):
        return super().area() - self.__bonus
    @property
    def label(self):
        return "square " + super().label


@dataclass(frozen=True)
class Box(Square):
    depth: int = 2
    def score(self, n=3):
        return super().score(n) + self.depth
    def __len__(self):
        return self.depth % 2


@attrs.frozen
class Purse:
    coins: tuple[int, ...] = ()
    open: bool = True
    def __len__(self):
        return len(self.coins)
    def __getitem__(self, i):
        return self.coins[i] if 0 <= i < len(self.coins) else 0
    def __iter__(self):
        yield from reversed(self.coins)
    def __call__(self, n):
        return n + self.__total()
    def __total(self):
        return sum(self.coins)
    def added(self, coin):
        return attrs.evolve(self, coins=(*self.coins, coin))


@attrs.frozen(eq=False)
class Card:
    face: int
    suit: int = 0
    def __eq__(self, other):
        return self.face % 3 == other.face % 3
    def __lt__(self, other):
        return self.face % 3 > other.face % 3
    def __le__(self, other):
        return not other < self


class Face(IntEnum):
    ACE = 1
    TWO = 2
    KING = 13
    def __lt__(self, other):
        return (int(self) - 2) % 13 < (int(other) - 2) % 13
    def __ge__(self, other):
        return NotImplemented if other == 2 else int(self) % 2 == 1
    def __radd__(self, other):
        return int(other) // 2 + self.value
    def __sub__(self, other):
        return NotImplemented if other == 2 else self.value ^ int(other)
    def __rsub__(self, other):
        return self.value * 3
    def __rmul__(self, other):
        return self.value + 7
    def __neg__(self):
        return self.value + 1


class Grade(StrEnum):
    GOOD = "a"
    FAIR = "ab"
    POOR = "12"
    def __lt__(self, other):
        return len(self) > len(other)
    def __radd__(self, other):
        return self.name


class Span(NamedTuple):
    low: int
    high: int
    def __lt__(self, other):
        return self.high % 3 < other[1] % 3
    def __radd__(self, other):
        return self.low
    def __bool__(self):
        return self.low < self.high


@dataclass(frozen=True)
class Bid:
    level: int
    seat: int = 0
    def __lt__(self, other):
        return self.level % 2 < other.level % 2
    def __index__(self):
        return self.level % 2


class Mark:
    def __init__(self, at, ply=0):
        self.at = at % 3
        self.ply = ply
    def __eq__(self, other):
        return isinstance(other, Mark) and self.at == other.at
    def __hash__(self):
        return hash(self.at)
"""
NAMED = {
    re.search(r"^(?:def |class )?(\w+)", text, re.MULTILINE)[1]: text
    for text in f"{DEFINITIONS}\n{objects.DEFINITIONS}".strip().split("\n\n\n")
}


def words(text):
    return set(re.findall(r"\w+", text))


def complete(source):
    """The source, after the imports and definitions that it needs."""
    used, parts = words(source), [source]
    for name, text in reversed(NAMED.items()):
        if name in used:
            used |= words(text)
            parts.append(text)
    for module, names in IMPORTS.items():
        if wanted := [name for name in names.split() if name in used]:
            parts.append(f"from {module} import {', '.join(wanted)}")
    parts += [f"import {module}" for module in ("functools", "attrs", "logging") if module in used]
    return "\n".join(reversed(parts))
