import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cgframe import (
    GameError,
    LimitError,
    Limits,
    PluginError,
    Solver,
    Step,
    load_game,
    load_solver,
    solve,
)
from games import HUGE, PLAIN, WIDE, CoinRow, Endless, Graph, Line, Noughts, assert_exact, graphs

ABLATED = [f"alpha-beta:{idea}=false" for idea in ("table", "ordering", "hints")]
GENERAL = (*PLAIN, "compiled", "auto")


def serves_every_state(name, game, random):
    solver = load_solver(name)(game, Limits())
    states = list(range(len(game.edges))) * 2
    random.shuffle(states)
    for state in states:
        assert_exact(game, state, solver.solve(state))


@pytest.mark.parametrize("name", [*PLAIN, *ABLATED, "auto"])
@given(game=graphs(HUGE), random=st.randoms(use_true_random=True))
def test_plain_solvers_match_minimax(name, game, random):
    serves_every_state(name, game, random)


@settings(max_examples=40)
@given(graphs(WIDE), st.randoms(use_true_random=True))
def test_compiled_matches_minimax(game, random):
    serves_every_state("compiled", game, random)


@pytest.mark.slow
@settings(max_examples=150)
@given(graphs(WIDE), st.randoms(use_true_random=True))
def test_compiled_matches_minimax_on_more_games(game, random):
    serves_every_state("compiled", game, random)


@pytest.mark.slow
@pytest.mark.parametrize("name", GENERAL)
def test_a_game_100_000_moves_deep(name):
    game, value = Line(100_000), 0
    for state in reversed(range(game.length)):
        value = 1 + (value if state % 3 == 0 else -value)
    assert solve(game, solver=name).value == value


@pytest.mark.parametrize("name", GENERAL)
@pytest.mark.parametrize(("loop", "shown"), [(1, "5 -> 5"), (3, "3 -> 4 -> 5 -> 3")])
def test_a_cycle_is_shown(name, loop, shown):
    with pytest.raises(GameError, match=f"cycle.*: {shown}$"):
        solve(Line(5, loop), solver=name)


@pytest.mark.slow
@pytest.mark.parametrize("name", GENERAL)
def test_a_cycle_far_from_the_opening(name):
    with pytest.raises(GameError, match=r"cycle.*\(\d+ more\)"):
        solve(Line(30_000, 20_000), solver=name)


@pytest.mark.parametrize("name", PLAIN)
def test_a_solver_stays_right_after_an_error(name):
    game = Graph((((1, 0, 0), (2, 0, 0)), ((3, 2, 1), (1, 0, 0)), ((3, 5, 0),), ()), (0, 0, 0, 1))
    solver = load_solver(name)(game, Limits())
    for _ in range(2):
        with pytest.raises(GameError, match="cycle"):
            solver.solve(0)
        assert solver.solve(2).value == 4


@pytest.mark.parametrize("name", GENERAL)
def test_a_solver_stays_right_after_a_limit(name):
    def stop(meter):
        if meter.positions > 5000:
            raise LimitError("enough")

    game = Endless()
    solver = load_solver(name)(game, Limits(progress=stop))
    with pytest.raises(LimitError):
        solver.solve(1)
    assert_exact(game, 1 << 51, solver.solve(1 << 51))


@pytest.mark.parametrize("name", PLAIN)
def test_small_numpy_gains_do_not_wrap(name):
    game = Graph((((1, np.int8(100), True),), ((2, np.uint8(200), True),), ()), (np.int8(127),) * 3)
    value = solve(game, solver=name).value
    assert value == 427 and type(value) is int


@pytest.mark.parametrize("name", [*PLAIN, "auto"])
def test_none_is_a_state_and_falsy_values_are_moves(name):
    class Odd:
        __hash__ = None

        def initial_state(self):
            return "start"

        def legal_moves(self, state):
            yield from {"start": [[], 0], None: [""], "end": []}[state]

        def play(self, state, move):
            return Step(None, 1 + (move == 0)) if state else Step("end", 5)

    assert (solve(Odd(), solver=name).value, solve(Odd(), solver=name).best_move) == (-3, 0)
    assert solve(Odd(), None, solver=name).best_move == ""


@pytest.mark.parametrize("name", [*PLAIN, "auto"])
@pytest.mark.parametrize(
    ("step", "message"),
    [
        ((1, 0, False), "not a Step"),
        (Step(1, 0.5), "0.5, not an integer"),
        (Step(type("Opaque", (), {"__hash__": None})()), "has no hash"),
    ],
)
def test_a_bad_step_is_a_game_error(name, step, message):
    class Faulty(Line):
        def play(self, state, move):
            return step

    with pytest.raises(GameError, match=message):
        solve(Faulty(1), solver=name)


def test_a_solvers_own_type_error_is_not_blamed_on_the_game():
    class Careless(Solver):
        def search(self, state):
            return self.table[self.rules.edges(state)]

    with pytest.raises(PluginError, match=r"'Careless' raised TypeError: .*unhashable"):
        solve(Line(1), solver=Careless)


@pytest.mark.parametrize("name", GENERAL)
def test_an_exception_in_the_rules_shows_its_line(name):
    game = Graph((((7, 0, 0),),), (0,))
    with pytest.raises(GameError, match=r"legal_moves\(7\) raised IndexError(?s:.*)games.py, line"):
        solve(game, solver=name)


def test_alpha_beta_stays_near_memo_when_scores_vary_widely():
    game = CoinRow(tuple((i * 7919) ** 3 % 1_000_003 for i in range(60)))
    pruned, whole = (solve(game, solver=name) for name in ("alpha-beta", "memo"))
    assert pruned.value == whole.value
    assert pruned.stats.positions < 12 * whole.stats.positions


@pytest.mark.parametrize(
    ("solver", "name", "options", "positions"),
    [
        ("memo", "kalah", {"pits": 3, "seeds": 3}, 7779),
        ("alpha-beta", "triangle-war", {}, 1419),
        ("alpha-beta", "kalah", {"pits": 4, "seeds": 3}, 15335),
        ("compiled", "triangle-war", {}, 1371),
        ("compiled", "dots-and-boxes", {"rows": 2}, 1379),
        ("compiled", "kalah", {"seeds": 2, "capture": "empty"}, 1397),
    ],
)
def test_position_counts(solver, name, options, positions):
    """A refactoring keeps these. A change to the search or to a hint updates them on purpose."""
    assert solve(load_game(name, **options), solver=solver, threads=1).stats.positions == positions


@pytest.mark.parametrize(
    ("solver", "positions"),
    [
        pytest.param("memo:table=false", 549_946, marks=pytest.mark.slow),
        ("alpha-beta:table=false,ordering=false,null_window=false", 18_297),
        *((name, 5478) for name in ("memo", "bottom-up", "retrograde", "compiled-retrograde")),
    ],
)
def test_the_well_known_counts_of_noughts_and_crosses(solver, positions):
    assert solve(Noughts(), solver=solver).stats.positions == positions


@pytest.mark.parametrize("solver", [*PLAIN, "retrograde", "compiled", "compiled-retrograde"])
def test_a_finished_position_counts_and_a_table_hit_does_not(solver):
    diamond = Graph((((1, 0, False), (1, 0, False)), ((2, 0, False),), ()), (0, 0, 0))
    known = {"alpha-beta": "alpha-beta:null_window=false"}.get(solver, solver)
    positions = {"compiled": 6, "proof-number": 5}.get(solver, 3)  # a pass for each bound
    assert solve(diamond, solver=known, threads=1).stats.positions == positions
    assert solve(diamond, 2, solver=known).stats.positions == 1


@pytest.mark.parametrize("options", ["", "table=false,", "ordering=false,hints=false,"])
@given(graphs(HUGE))
def test_the_textbook_searches(options, game):
    for solver in ("memo:table=false", f"alpha-beta:{options}null_window=false"):
        assert_exact(game, 0, solve(game, solver=solver))
