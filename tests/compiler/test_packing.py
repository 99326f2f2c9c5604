"""Equal values, and only those, pack to equal words, whatever the samples were."""

import enum
import functools
from typing import NamedTuple

from hypothesis import given
from hypothesis import strategies as st

from cgframe.compiler.front.registry import machine
from cgframe.compiler.functions import compile_function
from cgframe.compiler.library.packed_form import Form
from cgframe.compiler.library.packing import pack, unpack
from cgframe.compiler.library.words import load, new_words
from cgframe.compiler.objects.catalogue import Catalogue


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
def round_trip():
    form = Form("state", list(EXAMPLES), Catalogue())

    @machine
    def there_and_back(states):
        start = new_words(200)
        end = pack(form, states[-1], start, start + 1500)
        return [load(start, at) for at in range(end - start >> 3)], unpack(form, start)

    return form, compile_function(there_and_back, [EXAMPLES], bits=128)


@given(st.lists(STATES, min_size=2, max_size=4), st.integers(0, 4))
def test_states_come_back_whole(states, sampled):
    form, compiled = round_trip()
    form.samples[len(EXAMPLES) :] = states[:sampled]
    form._surveys.clear()
    words = form.choose_widths(form.first)
    packed = [compiled([state]) for state in states]
    assert [state for _, state in packed] == states
    assert len({tuple(bits) for bits, _ in packed}) == len(set(states))
    assert all(len(bits) <= words for bits, _ in packed[:sampled])
