"""Interrupt a solver again and again. It has a process of its own, in case that harms a library."""

import sys
from random import Random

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


def interrupt_and_use_again(name, game, states):
    values = {state: solve(game, state, solver="retrograde").value for state in states}
    random, interrupts = Random(0), 0
    while interrupts < 125:
        solver = load_solver(name)(game, Limits(threads=3))
        for state in random.choices(states, k=8):
            found = interrupted_after(int(2 ** random.uniform(1, 13)), solver.solve, state)
            assert found is None or found.value == values[state]
            interrupts += found is None
        assert {state: solver.solve(state).value for state in states} == values


if __name__ == "__main__":
    interrupt_and_use_again(*WORK[int(sys.argv[1])])
