"""A search that is stopped says what it had proved."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgframe import LimitError, Limits, analyze, load_game, load_solver, solve
from cgframe.runtime.limits import Meter
from cgframe.solvers.support.null_window import narrow


@given(st.integers(-(10**9), 10**9) | st.integers(-30, 30), st.data())
def test_narrowing_finds_any_value_in_few_tests(value, data):
    slack, meter, targets = (
        st.none() | st.integers(0, 40) | st.integers(0, 10**9),
        Meter(Limits()),
        [],
    )
    floor, high = (None if (s := data.draw(slack)) is None else value + way * s for way in (-1, 1))

    def test(target):
        low, high, _ = meter.proved
        assert (low is None or low <= value) and (high is None or value <= high)
        targets.append(target)
        meter.positions += 400
        return (target, f"achieves {target}") if value >= target else (target - 1, None)

    assert narrow(test, floor, high, meter) == (value, f"achieves {value}")
    assert len(set(targets)) == len(targets) < 64


@pytest.mark.slow
@pytest.mark.parametrize("name", ["alpha-beta", "compiled", "auto"])
def test_the_error_has_true_bounds_and_a_move_that_achieves_one(name):
    def stop(meter):
        if meter.proved.low is not None and meter.proved.low > -36:
            raise LimitError("enough")

    game = load_game("kalah", seeds=3)
    with pytest.raises(LimitError, match=r"^enough\. The value .* from -?[0-9]+ to") as caught:
        load_solver(name)(game, Limits(progress=stop)).solve(game.initial_state())
    low, high, move = caught.value.proved
    state, gain, extra_turn = game.play(game.initial_state(), move)
    assert -36 < low <= 2 <= high
    assert gain + solve(game, state, solver="compiled").value * (1 if extra_turn else -1) >= low
    assert f"best move so far, {move + 1}, is worth at least {low}" in str(caught.value)


@pytest.fixture
def short_of_time(monkeypatch):
    """Make the time run out as soon as a solve has met 2,000 positions."""

    def check(meter):
        if meter.positions > 2000:
            raise LimitError("the time ran out")

    monkeypatch.setattr("cgframe.runtime.limits._CHECK_EVERY", 0)
    monkeypatch.setattr(Meter, "check", check)


def test_the_command_gives_the_margin_too(cli, short_of_time):
    ran = cli("solve", "kalah", "--solver", "alpha-beta", stdin="9 9 9 9 9 9 5  9 9 9 9 9 9 0")
    value, margin = ([*map(int, ends)] for ends in re.findall(r"from (-?\d+) to (-?\d+)", ran.err))
    assert ran.status == 3 and margin == [end + 5 for end in value]


def test_an_analysis_tells_of_its_own_position(short_of_time):
    game = load_game("connect-four")
    state = game.initial_state()
    for column in (0, 1, 0, 1, 0, 6):
        state = game.play(state, column).state
    with pytest.raises(LimitError, match="is 18, and the move 1 achieves it"):
        analyze(game, state, solver="alpha-beta")
