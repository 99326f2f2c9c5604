import pytest

from cgframe import DisagreementError, InputError, UnsupportedGameError, cross_validate, load_game
from games import Alternating, CoinRow, Graph, HintedGraph, LastMove, minimax


def test_every_solver_that_takes_the_game_joins():
    found = cross_validate(load_game("dots-and-boxes", rows=2, cols=2))
    assert found.value == 2 and found.states > 10
    assert set(found.solvers) >= {"memo", "bottom-up", "alpha-beta", "sweep", "compiled"}
    found = cross_validate(CoinRow())
    assert "sweep" not in found.solvers and "not a claim game" in found.declined["sweep"]


def test_a_wrong_solver_is_traced_to_where_it_first_errs():
    game = CoinRow((3, 9, 1, 2, 6, 1, 4))
    with pytest.raises(DisagreementError, match="agree on every next state") as caught:
        cross_validate(game, solvers=["memo", Alternating])
    state, values = caught.value.state, caught.value.values
    assert values["memo"] == minimax(game, state) != values["Alternating"]
    for move in game.legal_moves(state):
        child = game.play(state, move).state
        assert Alternating(game).solve(child).value == minimax(game, child)


def test_an_error_off_the_best_line_is_found_by_the_sample():
    edges = ((3, 9, False), (1, 0, False)), ((2, 0, True),), ((3, 1, False),), ()
    with pytest.raises(DisagreementError, match="state 1"):
        cross_validate(Graph(edges, (0,) * 4), solvers=["memo", Alternating])


def test_a_wrong_best_move_is_caught():
    with pytest.raises(
        DisagreementError, match="LastMove gives the best move 3, which is worth -5"
    ):
        cross_validate(CoinRow(), solvers=["memo", LastMove])


def test_a_wrong_hint_is_caught():
    game = HintedGraph((((1, 1, 0), (1, 2, 0)), ()), (0, 0), ((0, 9),), (0,), ((0,),))
    with pytest.raises(DisagreementError, match="alpha-beta says 1"):
        cross_validate(game, solvers=["memo", "alpha-beta"])


def test_named_solvers_must_all_take_part():
    with pytest.raises(UnsupportedGameError):
        cross_validate(CoinRow(), solvers=["memo", "alpha-beta", "sweep"])
    with pytest.raises(InputError, match="at least two"):
        cross_validate(CoinRow(), solvers=["memo"])
