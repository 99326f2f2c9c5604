import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cgframe import Case, GameError, InputError, LimitError, Limits, analyze, load_game, solve
from cgframe.analysis import distance_to_win
from cgframe.analysis.analyst import Analyst
from cgframe.solving.distances import Distances
from cgframe.solving.tie_breaking import TieBreaker
from games import HUGE, PLAIN, SMALL, WIDE, Endless, Noughts, graphs, minimax
from helpers import TESTS
from loopy import best_moves, iterated_distances

NOUGHTS = f"{TESTS / 'games.py'}:Noughts"


def expected(game, state, lead, ties):
    values = [minimax(game, each) for each in range(len(game.edges))]
    best, margin = best_moves(game, values, state), lead + values[state]
    if ties == "first" or not margin:
        return values[state], next(iter(best), None), None
    left, hurries = iterated_distances(game, values), margin > 0
    steps = {move: game.play(state, move) for move in best}
    quickest = (
        move
        for move, step in steps.items()
        if left[step.state, hurries == step.extra_turn] == left[state, hurries] - 1
    )
    return values[state], next(quickest, None), left[state, hurries]


def too_slow(*_):
    raise LimitError


def assert_breaks_ties(solver, game, lead, ties):
    breaker = TieBreaker(solver, game, Limits(), ties)
    for state in range(len(game.edges)):
        found = breaker.solve(Case(game, state, lead))
        assert (found.value, found.best_move, found.distance) == expected(game, state, lead, ties)


@pytest.mark.slow
@pytest.mark.parametrize("solver", [*PLAIN, "retrograde", "auto"])
@given(graphs(st.integers(-1, 1)) | graphs(HUGE), SMALL, st.sampled_from(["first", "quickest"]))
def test_plain_solvers(solver, game, lead, ties):
    assert_breaks_ties(solver, game, lead, ties)


@pytest.mark.slow
@pytest.mark.parametrize("solver", ["compiled", "compiled-retrograde"])
@settings(max_examples=12)
@given(graphs(st.integers(-1, 1)) | graphs(WIDE), SMALL)
def test_compiled_solvers(solver, game, lead):
    assert_breaks_ties(solver, game, lead, "quickest")


@pytest.mark.parametrize("name", ["kalah", "connect-four"])
@pytest.mark.slow
def test_hinted_games_are_counted_in_compiled_code(name):
    game = load_game(name, **{"pits": 3, "seeds": 3} if name == "kalah" else {"rows": 4, "cols": 4})
    case = Case(game, game.initial_state(), lead=1)
    solvers = [TieBreaker(solver, game, Limits(), "quickest") for solver in ("compiled", "memo")]
    one, other = (solver.solve(case) for solver in solvers)
    assert (one.best_move, one.distance) == (other.best_move, other.distance)
    assert solvers[0].distances._solver == "compiled"


def test_a_table_gives_the_same_move_and_distance(cli):
    options = "triangle-war", "--set", "rows=3"
    assert cli("table", "build", options[0], "stored", *options[1:]).status == 0
    answers = {
        tuple(json.loads(ran.out)[key] for key in ("best_move", "distance"))
        for how in (("--table", "stored"), ("--solver", "sweep"), ("--solver", "alpha-beta"))
        for ran in [cli("solve", *options, "--start", "--json", "--ties", "quickest", *how)]
    }
    assert answers == {("1-2", 9)}


def test_a_game_sets_its_default():
    class Judged(Noughts):
        break_ties = "quickest"

    game = Judged(0o300, 0o011)
    assert (solve(game).best_move, solve(game).distance) == (8, 1)
    assert (solve(game, ties="first").best_move, solve(game, ties="any").distance) == (1, None)
    with pytest.raises(InputError, match="'any', 'first' or 'quickest', not 'last'"):
        solve(game, ties="last")
    Judged.break_ties = "fastest"
    with pytest.raises(GameError, match="break_ties must be"):
        solve(game)


@pytest.mark.parametrize("exact_search_finishes", [True, False])
@settings(max_examples=60)
@given(graphs(st.integers(-1, 1)), SMALL)
def test_a_moment_finds_what_is_near(exact_search_finishes, game, lead):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(distance_to_win, "_FIRST_SECONDS", 100)
        analyst, case = Analyst(game, "alpha-beta", Limits()), Case(game, 0, lead)
        if not exact_search_finishes:
            patch.setattr(analyst._solver.distances, "left", too_slow)
        moves, distance = analyst.moves(case), expected(game, 0, lead, "quickest")[2]
        reply = moves[analyst.reply(case)]
        assert (reply.is_best, reply.distance) == (True, distance)
        for each in moves:
            after = case.after(each.move)
            lead_of_mover = after.lead if after.first_to_move else -after.lead
            left = expected(game, after.state, lead_of_mover, "quickest")[2]
            assert each.distance == (None if left is None else left + 1)


def test_analysis_tells_how_long_and_follows_the_quickest_line(monkeypatch):
    monkeypatch.setattr(distance_to_win, "_FIRST_SECONDS", 100)
    found = analyze(Noughts(0o300, 0o011))
    assert (found.line, found.solution.best_move, found.solution.distance) == ((8,), 8, None)
    assert "best +1  8  (A wins in 1 move)" in str(found)


def test_play_takes_a_win_in_one_with_no_time_to_spare(cli, monkeypatch):
    monkeypatch.setattr(distance_to_win, "_FURTHEST", 0)
    monkeypatch.setattr(Distances, "left", too_slow)
    ran = cli("play", NOUGHTS, "--set", "mine=192", "--set", "theirs=9", "--as", "second")
    assert "A plays 8.\n" in ran.out and "You lose" in ran.out


@pytest.mark.parametrize(("answer", "status"), [("y\nquit\n", 0), ("n\n", 3), ("", 3)])
def test_play_offers_an_unproved_move(cli, answer, status):
    game = f"{TESTS / 'games.py'}:{Endless.__name__}"
    ran = cli(
        "play", game, "--as", "second", "--time-limit", 0.05, "--solver", "alpha-beta", stdin=answer
    )
    assert (ran.status, "(unproved)" in ran.out) == (status, status == 0)
    assert "Go on with the best move so far" in ran.out
