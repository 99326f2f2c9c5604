"""What is special to proof-number search. The tests of all plain solvers cover it too."""

import re
from random import Random

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgframe import GameError, InputError, Limits, Step, load_game, load_solver, solve
from cgframe.runtime.budget import Budget
from cgframe.solvers import proof_number
from games import HUGE, CoinRow, Graph, assert_exact, graphs
from helpers import ROOT


def within(positions, game, solver="proof-number"):
    """Solve a game, or fail after so many positions, so that no test can hang."""
    built = load_solver(solver)(game, Limits())
    with Budget(positions=positions, meter=built.meter):
        return built.solve(game.initial_state())
    pytest.fail(f"it took over {positions} positions")


def random_graph(random, size, *, has_cycles=False):
    """A game that is deep enough for the search to leave lines and come back to them."""

    def edge(state):
        child = min(state + random.randint(-3 * has_cycles or 1, 6), size - 1)
        return max(child, 0), random.choice((0, 0, 0, 1, -2, 7)), random.random() < 0.3

    edges = [[edge(state) for _ in range(random.randint(1, 4))] for state in range(size - 3)]
    return Graph((*map(tuple, edges), (), (), ()), [random.randint(-2, 2) for _ in range(size)])


@pytest.mark.parametrize("options", ["epsilon=0", "hints=false"])
@given(graphs(HUGE))
def test_its_options_keep_it_exact(options, game):
    assert_exact(game, 0, solve(game, solver=f"proof-number:{options}"))


@given(st.integers(), st.sampled_from([2, 10_000]), st.sampled_from([1, 8]))
def test_it_matches_memo_on_deeper_graphs_whatever_its_caps(seed, largest, targets):
    game = random_graph(Random(seed), 30)
    memo, solver = (load_solver(name)(game, Limits()) for name in ("memo", "proof-number"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(proof_number, "LARGEST_NUMBER", largest)
        patch.setattr(proof_number, "MOST_TARGETS", targets)
        for state in (0, 9, 3):
            found = solver.solve(state)
            child, gain, extra_turn = game.play(state, found.best_move)
            rest = memo.solve(child).value
            assert found.value == memo.solve(state).value == gain + (rest if extra_turn else -rest)


@given(st.integers())
def test_an_undeclared_cycle_is_reported_unless_it_does_not_matter(seed):
    game = random_graph(Random(seed), 12, has_cycles=True)
    try:
        value = within(20_000, game).value
    except GameError as error:
        assert "the game has a cycle" in str(error)
    else:  # then any value at all may stand for going round

        def bound(state, depth, way):
            if not game.edges[state]:
                return game.endings[state]
            if (key := (state, depth, way)) not in known:
                known[key] = max(
                    (
                        gain + bound(child, depth - 1, way)
                        if extra
                        else gain - bound(child, depth - 1, -way)
                        for child, gain, extra in game.edges[state] * bool(depth)
                    ),
                    default=way * 10**6,
                )
            return known[key]

        known = {}
        assert bound(0, 100, -1) == value == bound(0, 100, 1)


@attrs.frozen
class Subtraction:
    """The number of lines from a pile grows exponentially, and would outgrow a float."""

    pile: int

    def initial_state(self):
        return self.pile

    def legal_moves(self, left):
        return [take for take in (1, 3, 4) if take <= left]

    def play(self, left, take):
        return Step(left - take)

    def final_gain(self, left):
        return -1


@pytest.mark.slow
def test_transpositions_do_not_blow_up_the_numbers():
    assert within(30 * 5000, Subtraction(5000)).value == -1


def test_it_stays_near_memo_when_scores_vary_widely():
    game = CoinRow(tuple((i * 7919) ** 3 % 1_000_003 for i in range(40)))
    whole = solve(game, solver="memo")
    assert within(12 * whole.stats.positions, game).value == whole.value


@pytest.mark.parametrize("epsilon", ["-1", "inf", "nan"])
def test_a_bad_epsilon_is_refused(epsilon):
    with pytest.raises(InputError):
        solve(CoinRow(), solver=f"proof-number:epsilon={epsilon}")


@pytest.mark.slow
def test_the_lessons_game_that_it_wins_and_the_one_that_it_loses(write):
    page = (ROOT / "docs" / "comparing.md").read_text(encoding="utf-8")
    rules = write("juniper.py", re.search(r'title="juniper.py"\n(.*?)```', page, re.DOTALL)[1])
    counts = [
        solve(game, solver=solver).stats.positions
        for game in (load_game(str(rules)), load_game("triangle-war"))
        for solver in ("alpha-beta", "proof-number")
    ]
    assert counts == [49_743, 1353, 1419, 4412]
