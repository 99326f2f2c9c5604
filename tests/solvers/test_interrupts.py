"""A solver stays right after Ctrl-C at any moment, and when threads share it."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from cgframe import Limits, load_solver, solve
from cgframe.game.optional import may_repeat
from helpers import TESTS
from interrupting import WORK


@pytest.mark.slow
@pytest.mark.parametrize(
    "number",
    range(len(WORK)),
)
def test_interrupts_at_any_moment(number):
    command = [sys.executable, TESTS / "interrupting.py", str(number)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(("name", "game", "states"), [*WORK, ("auto", *WORK[0][1:])])
def test_threads_take_turns_with_one_solver(name, game, states):
    plain = "retrograde" if may_repeat(game) else "alpha-beta"
    values = [solve(game, state, solver=plain).value for state in states]
    solver = load_solver(name)(game, Limits(threads=1))
    with ThreadPoolExecutor(4) as pool:
        assert [found.value for found in pool.map(solver.solve, states * 5)] == values * 5
