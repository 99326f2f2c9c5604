import math
import os
import shutil
import subprocess
import sys

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cgframe import (
    GameError,
    Limits,
    Step,
    UnsupportedGameError,
    load_game,
    load_solver,
    replace_item,
    solve,
)
from cgframe.solvers.compiled.alpha_beta.solver import Compiled
from cgframe.solvers.support import tiers
from games import CoinRow, Graph, assert_exact
from helpers import finish

RULES = """
    from cgframe import Step
    BONUS = {bonus}
    def prize(state):
        return state {sign} BONUS
    class Countdown:
        def initial_state(self): return 3
        def legal_moves(self, state): return [1] if state else []
        def play(self, state, move): return Step(state - move, prize(state), True)
"""


@settings(max_examples=30)
@given(st.lists(st.integers(-3, 3) | st.integers(0, 10**15), min_size=1, max_size=8))
def test_the_readme_game(coins):
    game = CoinRow(tuple(coins))
    assert_exact(game, game.initial_state(), solve(game, solver="compiled"))


@pytest.mark.slow
@pytest.mark.parametrize("threads", [1, 2, 7])
def test_threads_and_a_full_table_change_no_answer(threads):
    game = load_game("kalah", seeds=3, capture="empty")
    solver = Compiled(game, Limits(memory="24M", threads=threads))
    solution = solver.solve(game.initial_state())
    assert solution.value == 2
    assert solution.stats.positions > solution.stats.table_size
    step = game.play(game.initial_state(), solution.best_move)
    assert step.gain + solver.solve(step.state).value * (1 if step.extra_turn else -1) == 2


@attrs.frozen
class Doubling:
    """Its numbers outgrow any sample of the opening, and in the end any width."""

    rounds: int

    def initial_state(self):
        return (0, 0, 0, 1), "even"

    def legal_moves(self, state):
        return (-1, 1) if state[0][0] < self.rounds else ()

    def play(self, state, move):
        (turn, walk, _, size), parity = state
        numbers = replace_item(state[0], 0, turn + 1)
        size *= 2 if turn > 400 else 1
        after = *numbers[:1], (walk + move + 3) % 7 - 3, -size, size
        return Step((after, "odd" if parity == "even" else "even"), walk * move, parity == "odd")


def test_keys_widen_as_states_grow():
    assert (
        solve(Doubling(460), solver="compiled").value == solve(Doubling(460), solver="memo").value
    )


@pytest.mark.slow
def test_an_overflowing_state_is_an_error_and_auto_falls_back(eager_auto):
    game = Doubling(3000)
    with pytest.raises(UnsupportedGameError, match="overflows 256 bits"):
        solve(game, solver="compiled")
    solution = solve(game)
    assert (solution.value, solution.stats.solver) == (
        solve(game, solver="memo").value,
        "alpha-beta",
    )


@pytest.mark.parametrize("gain", [1 << 60, (1 << 63) - 1, -(1 << 63), 1 << 70])
def test_overflowing_values_are_never_wrong(eager_auto, gain):
    game = Graph((*(((state + 1, gain, True),) for state in range(9)), ()), (0,) * 10)
    with pytest.raises(UnsupportedGameError, match="overflows"):
        solve(game, solver="compiled")
    assert solve(game).value == 9 * gain


def test_an_index_out_of_range_beyond_the_sample_shows_the_line():
    game = Graph(tuple(((state + 1, 0, 0),) for state in range(500)), (0,))
    with pytest.raises(GameError, match=r"legal_moves\(500\) raised IndexError"):
        solve(game, solver="compiled")


@pytest.mark.slow
def test_auto_changes_to_compiled_code_for_a_slow_job(monkeypatch):
    def become_slow(meter):
        if meter.positions > 2000:
            monkeypatch.setattr(tiers, "COMPILE_AFTER", 0)
        assert solver.name == "compiled" or meter.positions < 4000

    monkeypatch.setattr(tiers, "COMPILE_AFTER", math.inf)
    monkeypatch.setattr("cgframe.runtime.limits._CHECK_EVERY", 0)
    Compiled(game := load_game("kalah", seeds=3))
    solver = load_solver("auto")(game, Limits(progress=become_slow))
    solution = solver.solve(game.initial_state())
    assert (solution.value, solution.stats.solver) == (2, "compiled")


# The clock is read about once a position, so this is a machine of a fixed speed.
STEADY_CLOCK = """
import itertools, runpy, time
time.perf_counter = itertools.count(0, 1e-5).__next__
runpy.run_module("cgframe", run_name="__main__")
"""


@pytest.mark.parametrize("game", ["triangle-war", "kalah --set pits=2"])
def test_small_jobs_import_no_compiler(game):
    python = [sys.executable, "-X", "importtime", "-c", STEADY_CLOCK]
    command = [*python, "solve", *game.split(), "--start"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "cgframe.solvers" in imports
    assert not any(heavy in imports for heavy in ("llvmlite", "rich"))


def test_edits_are_never_answered_from_stale_code(write):
    for bonus, sign, value in ((1, "+", 9), (2, "+", 12), (2, "-", 0)):
        game = load_game(write("countdown.py", RULES.format(bonus=bonus, sign=sign)))
        assert solve(game, solver="compiled").value == value
    untranslated = load_game(write("countdown.py", RULES.format(bonus=2, sign="*")))
    write("countdown.py", RULES.format(bonus=2, sign="//"))
    assert solve(game, solver="compiled").value == 0  # the rules as they were loaded
    with pytest.raises(UnsupportedGameError, match="changed since it was loaded"):
        solve(untranslated, solver="compiled")


@pytest.mark.slow
def test_a_damaged_shared_or_unwritable_cache(spawn, write, tmp_path, code_cache):
    rules, cache = write("countdown.py", RULES.format(bonus=5, sign="+")), tmp_path / "cache"
    solve(CoinRow(), solver="compiled")
    shutil.copytree(code_cache, cache, ignore=shutil.ignore_patterns("*.partial"))
    before = set(cache.iterdir())

    def start():
        environment = {**os.environ, "CGFRAME_CACHE_DIR": str(cache)}
        return spawn("solve", rules, "--start", "--solver", "compiled", env=environment)

    assert [finish(process) for process in (start(), start())] == [(0, "21\n", "")] * 2
    files = set(cache.iterdir()) - before
    assert len(files) == 2  # the translation and the machine code
    for damage in (lambda b: b[: len(b) // 2], lambda b: b[:200] + b"\xff" * 99 + b[299:]):
        damaged = {file: damage(file.read_bytes()) for file in files}
        for file in files:
            file.write_bytes(damaged[file])
        assert finish(start()) == (0, "21\n", "")
        assert all(file.read_bytes() != damaged[file] for file in files)
    for file in files:
        file.unlink()
        (file / "in the way").mkdir(parents=True)  # stops even a privileged user from writing
    assert finish(start()) == (0, "21\n", "")
