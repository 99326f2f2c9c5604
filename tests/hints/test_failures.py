"""What happens once a hint fails, and that a true one never does."""

import json

import attrs
import pytest
from hypothesis import given

from cgframe import (
    GameError,
    Limits,
    Step,
    UnsupportedGameError,
    analyze,
    grundy_value,
    load_game,
    load_solver,
    replace_item,
    solve,
    subset_sums,
)
from cgframe.errors import HintWarning
from cgframe.solvers.hint_checks.allowance import Allowance
from cgframe.solvers.hint_checks.search import SearchHintTests
from cgframe_kalah import Kalah
from games import SMALL, CoinRow, assert_exact, graphs

COINS = (4, 9, -7, 2, 8, 3, 6, 5)


def hinted(base, *arguments, **hints):
    return type("Hinted", (base,), hints)(*arguments)


@pytest.mark.parametrize(
    ("hint", "method", "problem"),
    [
        ("value_bounds", lambda self, s: (0, 99), r"gives \(0, 99\), but the value is -"),
        ("value_bounds", lambda self, s: (1, 0), "not two integers"),
        ("table_key", lambda self, s: s[1] - s[0], "shares the key"),
        ("table_key", lambda self, s: 1 // 0, "ZeroDivisionError"),
        ("candidate_moves", lambda self, s: [s[0]], "every optimal move is dropped"),
        ("candidate_moves", lambda self, s: [], "is empty"),
        ("candidate_moves", lambda self, s: [s[0], s[1] - 1, 99], "99 is not legal"),
    ],
)
def test_one_warning_gives_the_state_and_the_mend(hint, method, problem):
    true_hints = {"value_bounds": lambda self, s: (-99, 99), "table_key": lambda self, s: s}
    game = hinted(CoinRow, COINS, **true_hints | {hint: method})
    with pytest.warns(HintWarning, match=rf"(?s)without {hint}, .*{problem}.*To mend") as caught:
        assert_exact(game, game.initial_state(), solve(game))
    assert len(caught) == 1 and "(" in str(caught[0].message)


@pytest.mark.filterwarnings("error")
@given(graphs(SMALL))
def test_true_hints_pass(game):
    assert_exact(game, 0, solve(game))


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("kalah", {"pits": 3, "seeds": 3}),
        ("connect-four", {"rows": 4, "cols": 4}),
        ("dots-and-boxes", {"rows": 2, "cols": 2}),
        ("othello", {"rows": 4, "cols": 4}),
    ],
)
def test_the_bundled_hints_pass_the_whole_test_too(name, options):
    cls = type(load_game(name))
    hints = {hint: getattr(cls, hint) for hint in ("value_bounds", "candidate_moves")}
    own = type("Own", (cls,), hints | {"subset_points": None})(**options)
    meter = load_solver("memo")(own).meter
    assert Allowance(cls(), meter).is_spot_check and not Allowance(own, meter).is_spot_check
    assert solve(own).value == solve(cls(**options), solver="alpha-beta").value


def test_a_bundled_game_is_tested_too(monkeypatch):
    monkeypatch.setattr(Kalah, "value_bounds", lambda self, state: (0, 0))
    with pytest.warns(HintWarning, match="value_bounds"):
        assert solve(Kalah(3, 2)).value == solve(Kalah(3, 2), solver="memo").value


@pytest.fixture
def blind_until(monkeypatch):
    """Let the tests of hints miss everything, but at states for which a predicate holds."""

    def patch(sees):
        def before_search(self, state, real=SearchHintTests.before_search):
            return real(self, state) if sees(self._rules.game, state) else None

        monkeypatch.setattr(SearchHintTests, "before_search", before_search)
        monkeypatch.setattr(SearchHintTests, "after_search", lambda *_: None)

    return patch


LEFTMOST = """
    import attrs, games
    @attrs.frozen
    class Leftmost(games.CoinRow):
        def candidate_moves(self, state): return [state[0]]
"""


def test_a_late_failure_mends_the_earlier_cases_of_a_file(cli, write, blind_until):
    rows = [(1, 9), (2, 8, 9), COINS, (3, 7)]
    blind_until(lambda game, state: game.coins == COINS)
    cases = "".join(json.dumps({"coins": row}) for row in rows)
    ran = cli("solve", write("leftmost.py", LEFTMOST), stdin=cases)
    assert ran.out.split() == [str(solve(CoinRow(row)).value) for row in rows]
    assert (
        ran.err.count("cgframe: solving without candidate_moves") == len(ran.err.splitlines()) == 1
    )


def test_a_late_failure_mends_an_analysis_and_a_tie(blind_until):
    game = hinted(CoinRow, COINS, candidate_moves=lambda self, state: [state[1] - 1])
    blind_until(lambda game, state: state != (0, len(COINS)))
    expected = analyze(CoinRow(COINS))
    with pytest.warns(HintWarning):
        found = analyze(game)
    assert (found.margin, found.moves) == (expected.margin, expected.moves)
    with pytest.warns(HintWarning):
        assert solve(game, ties="first").value == expected.margin


def test_the_best_line_shows_a_mistake_that_no_ending_holds():
    """The bounds forget a prize for the first move, and the game is too large to be sampled."""

    class Prize(CoinRow):
        def play(self, state, move):
            step = super().play(state, move)
            return step._replace(gain=step.gain + 5000 * (state[1] - state[0] == 149))

        def value_bounds(self, state):
            return -sum(self.coins[slice(*state)]), sum(self.coins[slice(*state)])

    game = Prize(tuple(2 + at * at % 7 for at in range(150)))
    with pytest.warns(HintWarning, match="value_bounds"):
        assert solve(game).value == solve(game, solver="memo").value


def test_a_fault_in_the_rules_is_not_blamed_on_a_hint():
    game = hinted(CoinRow, COINS, final_gain=lambda self, s: 1 // 0, table_key=lambda self, s: s)
    with pytest.raises(GameError, match="final_gain"):
        solve(game)


class Tens:
    """A claim game, but that play stops if the load is exactly 10."""

    weights = (3, 8, 4, 7, 9, 2, 6, 5)

    def load(self, taken):
        return sum(weight for at, weight in enumerate(self.weights) if taken >> at & 1)

    def initial_state(self):
        return 0

    def legal_moves(self, taken):
        return [] if self.load(taken) == 10 else [at for at in range(8) if not taken >> at & 1]

    def play(self, taken, item):
        gain = self.load(taken | 1 << item) // 10 - self.load(taken) // 10
        return Step(taken | 1 << item, gain, gain != 0)

    def subset_points(self, taken, items):
        return subset_sums([self.weights[at] for at in items], self.load(taken)) // 10


@pytest.mark.filterwarnings("ignore::cgframe.errors.HintWarning")
@pytest.mark.parametrize("solver", ["auto", "memo", "alpha-beta", "retrograde"])
def test_a_distance_trusts_no_more_than_the_value(solver):
    found = solve(Tens(), solver=solver, ties="quickest")
    assert (found.value, found.distance) == (-1, 2)  # and not 8, the number of items


@attrs.frozen
class Nim:
    def initial_state(self):
        return 3, 4

    def legal_moves(self, heaps):
        return [(heap, left) for heap, size in enumerate(heaps) for left in range(size)]

    def play(self, heaps, move):
        return Step(replace_item(heaps, *move))

    def final_gain(self, heaps):
        return -len(heaps)

    def independent_parts(self, heaps):
        return [(size,) for size in heaps]


def test_a_margin_does_not_depend_on_the_cases_before():
    solver = load_solver("grundy")(Nim(), Limits())
    assert solver.solve((5,)).value == 1
    with pytest.raises(UnsupportedGameError, match="do not give margins"):
        solver.solve((60, 61))
    assert solver.solve((6,)).value == 1
    solver = load_solver("auto")(Nim(), Limits())
    with pytest.warns(HintWarning):
        assert [solver.solve(heaps).value for heaps in ((5,), (6, 7))] == [1, 2]


def test_a_rare_margin_is_seen_before_a_finished_state_is_split():
    class Double:
        def initial_state(self):
            return 300, False

        def legal_moves(self, state):
            return range(state[0])

        def play(self, state, left):
            return Step((left, (state[0], left) == (277, 0)))

        def final_gain(self, state):
            return -2 if state[1] else -1

        def independent_parts(self, state):
            return [(state[0], False)]

    with pytest.raises(UnsupportedGameError, match="is -2"):
        solve(Double(), solver="grundy")


@attrs.frozen
class Turns:
    """The state says whose turn it is. The second player may take `most`, and the first 2."""

    most: int = 3

    def initial_state(self):
        return 9, "first"

    def legal_moves(self, state):
        return range(1, 1 + min(state[0], 2 if state[1] == "first" else self.most))

    def play(self, state, take):
        return Step((state[0] - take, "second" if state[1] == "first" else "first"))

    def final_gain(self, state):
        return -1


@attrs.frozen
class Plies(Turns):
    """The same, with a count of the moves. A record of who took what makes no difference."""

    def initial_state(self):
        return 9, 0, ""

    def legal_moves(self, state):
        return super().legal_moves((state[0], ("first", "second")[state[1] % 2]))

    def play(self, state, take):
        return Step((state[0] - take, state[1] + 1, state[2] + "XO"[state[1] % 2] * take))


@pytest.mark.parametrize("cls", [Turns, Plies])
def test_a_partizan_game_has_no_grundy_value(cli, cls):
    assert grundy_value(cls(2)) == 0
    ran = cli("values", f"{__file__}:{cls.__name__}", "--start", "--grundy")
    assert (ran.status, ran.out) == (2, "") and "partizan" in ran.err


@attrs.frozen
class Misere(Nim):
    heaps: tuple[int, ...] = (1,)
    misere: bool = False
    independent_parts = Nim.independent_parts

    def initial_state(self):
        return self.heaps

    def final_gain(self, heaps):
        return 1 if self.misere else -1


def test_a_game_of_another_kind_does_not_cost_the_others_their_hint(cli):
    cases = '{"heaps": [20, 30, 40]}' + '{"heaps": [1, 1, 1], "misere": true}{"heaps": [9, 9]}' * 2
    ran = cli("solve", f"{__file__}:Misere", "--json", stdin=cases)
    found = [(each["value"], each["solver"]) for each in map(json.loads, ran.out.splitlines())]
    assert found == [(1, "grundy"), *[(-1, "memo"), (-1, "grundy")] * 2]
    assert len(ran.err.splitlines()) == 1


@attrs.frozen
class FewMoves:
    """Take any number of stones, for a point each. The candidates are only the first twenty."""

    stones: int = 5

    def initial_state(self):
        return self.stones

    def legal_moves(self, left):
        return range(1, left + 1)

    def play(self, left, take):
        return Step(left - take, take)

    def candidate_moves(self, left):
        return self.legal_moves(left)[:20]


def test_a_case_is_tested_however_many_came_before(cli, monkeypatch):
    monkeypatch.setattr("cgframe.solvers.hint_checks.allowance._RUN_SAVINGS", 0)
    cases = "".join(json.dumps({"stones": stones}) for stones in (*range(1, 21), 25))
    assert cli("solve", f"{__file__}:FewMoves", stdin=cases).out.split()[-1] == "25"
