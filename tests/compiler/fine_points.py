"""Functions of the two numbers 3 and 4 that turn on the fine points of Python's objects."""

import copy
import enum
import math
import operator
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from typing import NamedTuple


class P(NamedTuple):
    x: int

    def f(self):
        return self.x + 100

    def g(self):
        return self.x + 200


def bound_methods_in_a_list(a, b):
    ops = []
    ops.append(P(a).f)
    ops.append(P(b).g)
    ops.append(P(a + b).f)
    return [op() for op in ops]


class Red:
    class Move(NamedTuple):
        x: int


class Blue:
    class Move(NamedTuple):
        x: int


def two_records_of_one_name(a, b):
    moves = []
    moves.append(Red.Move(a))
    moves.append(Blue.Move(b))
    moves.append(Red.Move(a + b))
    return [m.x for m in moves]


def two_kinds_of_defaultdict(a, b):
    one, two = defaultdict(int), defaultdict(list)
    one[a] += 1
    two[b].append(1)
    ds = []
    ds.append(one)
    ds.append(two)
    ds.append(one)
    return [len(d) for d in ds]


def defaultdict_of_bool(a, b):
    d = defaultdict(bool)
    return d[a]


def defaultdict_of_float(a, b):
    d = defaultdict(float)
    d[a] += 1.5
    return d[a]


def isinstance_in_a_tuple(a, b):
    return any((isinstance(a, str), isinstance(b, int)))


def negation_as_a_key_128(a, b):
    return sorted([a, b << 64, a << 70], key=operator.neg)


def reversed_wide_range_128(a, b):
    return next(reversed(range(a << 70)))


class Cell(enum.Enum):
    EMPTY = 0
    X = 1
    O = 2

    @property
    def other(self):
        return {Cell.X: Cell.O, Cell.O: Cell.X}[self]

    @classmethod
    def _missing_(cls, value):
        return cls.EMPTY


def enum_property_raises_for_other_member(a, b):
    return Cell.X.other.value


def enum_with_missing(a, b):
    return Cell(a).value


def getattr_with_default_on_an_enum(a, b):
    return getattr(Cell(a % 2), "weight", b)


NO_ROW = []


ROWS = ([1], NO_ROW)


def constant_list_identity(a, b):
    return ROWS[a % 2] is NO_ROW


@dataclass(frozen=True)
class Bag:
    items: list

    @cached_property
    def total(self):
        return sum(self.items)


def cached_property_of_a_list(a, b):
    bag = Bag([a])
    first = bag.total
    bag.items.append(b)
    return first, bag.total


def recursive_generator_reads_ahead_by_helper(a, b):
    seen = set()

    def is_seen(n):
        return n in seen or (n > 100 and is_seen(n - 100))

    def walk(n):
        if n:
            if not is_seen(n):
                yield n
            yield from walk(n - 1)

    out = []
    for n in walk(b):
        out.append(n)
        seen.add(n - 1)
    return out


def recursive_generator_reads_ahead_by_default(a, b):
    seen = set()

    def is_seen(n, seen=seen):
        return n in seen

    def walk(n):
        if n:
            if not is_seen(n):
                yield n
            yield from walk(n - 1)

    out = []
    for n in walk(b):
        out.append(n)
        seen.add(n - 1)
    return out


def _upward(n):
    yield n
    yield from _upward(n + 1)


def endless_recursive_generator(a, b):
    return next(n for n in _upward(a) if n > b)


@dataclass(frozen=True)
class Base:
    n: int

    def size(self):
        return self.n


@dataclass(frozen=True)
class Mid(Base):
    def size(self):
        return super().size() + (Leaf(self.n - 1).size() if self.n else 0)


@dataclass(frozen=True)
class Leaf(Mid):
    pass


def super_in_a_recursive_method(a, b):
    return Mid(a).size()


ADD = lambda x: lambda y: x + y


def curried_lambda(a, b):
    return ADD(a)(b)


@dataclass(frozen=True)
class Piece:
    name: str
    worth: int = field(repr=False)


PA, PB = Piece("p", 1), Piece("p", 5)


@cache
def _worth(pieces):
    return sum(p.worth for p in pieces)


def cached_calls_that_print_alike(a, b):
    return _worth((PA,)), _worth((PB,))


@lru_cache(typed=True)
def _is_text(x):
    return str(x)


@lru_cache(typed=True)
def _kind(x):
    return isinstance(x, P)


def typed_cache(a, b):
    return _kind(P(a)), _kind((a,)), _is_text(a)


HALVES = frozenset({1.5, 3.0})


def int_in_constant_float_set(a, b):
    return a in HALVES


LIMIT = 50


def global_shadowed_by_outer_local(a, b):
    LIMIT = a

    def read():
        global LIMIT
        return LIMIT

    return read() + LIMIT


@dataclass
class Clamped:
    n: int

    def __setattr__(self, name, value):
        object.__setattr__(self, name, min(value, 1))


def dataclass_with_setattr(a, b):
    return Clamped(a).n


class Wrap:
    def __set_name__(self, o, n):
        self.n = "_" + n

    def __get__(self, o, t):
        return 0 if o is None else getattr(o, self.n)

    def __set__(self, o, v):
        setattr(o, self.n, v % 2)


@dataclass
class Described:
    n: int = Wrap()


def dataclass_with_descriptor(a, b):
    return Described(a).n


def pattern_with_a_missing_attribute(a, b):
    match P(a):
        case tuple(y=y):
            return y
    return b


class Ring(NamedTuple):
    keys: tuple


def match_mapping_on_record_with_keys(a, b):
    match Ring((a,)):
        case {}:
            return "mapping"
    return "other"


def mutual_recursion_over_two_lists(a, b):
    xs = [a, b]

    def f(n):
        return xs[0] if n <= 0 else f(n - 2) if n > 50 else g(n - 1)

    def g(n):
        return g(n - 1) if n > 50 else f(n - 1)

    first = f(a)
    xs = ["p", "q"]
    return first, g(a)


class Rank(int, enum.Enum):
    def __new__(cls, n, label):
        o = int.__new__(cls, n)
        o._value_ = label
        return o

    LOW = (1, "10")


def enum_value_differs_from_mixin(a, b):
    return Rank.LOW + a


def stop_iteration_in_map(a, b):
    it = iter((a, b))
    return list(map(lambda _: next(it), range(5)))


def nan_constant(a, b):
    return math.nan > a


@cache
def _listed(n):
    return [n]


def cached_list_identity(a, b):
    return _listed(a) is _listed(a)


@dataclass(frozen=True)
class Idx:
    n: int

    def __index__(self):
        return self.n


def own_index(a, b):
    return [0] * Idx(a), int(Idx(a))


@dataclass
class Grid:
    cells: list

    def __copy__(self):
        return Grid(list(self.cells))


def own_copy(a, b):
    g = Grid([a])
    copy.copy(g).cells.append(b)
    return g.cells


class Board:
    def __init__(self):
        self.n = 0

    def __eq__(self, o):
        return True

    def __ne__(self, o):
        return True


BD = Board()


def own_ne(a, b):
    return BD != a


class Rev(NamedTuple):
    x: int
    y: int

    def __iter__(self):
        return iter((self.y, self.x))


def replace_with_own_iter(a, b):
    return Rev(a, b)._replace(x=0).y


class Line(NamedTuple):
    cells: tuple

    def __iter__(self):
        return iter(self.cells)

    def __len__(self):
        return len(self.cells)

    def __getitem__(self, i):
        return self.cells[i]


def reversed_with_own_getitem(a, b):
    l = Line((a, b, 5))
    return list(reversed(l)), list(l), [*l], list(zip(l, l)), max(l), bool(Line(()))


def hasattr_of_a_metaclass_name(a, b):
    return hasattr(P(a), "__name__"), hasattr(iter([a]), "__next__")


def exhausted_zip_reads_on(a, b):
    it = iter(range(9))
    z = zip(it, (1,))
    list(z)
    list(z)
    return next(it)


TWICE = lambda x: lambda y: y * 2


def curried_lambda_as_a_value(a, b):
    return TWICE(a) == 6


class Fl(enum.IntFlag):
    A = 1
    B = 2


def flag_as_index(a, b):
    return [7, 8][Fl.A], Fl.A == a, a in (Fl.A, Fl.B)


def flag_as_text(a, b):
    return abs(Fl.B), str(Fl.B)


def flag_bit_length(a, b):
    return Fl.A.bit_length()


DQ = deque([1, 2], maxlen=3)


def bounded_deque(a, b):
    return [x for x in DQ]


def wrong_arity(a, b):
    return len([a], [b])


class Meta(type):
    def __call__(cls, n):
        return super().__call__(n % 2)


@dataclass(frozen=True)
class Norm(metaclass=Meta):
    n: int


def metaclass_call(a, b):
    return Norm(a).n


class Q(NamedTuple):
    x: int
    y: int = 5


def starred_record_with_defaults(a, b):
    t = (a,) if a else (a, b)
    return Q(*t)


class Sub(P):
    x = 9


def namedtuple_field_overridden(a, b):
    return Sub(a).x


def counters_that_differ(a, b):
    return Counter([a]) != Counter([b]), Counter({a: 0}) != Counter(), Counter({a: 0}) != {}


def member_in_its_enum(a, b):
    return Cell(a - 2) in Cell, Cell.O not in Cell


def set_that_might_be_none(a, b):
    return {3: {a, 5}}.get(a) & {5, b}


def numbers_that_might_be_none(a, b):
    number = {a: 17}.get(a)
    return divmod(number, {b: 5}.get(b)), float(number), f"{number:03}"


def divmod_of_what_might_be_a_letter(a, b):
    first, second = (a, b) if a + b < 1000 else "ab"
    return divmod(first, 3), divmod(second, 4)
