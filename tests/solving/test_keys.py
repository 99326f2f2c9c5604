"""Keys give back their states, keep their order, and are the same from compiled code."""

import dataclasses
import enum
import json
from fractions import Fraction
from typing import NamedTuple

import attrs
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cgframe import Limits, Step
from cgframe.game.rules import Rules
from cgframe.game.snapshots import hashable
from cgframe.runtime import native
from cgframe.runtime.limits import Meter
from cgframe.solving.external import compiled_expansion
from cgframe.solving.external.expansion import Expander
from cgframe.solving.keys.choosing import fitted_format
from cgframe.solving.keys.codecs import KeyFormat, LayoutCodec, columns_of
from cgframe.solving.keys.layouts import MisfitError
from cgframe.solving.keys.learning import NoLayoutError


class Colour(enum.Enum):
    RED = 1
    BLUE = 2


class Pair(NamedTuple):
    left: object
    right: object


@dataclasses.dataclass(frozen=True)
class Noted:
    board: object
    note: object = dataclasses.field(compare=False)


@dataclasses.dataclass
class Board:
    cells: object


class Plain:
    def __init__(self, size):
        self.cells = [0] * size

    def __eq__(self, other):
        return self.cells == other.cells


@attrs.frozen(eq=False)
class Listed:
    """A game that only shows its classes to a codec."""

    states: tuple

    def initial_state(self):
        return self.states[0]

    def legal_moves(self, state):
        return []

    def play(self, state, move):
        raise AssertionError


class Stay(Listed):
    def legal_moves(self, state):
        return [0]

    def play(self, state, move):
        return Step(state, 3, True)


def codec_of(states):
    rules = Rules(Listed(states))
    form = json.loads(json.dumps(attrs.asdict(fitted_format(rules, states, is_roomy=False))))
    return LayoutCodec(KeyFormat(**form), rules)


def encoded(codec, states):
    return columns_of(codec.form, [*map(codec.encode, states)])


NUMBERS = st.integers(-5, 5) | st.integers(-(1 << 70), 1 << 70)
LEAVES = [NUMBERS, st.booleans(), st.text("xo.é", max_size=4), st.binary(max_size=3)]
ORDERED = st.recursive(
    st.sampled_from(LEAVES),
    lambda inner: (
        inner.map(lambda s: st.lists(s, max_size=6).map(tuple))
        | st.tuples(inner, inner).map(lambda pair: st.tuples(*pair))
    ),
    max_leaves=4,
)
HASHABLE = st.recursive(
    ORDERED | st.sampled_from([st.sampled_from(Colour), st.none() | NUMBERS, st.just(0.5)]),
    lambda inner: (
        inner.map(lambda s: st.frozensets(s, max_size=4))
        | inner.map(lambda s: st.builds(Pair, s, NUMBERS))
    ),
    max_leaves=3,
)
ANY = st.recursive(
    HASHABLE,
    lambda inner: (
        inner.map(lambda s: st.lists(s, max_size=3))
        | inner.map(lambda s: st.builds(Board, s))
        | inner.map(lambda s: st.builds(Noted, s, NUMBERS))
        | inner.map(lambda s: st.fixed_dictionaries({"a": s, "b": NUMBERS}))
        | inner.map(lambda s: st.dictionaries(st.integers(0, 5), s, max_size=4))
    ),
    max_leaves=3,
)


def some_of(kind):
    """Draw states of one kind, each well within the limit on a key's length."""
    return st.lists(kind.filter(lambda state: len(repr(state)) < 300), min_size=1, max_size=12)


@settings(max_examples=60)
@given(ANY.flatmap(some_of))
def test_keys_are_equal_just_if_states_are_and_give_them_back(states):
    codec = codec_of(states)
    assert codec.decode(*encoded(codec, states).values()) == states
    keys = [codec.encode(state)[0] for state in states]
    assert [*map(keys.index, keys)] == [*map(states.index, states)]


@given(ORDERED.flatmap(some_of))
def test_keys_keep_the_order_of_numbers_strings_and_tuples(states):
    order = np.argsort(encoded(codec_of(states), states)["key"])
    assert [states[at] for at in order] == sorted(states)


def test_an_ignored_attribute_is_kept_apart_from_the_key():
    codec = codec_of(states := [Noted(1, "first"), Noted(1, "second")])
    assert len({codec.encode(state)[0] for state in states}) == 1
    assert [each.note for each in codec.decode(*encoded(codec, states).values())] == [
        "first",
        "second",
    ]


class Cell(enum.IntEnum):
    X = 1
    O = 2  # noqa: E741


class Rights(enum.Flag):
    NONE = 0
    KING = 1
    QUEEN = 2
    BOTH = 3


def test_enums_among_numbers_and_flags():
    codec = codec_of(states := [(0, Rights.NONE), (Cell.X, Rights.BOTH)])
    assert codec.decode(*encoded(codec, states).values()) == states
    with pytest.raises(MisfitError):  # it would be equal to `Cell.O`
        codec.encode((2, Rights.KING))


def test_a_copy_must_play_as_its_state_does():
    class ByIdentity(Listed):
        def final_gain(self, state):
            return int(state is self.states[0])

    with pytest.raises(NoLayoutError, match="identity"):
        fitted_format(Rules(ByIdentity(states := [Noted(1, 2)])), states, is_roomy=False)


def test_arrays():
    states = [np.eye(2, dtype=np.int8), -np.ones((2, 2), np.int8)]
    made = (codec := codec_of(states)).decode(*encoded(codec, states).values())
    assert [*map(hashable, made)] == [*map(hashable, states)]


@pytest.mark.parametrize("other", [(4, "x"), (-1, "x"), (1, "y"), (1,), [1, "x"], (1.5, "x"), None])
def test_what_does_not_fit_gets_no_key(other):
    with pytest.raises(MisfitError):
        codec_of([(0, "x"), (3, "o")]).encode(other)


@pytest.mark.parametrize(
    "states",
    [[Fraction(1, 2)], [object()], [True, 1], [Cell.X, 2], [(1, 2), Pair(1, 2)], [{Noted(1, 2)}]],
)
def test_what_has_no_layout(states):
    with pytest.raises(NoLayoutError):
        codec_of(states)


class Unoptimized:
    def __init__(self, text, **_):
        self.code = lambda _: native.Code(native.compiled(text, effort="none"))


FORMS = [
    [(n, -n, n << 70) for n in range(9)],
    [("x.o"[: n % 4] * n, None if n % 2 else n, Colour(1 + n % 2), n < 3) for n in range(12)],
    [
        Pair(frozenset((n, k) for k in range(n % 3)), frozenset(range(n, 900, 301)))
        for n in range(40)
    ],
    [Noted(tuple(range(n)), (n,) * 6) for n in range(7)],
    [Board([[n, 1], [2, n % 2]]) for n in range(4)],
    [Plain(n) for n in range(3)],
    [{"cells": {k: "xo"[k * n % 2] for k in range(n)}, "turn": n} for n in range(5)],
]


@pytest.mark.parametrize("states", FORMS, ids=lambda states: repr(states[1])[:30].split(" at ")[0])
def test_compiled_code_makes_the_same_keys(states, monkeypatch):
    monkeypatch.setattr(compiled_expansion, "build_of", Unoptimized)
    codec, rules, tick = codec_of(states), Rules(Stay(states)), lambda: None
    fast = compiled_expansion.CompiledExpander(rules, codec, tick, Meter(Limits()))
    for state in states:
        found, has_stopped = fast._call(columns := encoded(codec, [state]))
        (wanted,) = Expander(rules, codec, tick).expand(columns)
        assert not has_stopped
        assert {k: v.tolist() for k, v in found.children.items()} == {
            k: v.tolist() for k, v in wanted.children.items()
        }
