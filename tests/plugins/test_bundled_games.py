"""What every installed game gets by being registered."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cgframe import Limits, load_game, load_solver
from cgframe.loading.registry import installed
from cgframe.testing import assert_sound, reachable_states
from games import PLAIN, assert_exact

BAGS = st.lists(st.lists(st.integers(1, 3), max_size=5), max_size=5)
OPTIONS = {
    "triangle-war": st.fixed_dictionaries({"rows": st.integers(2, 5)}),
    "dots-and-boxes": st.fixed_dictionaries({"rows": st.integers(1, 3), "cols": st.integers(1, 3)}),
    "gems-fight": st.fixed_dictionaries({"bags": BAGS, "gems_per_stone": st.integers(1, 4)}),
    "kalah": st.fixed_dictionaries(
        {
            "pits": st.just(2),
            "seeds": st.integers(0, 6),
            "capture": st.sampled_from(["standard", "empty"]),
        }
    ),
}
SMALL = {
    "triangle-war": {"rows": 3},
    "dots-and-boxes": {"rows": 1, "cols": 2},
    "gems-fight": {},
    "kalah": {"pits": 2, "seeds": 2},
    "connect-four": {"rows": 2, "cols": 4},
    "othello": {"rows": 3, "cols": 4},
}


@pytest.mark.slow
@pytest.mark.parametrize("name", installed("game"))
def test_passes_the_kit(name):
    if name == "openspiel":
        pytest.importorskip("pyspiel")
    assert_sound(name)


@pytest.mark.parametrize("name", SMALL)
def test_a_small_game_passes_the_kit_without_compiling(name, monkeypatch):
    monkeypatch.setattr("cgframe.validation.independent_solvers", lambda: PLAIN)
    assert_sound(load_game(name, **SMALL[name]))


@pytest.mark.slow
@pytest.mark.parametrize("name", OPTIONS)
@settings(max_examples=25)
@given(data=st.data())
def test_every_solver_matches_minimax(name, data):
    game = load_game(name, **data.draw(OPTIONS[name]))
    least = max(len(game.legal_moves(game.initial_state())) - 6, 0)
    states = data.draw(
        st.lists(
            reachable_states(game, min_moves=least, max_moves=least + 6), min_size=1, max_size=3
        )
    )
    for solver_name in (*PLAIN, "auto", "compiled", *["sweep"] * (name != "kalah")):
        solver = load_solver(solver_name)(game, Limits())
        for state in states:
            assert_exact(game, state, solver.solve(state))
