"""Equal values, and only those, pack to equal words, whatever the samples were."""

import enum
import functools
from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgframe.compiler.front.registry import machine
from cgframe.compiler.functions import StoppedError, compile_function
from cgframe.compiler.ir.stops import OTHER_SIZE
from cgframe.compiler.library.copy_out import keep, kept
from cgframe.compiler.library.packing import pack
from cgframe.compiler.library.raw_memory import load, new_words
from cgframe.compiler.objects.catalogue import Catalogue
from cgframe.compiler.objects.value_profile import ValueProfile


class Side(enum.Enum):
    LEFT, MIDDLE, RIGHT = range(3)


class State(NamedTuple):
    board: int
    heaps: tuple
    cells: frozenset
    text: str
    last: object
    flag: bool


NUMBERS = st.integers(-3, 3) | st.integers(-(2**63), 2**63 - 1)
STATES = st.builds(
    State,
    NUMBERS | st.integers(-(2**127), 2**127 - 1),
    st.lists(st.lists(NUMBERS, max_size=2).map(tuple), max_size=3).map(tuple),
    st.frozensets(st.tuples(NUMBERS, st.sampled_from(Side)), max_size=3),
    st.text("XO.é", max_size=4),
    st.none() | st.just("pass") | NUMBERS,
    st.booleans(),
)
CELLS = frozenset({(1, Side.LEFT)})
EXAMPLES = [
    State(1 << 70, ((1,), (2, 3), (), (), ()), CELLS, "XO", "pass", True),
    State(0, (), frozenset(), "", None, False),
    State(0, (), frozenset(), "", 1, False),
]


@functools.cache
def compiled_pair():
    form = ValueProfile("state", list(EXAMPLES), Catalogue())

    @machine
    def pack_and_keep(states):
        start, copy = new_words(200), new_words(200)
        end, fits = pack(form, states[-1], start, start + 1500)
        keep(form, states[-1], copy, copy + 1600)
        return [load(start, at) for at in range(end - start >> 3)], fits, kept(form, copy)

    return form, compile_function(pack_and_keep, [EXAMPLES], bits=128)


@given(st.lists(STATES, min_size=2, max_size=4), st.integers(0, 4))
def test_states_are_kept_whole_and_packed_apart(states, sampled):
    form, compiled = compiled_pair()
    form.samples[len(EXAMPLES) :] = states[:sampled]
    form._observed.clear()
    words = form.choose_widths(form.first)
    packed = {state: compiled([state]) for state in states}
    assert all(copy == state for state, (_, _, copy) in packed.items())
    fitting = [tuple(bits) for bits, fits, _ in packed.values() if fits]
    assert len(set(fitting)) == len(fitting)
    assert all(packed[s][1] and len(packed[s][0]) <= words for s in states[:sampled])


@pytest.mark.parametrize(
    ("sample", "alike", "other"),
    [
        ((1 << 30, 2), ((1 << 55) - 1, -2), (1 << 55, 2)),
        ((1 << 30, 2), (0, 1 << 62), (-1, 2)),
        ((1 << 63, 2), ((1 << 64) - 1, 2), (1 << 64, 2)),
        ((1, 2, 3, 4, 5), (5, 4, 3, 2, -1), (1, 2, 3, 4, 5, 6)),
    ],
)
def test_a_value_of_another_size_than_the_samples_stops_the_code(sample, alike, other):
    form = ValueProfile("state", [sample], Catalogue())

    @machine
    def there_and_back(values):
        copy = new_words(20)
        keep(form, values[0], copy, copy + 160)
        return kept(form, copy)

    compiled = compile_function(there_and_back, [[sample]], optimize=False)
    assert compiled([alike]) == alike
    with pytest.raises(StoppedError, match=OTHER_SIZE):
        compiled([other])
