"""A solver stays right after Ctrl-C at any moment, and when threads share it."""

import sys
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from cgframe import Limits, load_game, load_solver, solve
from loopy import Rings

KALAH = load_game("kalah", pits=4, seeds=2)
WORK = [
    ("compiled", KALAH, [KALAH.play(KALAH.initial_state(), pit).state for pit in range(4)]),
    ("compiled-retrograde", KALAH, [(1, 2, 0, 3, 1, 1, 0, pit) for pit in range(4)]),
    ("compiled-retrograde", Rings(3, 300), [(0, 0), (1, 7), (2, 9)]),
    ("retrograde", Rings(2, 20), [(0, 0), (1, 7)]),
]


def interrupted_after(calls, function, *arguments):
    """Ctrl-C takes effect as a function is entered, or as a built-in one returns."""

    def count(frame, event, _):
        nonlocal calls
        calls -= event in ("call", "c_return")
        if not calls:
            raise KeyboardInterrupt

    try:
        sys.setprofile(count)
        return function(*arguments)
    except KeyboardInterrupt:
        return None
    finally:
        sys.setprofile(None)


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize(("name", "game", "states"), WORK)
def test_interrupts_at_any_moment(name, game, states):
    values = {state: solve(game, state, solver="retrograde").value for state in states}
    random, interrupts = Random(0), 0
    while interrupts < 125:
        solver = load_solver(name)(game, Limits(threads=3))
        for state in random.choices(states, k=8):
            found = interrupted_after(int(2 ** random.uniform(1, 13)), solver.solve, state)
            assert found is None or found.value == values[state]
            interrupts += found is None
        assert {state: solver.solve(state).value for state in states} == values


@pytest.mark.parametrize(("name", "game", "states"), [*WORK, ("auto", *WORK[0][1:])])
def test_threads_take_turns_with_one_solver(name, game, states):
    values = [solve(game, state, solver="retrograde").value for state in states]
    solver = load_solver(name)(game, Limits(threads=1))
    with ThreadPoolExecutor(4) as pool:
        assert [found.value for found in pool.map(solver.solve, states * 5)] == values * 5
