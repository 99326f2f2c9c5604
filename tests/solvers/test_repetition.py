from collections import Counter
from math import inf

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cgframe import (
    Case,
    DisagreementError,
    GameError,
    LimitError,
    Limits,
    UnsupportedGameError,
    all_values,
    analyze,
    cross_validate,
    load_game,
    load_solver,
    solve,
)
from cgframe.game.rules import best_edge
from cgframe.solvers.retrograde import Retrograde
from cgframe.solving.tie_breaking import TieBreaker
from cgframe.testing import check_game
from games import HUGE, PLAIN, Endless, Line
from helpers import ROOT, TESTS
from loopy import (
    LoopyGraph,
    MuTorere,
    Rings,
    Tug,
    below,
    best_moves,
    iterated_distances,
    iterated_values,
    loopy_graphs,
)

VALUERS = "retrograde", "compiled-retrograde"
LARGER = Rings(), Rings(stake=0), Line(30_000)
TUG = f"{TESTS / 'loopy.py'}:Tug"


def follow(case, choose):
    """The margin that a line collects, and its length."""
    seen = set()
    while (case.state, case.first_to_move) not in seen:
        seen.add((case.state, case.first_to_move))
        if (move := choose(case)) is None:
            return case.margin(case.game.final_gain(case.state)), len(case.moves)
        case = case.after(move)
    return case.lead, inf


@pytest.mark.slow
@settings(max_examples=300)
@given(loopy_graphs(HUGE))
def test_moves_from_cold_solves_collect_the_iterated_value(game):
    for state, value in enumerate(iterated_values(game)):
        assert solve(game, state, solver="retrograde").value == value
        assert follow(Case(game, state), lambda c: solve(game, c.state).best_move)[0] == value


@settings(max_examples=200)
@given(loopy_graphs(), st.integers(-3, 3), st.sampled_from(["first", "quickest"]))
def test_ties(game, lead, ties):
    values, solver = iterated_values(game), TieBreaker("retrograde", game, Limits(), ties)
    distances = iterated_distances(game, values)
    for state, value in enumerate(values):
        found = solver.solve(case := Case(game, state, lead))
        margin, length = follow(case, lambda later: solver.solve(later).best_move)
        assert margin == lead + value
        left = distances[state, margin > 0] if ties == "quickest" and margin else inf
        assert found.distance == (None if left == inf else left)
        assert left in (inf, length)
        if ties == "first" and (best := best_moves(game, values, state)):
            is_safe = value <= 0 or state not in below(game.edges, game.play(state, best[0]).state)
            assert found.best_move == best[0] or not is_safe


@settings(max_examples=40)
@given(loopy_graphs(), st.randoms(), st.sampled_from(["any", "first", "quickest"]))
def test_the_twin_gives_the_same_move_and_distance(game, random, ties):
    plain, twin = (TieBreaker(name, game, Limits(), ties) for name in VALUERS)
    for state in random.sample(range(len(game.edges)), len(game.edges)):
        one, other = plain.solve(Case(game, state, 1)), twin.solve(Case(game, state, 1))
        assert attrs.evolve(one, stats=other.stats) == other


@pytest.mark.parametrize(
    "game",
    [Rings(300, 40, 10**9), *(pytest.param(game, marks=pytest.mark.slow) for game in LARGER)],
)
def test_the_twin_values_large_games_alike(game):
    plain, twin = (load_solver(name)(game) for name in VALUERS)
    for root in [(3, 7), (0, 0), (1, 2)] if isinstance(game, Rings) else [20_000, 0]:
        assert twin.solve(root).best_move == plain.solve(root).best_move
    assert twin.table_size() == plain.table_size() > 5000
    for state, (value, steps) in plain.table.items():
        assert twin.verdict(state) == (value, steps if value else twin.verdict(state).steps)
    if isinstance(game, Rings):
        marks = {(plain.component_of(state), twin.component_of(state)) for state in plain.table}
        assert len(marks) == len(dict(marks)) == len({mark for _, mark in marks})


@pytest.mark.parametrize("solver", VALUERS)
def test_mu_torere(solver):
    """GamesCrafters' counts."""
    values = all_values(MuTorere(), solver=solver)
    assert Counter(values.values()) == {1: 208, -1: 128, 0: 844}


@pytest.mark.slow
def test_king_and_rook_against_king():
    """Bain and van Hoff's set has 27 mates, 78 mates in one, and 390 at the longest, sixteen."""
    game = load_game(f"{ROOT}/benchmarks/games/king_rook_king.py")
    verdicts = load_solver("compiled-retrograde")(game).verdicts_from(game.initial_state())
    corner = {0, 1, 2, 3, 9, 10, 11, 18, 19, 27}
    lost = Counter()
    for (king, rook, enemy, _), (value, steps) in verdicts:
        if value < 0 and king in corner:
            below_diagonal = [s % 8 - s // 8 for s in (king, enemy, rook) if s % 8 != s // 8]
            lost[steps] += not below_diagonal or below_diagonal[0] > 0
    assert (lost[0], lost[2], lost[32], max(lost)) == (27, 78, 390, 32)


@pytest.mark.parametrize("solver", [*VALUERS, "auto"])
def test_a_gain_on_a_cycle_is_shown(solver):
    game = LoopyGraph(
        (((1, 0, False),), ((3, 0, False), (2, 0, True)), ((1, 5, False),), ()), (0,) * 4
    )
    with pytest.raises(GameError, match=r"play\(2, 0\) gains 5: 2 -> 1 -> 2$"):
        solve(game, solver=solver)
    (failure,) = check_game(game).failures
    assert (failure.check, failure.moves) == ("no-cycles", ("0", "1"))


@pytest.mark.parametrize("solver", [*PLAIN, *VALUERS])
def test_an_undeclared_cycle_names_the_attribute(solver):
    with pytest.raises(GameError, match=r"positions_may_repeat = True: 3 -> 4 -> 5 -> 3$"):
        solve(Line(5, loop=3), solver=solver)


@pytest.mark.parametrize("solver", [*PLAIN, "compiled", "sweep", "grundy", "games.py:Alternating"])
def test_other_solvers_decline(solver):
    with pytest.raises(UnsupportedGameError, match=r"repeat|for ever: 1 -> 0 -> 1"):
        solve(Tug(), solver=solver.replace("games.py", str(TESTS / "games.py")))


class Dawdler(Retrograde):
    """Right values, but a move that may only go round."""

    def search(self, state):
        return best_edge(self.rules.edges(state), self.value_of)


def test_cross_validation_follows_the_line():
    game = LoopyGraph((((0, 0, True), (1, 2, False)), ()), (0, 0))
    assert cross_validate(game).solvers == VALUERS
    with pytest.raises(
        DisagreementError, match="Dawdler gives the best move 0, but its line collects 0"
    ):
        cross_validate(game, solvers=["retrograde", Dawdler])


def test_rules_that_do_not_compile_are_still_checked():
    class Unusual(Tug):
        def play(self, at, step):
            return super().play(at, int(complex(step).real))

    assert cross_validate(Unusual()).solvers == ("retrograde",)
    assert not check_game(Unusual()).failures


@pytest.mark.slow
def test_an_endless_line_stops_where_it_repeats(cli):
    found = analyze(Tug(1))
    assert (found.margin, found.line, found.line_repeats) == (0, (-1, 1), True)
    assert "never ends" in str(found) and "never ends" not in str(analyze(Tug()))
    assert "agree on 1 case" in cli("compare", TUG, "--start").out


@given(loopy_graphs(), st.integers(-3, 3))
def test_a_line_with_a_distance_ends_in_that_many_moves(game, lead):
    found = analyze(Case(game, 0, lead), ties="quickest", solver="retrograde")
    if (distance := found.solution.distance) is not None:
        assert (len(found.line), found.line_repeats) == (distance, False)


def test_a_pass_is_no_repetition_if_the_other_player_then_ends_the_game():
    game = LoopyGraph((((0, 0, False), (1, 0, False)), ()), (0, 0))
    found = analyze(Case(game, 0, lead=-1), ties="quickest")
    assert (found.line, found.line_repeats) == ((0, 1), False)


def test_play_ends_when_the_computer_would_move_for_ever(cli, write):
    rules = """
        from cgframe import Step
        class Idle:
            positions_may_repeat = True
            def initial_state(self): return 0
            def legal_moves(self, state): return [] if state else ["end", "wait"]
            def play(self, state, move): return Step(1, -1) if move == "end" else Step(0, 0, True)
    """
    ran = cli("play", write("idle.py", rules), "--as", "second")
    assert ran.status == 0 and "for ever" in ran.out and "it is a draw" in ran.out


def test_the_twin_takes_a_game_whose_opening_is_finished():
    assert solve(Tug(4), 3, solver="compiled-retrograde").value == 1


def test_auto_changes_over_to_the_twin(eager_auto):
    game = Rings(2, 300)
    expected = solve(game, solver="compiled-retrograde")
    assert (found := solve(game)).stats.solver == "compiled-retrograde"
    assert (found.value, found.best_move) == (expected.value, expected.best_move)


@pytest.mark.parametrize("repeats", [False, True])
@pytest.mark.parametrize("limit", [{"seconds": 0.2}, {"memory": "40M"}])
def test_the_twin_keeps_to_limits_and_goes_on_afterwards(repeats, limit):
    cls = type("Large", (Endless,), {"positions_may_repeat": repeats})
    game, small = cls(), 1 << 50
    solver = load_solver("compiled-retrograde")(game)
    solver.meter.limits = Limits(**limit)
    with pytest.raises(LimitError, match="time" if "seconds" in limit else "memory"):
        solver.solve(1)
    solver.meter.limits = Limits()
    assert solver.solve(small).value == solve(game, small, solver="retrograde").value
