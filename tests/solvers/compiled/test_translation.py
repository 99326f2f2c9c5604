"""Compiled code gives Python's result, or faults where Python raises or leaves 64 bits."""

import functools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cgframe import GameError, Limits, Step, UnsupportedGameError, load_game, solve
from cgframe.game.rules import Rules
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled.program import Program
from subset_samples import SAMPLES

EDGES = [
    sign * (1 << bits) + nudge for sign in (1, -1) for bits in (31, 32, 62) for nudge in (-1, 0)
]
NUMBERS = st.integers(-7, 7) | st.sampled_from([*EDGES, 63, 64, (1 << 63) - 1, -(1 << 63)])


class Probe:
    """Its moves' gains are the function's results for the state's two numbers."""

    def __init__(self, function):
        self.function = function

    def initial_state(self):
        return 0, 0, 0

    def legal_moves(self, state):
        return (0, *self.function(state[1], state[2])) if state[0] else ()

    def play(self, state, move):
        return Step((0, 0, 0), move)


@functools.cache
def compiled(function):
    program = Program(Rules(Probe(function)), (0, 0, 0))
    program.load(Meter(Limits()))
    return program


@pytest.mark.parametrize("function", SAMPLES)
@settings(max_examples=200)
@given(a=NUMBERS, b=NUMBERS)
def test_compiled_code_matches_python(function, a, b):
    program, state = compiled(function), (1, a, b)
    is_astronomical = function.__name__ == "shifts" and b > 64
    # No result overflows, but `abs(b)` does on the way, and a shift by 64 always stops.
    stops_early = (function.__name__, b) in (("logic", -(1 << 63)), ("shifts", 64))
    try:
        results = (1 << 64,) if is_astronomical else function(a, b)
    except (ArithmeticError, LookupError, ValueError, AssertionError, NameError):
        results = (1 << 64,)
    if all(-(1 << 63) <= result < 1 << 63 for result in results) and not stops_early:
        program.compare(state)
    else:
        with pytest.raises(UnsupportedGameError, match="overflows"):
            program.children(state, room=100)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("gain = int(state / 2)", "divide with //"),
        ("gain = {1: 2}.get(state, 0)", "cannot be called so"),
        ("gain = PRIZES[state]", "PRIZES is or holds a dict"),
        ("gain = int(0.5 * state)", "0.5 is or holds a float"),
        ("gain = state and self.play(0, move).gain", "play is recursive"),
        ("self.seen = gain = 1", "only a variable or a list's item"),
        ("gain = len('ab' + 'c')", r"\+ does not compile between a string and a string"),
        ("gain = (1,) == [1]", "a tuple cannot be compared with a list"),
        ("LOG.append(1); gain = 1", "a constant list cannot be changed"),
        ("once = (i for i in LOG); gain = sum(once)", "generator must be used at once"),
        ("gain = len([1] if state else 'a')", "different types"),
    ],
)
def test_what_does_not_compile_is_named_with_its_line(eager_auto, write, line, reason):
    rules = f"""
        from cgframe import Step
        PRIZES, LOG = {{1: 2}}, [0]
        class Game:
            def initial_state(self): return 1
            def legal_moves(self, state): return [1] if state else []
            def play(self, state, move):
                {line}
                return Step(0, gain)
    """
    game = load_game(write("rules.py", rules))
    with pytest.raises(UnsupportedGameError, match=f"{reason}.*\n  at .*rules.py, line 7\n"):
        solve(game, solver="compiled")
    assert solve(game).stats.solver == "alpha-beta"


class Base:
    def legal_moves(self, state):
        yield from range(state)


class Objects(Base):
    limit = None

    def __init__(self):
        self.helper = Probe(None)
        self.helper.prizes = (4, 1, 7, 2)

    def initial_state(self):
        return 4

    @property
    def doubled(self):
        return [2 * prize for prize in self.helper.prizes]

    @staticmethod
    def prize(game, move):
        helper = game.helper
        return helper.prizes[move] + game.doubled[move]

    def legal_moves(self, state):
        if self.limit is not None:
            return range(self.limit)
        return (move for move in super().legal_moves(state) if move != 1)

    def play(self, state, move):
        return Step(move, self.prize(self, move))


def test_objects_properties_and_inheritance():
    assert solve(Objects(), solver="compiled").value == solve(Objects(), solver="memo").value == 12


def test_states_of_other_kinds_are_declined():
    class Sets(Objects):
        def initial_state(self):
            return frozenset({1})

        def legal_moves(self, state):
            return state

    with pytest.raises(UnsupportedGameError, match=r"the state frozenset\(\{1\}\) is or holds a"):
        solve(Sets(), solver="compiled")


def test_pythons_own_error_is_reported():
    with pytest.raises(GameError, match="ZeroDivisionError"):
        compiled(SAMPLES[2]).compare((1, 1, 0))
