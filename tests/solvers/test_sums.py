from functools import reduce
from operator import xor

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgframe import Step, UnsupportedGameError, grundy_value, load_game, solve
from cgframe.errors import HintWarning
from cgframe.testing import check_game
from games import CoinRow, Graph, assert_exact
from helpers import ROOT


@attrs.frozen
class Nim:
    heaps: tuple[int, ...] = (2, 3, 4)

    def initial_state(self):
        return self.heaps

    def legal_moves(self, heaps):
        return [(at, left) for at, heap in enumerate(heaps) for left in range(heap)]

    def play(self, heaps, move):
        return Step((*heaps[: move[0]], move[1], *heaps[move[0] + 1 :]))

    def final_gain(self, heaps):
        return -3

    def independent_parts(self, heaps):
        return [(heap,) for heap in heaps if heap]


class Kayles(Nim):
    independent_parts = Nim.independent_parts

    def legal_moves(self, rows):
        return [
            (at, left, row - left - pins)
            for at, row in enumerate(rows)
            for pins in (1, 2)
            for left in range(row - pins + 1)
        ]

    def play(self, rows, move):
        return Step((*rows[: move[0]], *filter(None, move[1:]), *rows[move[0] + 1 :]))


@pytest.mark.parametrize("solver", ["grundy", "grundy:hints=false", "auto"])
@given(st.sampled_from([Nim, Kayles]), st.lists(st.integers(0, 2), max_size=3))
def test_small_sums_are_solved_exactly(solver, cls, heaps):
    game = cls(tuple(heaps))
    assert_exact(game, game.heaps, solve(game, solver=solver))


def test_auto_finds_the_first_winning_move_of_a_large_sum():
    game = Nim(tuple(range(3, 13)))
    found = solve(game, ties="first")
    assert (found.value, found.stats.solver, grundy_value(game)) == (3, "grundy", 15)
    wins = [m for m in game.legal_moves(game.heaps) if not reduce(xor, game.play(game.heaps, m)[0])]
    assert found.best_move == wins[0]


@pytest.mark.slow
def test_kayles():
    values = [grundy_value(Kayles((pins,))) for pins in (*range(1, 13), 70, 71, 82, 83)]
    assert values[:12] == [1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6, 4]
    assert values[12] != values[14] and values[13] == values[15]  # the period starts at 71


@pytest.mark.slow
def test_cram():
    """Lemoine and Viennot's values."""
    games = (load_game(f"{ROOT}/benchmarks/games/cram.py", rows=3, cols=n) for n in range(3, 9))
    assert [*map(grundy_value, games)] == [0, 1, 1, 4, 1, 3]


@pytest.mark.parametrize(
    ("game", "reason"),
    [
        (CoinRow(), r"at the state \(0, 4\), the move 0 gains 3"),
        (Graph((((1, 0, False),), ((2, 0, True),), ()), (0, 0, -1)), "state 1, the move 0 keeps"),
        (Graph((((1, 0, False),), ()), (0, 0)), "must lose, but the final_gain at 1 is 0"),
    ],
)
def test_other_games_are_declined(game, reason):
    for ask in (grundy_value, lambda game: solve(game, solver="grundy")):
        with pytest.raises(UnsupportedGameError, match=reason):
            ask(game)


def test_unequal_losses_have_a_grundy_value_but_no_margin():
    game = Graph((((1, 0, False), (2, 0, False)), (), ()), (0, -1, -5))
    assert grundy_value(game) == 1
    with pytest.raises(UnsupportedGameError, match=r"final_gain\(2\) is -5"):
        solve(game, solver="grundy")


def test_the_whole_games_ending_counts_and_not_only_its_parts():
    class Leftovers(Nim):
        def legal_moves(self, heaps):
            return [(at, heap - 2) for at, heap in enumerate(heaps) if heap > 1]

        def final_gain(self, heaps):
            return -1 - sum(heaps)

        def independent_parts(self, heaps):
            return [(heap,) for heap in heaps if heap > 1]

    with pytest.warns(HintWarning, match="do not give margins"):
        assert solve(Leftovers((2, 1, 1))).value == 3


def test_auto_searches_a_game_that_is_not_of_the_kind():
    class Misere(Nim):
        independent_parts = Nim.independent_parts

        def final_gain(self, heaps):
            return 1

    game = Misere((1, 1, 1))
    with pytest.warns(HintWarning, match="a player with no move must lose"):
        assert_exact(game, game.heaps, solve(game))
    assert [failure.check for failure in check_game(game).failures] == ["independent-parts"]


@pytest.mark.parametrize(
    ("heaps", "wrong_above"),
    [((2, 3), 1), pytest.param(tuple(range(20, 26)), 21, marks=pytest.mark.slow)],
)
def test_check_finds_wrong_parts(heaps, wrong_above):
    class Careless(Nim):
        def independent_parts(self, heaps):
            return [(min(heap, wrong_above),) for heap in heaps if heap]

    (failure,) = check_game(Careless(heaps)).failures
    assert failure.check == "independent-parts" and "Grundy value" in failure.detail
    assert not check_game(Nim((2, 3))).failures
