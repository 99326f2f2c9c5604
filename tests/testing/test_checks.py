"""Each check, proved on a game that is broken in just that way."""

import itertools
import math
from collections import OrderedDict

import attrs
import pytest
from hypothesis import given

from cgframe import Example, Step, load_game, validation
from cgframe.testing import assert_sound, check_game, reachable_states
from cgframe.testing.findings import ADVICE
from games import Alternating, Claims

COUNTER = itertools.count()
SCORES = OrderedDict({1: 1, 2: 5})  # which does not compile, so that no time goes on that


class Pile:
    """Take one or two; taking one earns another turn."""

    def initial_state(self):
        return 6

    def legal_moves(self, state):
        return [take for take in SCORES if take <= state]

    def play(self, state, move):
        return Step(state - move, SCORES[move], move == 1)


@attrs.define(unsafe_hash=True)
class Box:
    left: int
    ones: int = attrs.field(default=0, eq=False)


class Boxed(Pile):
    def initial_state(self):
        return Box(6)

    def legal_moves(self, state):
        return super().legal_moves(state.left)

    def play(self, state, move):
        return Step(Box(state.left - move, state.ones + (move == 1)), move)


def emptying(self, state, move):
    state.left -= move
    return Step(state)


class Opaque:
    __hash__ = None


def broken(base=Pile, *arguments, **methods):
    return type("Broken", (base,), methods)(*arguments)


BROKEN = [
    ("methods", broken(play=None), "no play method"),
    ("methods", broken(final_gain=lambda self: 0), "final_gain(state)"),
    ("methods", broken(read_cases=lambda self, source: ()), "classmethod"),
    ("method-names", broken(final_score=lambda self, state: 1), "Did you mean final_gain?"),
    ("method-names", broken(value_bound=lambda self, state: 1), "Did you mean value_bounds?"),
    ("exceptions", broken(final_gain=lambda self, state: 1 // state), "test_checks.py, line"),
    ("return-types", broken(play=lambda self, state, move: (0, 1, False)), "not a Step"),
    ("return-types", broken(play=lambda self, state, move: Step(0, 1.0)), "not an integer"),
    ("return-types", broken(play=lambda self, state, move: Step(0, 1, "no")), "True or False"),
    ("return-types", broken(legal_moves=lambda self, state: None), "not an iterable"),
    ("return-types", broken(legal_moves=lambda self, state: [None]), "cannot be a move"),
    ("return-types", broken(play=lambda self, state, move: "is not hashable"), "not a Step"),
    ("hashable-states", broken(initial_state=lambda self: Opaque()), "has no hash"),
    ("hashable-states", broken(play=lambda self, state, move: Step([Opaque()])), "has no hash"),
    ("distinct-moves", broken(legal_moves=lambda self, state: [1, 1][:state]), "1 is listed twice"),
    ("unchanged-input", broken(Boxed, play=emptying), "play changed the state"),
    ("repeatable", broken(final_gain=lambda self, state: next(COUNTER)), "final_gain gave"),
    ("repeatable", broken(initial_state=lambda self: object()), "initial_state() gave"),
    (
        "equal-states",
        broken(Boxed, final_gain=lambda self, state: state.ones),
        "goes on differently",
    ),
    ("no-cycles", broken(play=lambda self, state, move: Step(state - move or 2)), "2 -> "),
    ("value-bounds", broken(value_bounds=lambda self, state: (0, 5)), "gives (0, 5)"),
    ("value-bounds", broken(value_bounds=lambda self, state: 3), "not two integers"),
    ("table-key", broken(table_key=lambda self, state: state % 3), "shares the key"),
    (
        "candidate-moves",
        broken(candidate_moves=lambda self, state: [1]),
        "optimal move is dropped: 2",
    ),
    ("candidate-moves", broken(candidate_moves=lambda self, state: [1, 2]), "2 is not legal"),
    (
        "claim-game",
        broken(
            Claims,
            (0, 1, 0, 2),
            play=lambda self, state, move: Step(state | 1 << move),
            subset_points=Claims.subset_points,
        ),
        "disagrees with play",
    ),
    ("independent-parts", broken(independent_parts=lambda self, state: [state]), "gains"),
    ("notation", broken(format_move=lambda self, state, move: "take"), "'take'"),
    ("notation", broken(parse_move=lambda self, state, text: 1), "which reads as 1"),
    ("drawings", broken(draw_text=lambda self, case: 7), "not a string"),
    ("examples", broken(examples=(Example("{}", "99"),)), "expects '99'"),
]


@pytest.mark.parametrize(("check", "game", "detail"), BROKEN, ids=[row[0] for row in BROKEN])
def test_a_fault_fails_its_own_check_alone(check, game, detail):
    (failure,) = check_game(game).failures
    assert failure.check == check and detail in failure.detail


def test_disagreeing_solvers(monkeypatch):
    monkeypatch.setattr(validation, "independent_solvers", lambda: ["memo", Alternating])
    (failure,) = check_game(Pile()).failures
    assert failure.check == "solvers" and "Alternating says" in failure.detail


def test_every_check_has_a_broken_game():
    assert {row[0] for row in BROKEN} | {"solvers"} == set(ADVICE)


def test_a_failure_shows_a_shortest_path_and_the_remedy():
    with pytest.raises(AssertionError, match=r"Moves: 2 2 2\n +State: 0\n +To mend: "):
        assert_sound(broken(final_gain=lambda self, state: 0.5))


def test_a_changed_state_is_shown_as_it_was():
    (failure,) = check_game(broken(Boxed, play=emptying)).failures
    assert (failure.moves, failure.state) == ((), "Box(left=6, ones=0)")


def test_a_hint_that_changes_its_state_is_named():
    (failure,) = check_game(broken(Boxed, table_key=lambda *both: emptying(*both, 1)[1])).failures
    assert failure.check == "unchanged-input" and "table_key changed the state" in failure.detail
    assert failure.state == "Box(left=6, ones=0)"


@attrs.frozen
class Original(Pile):
    size: int = 6
    examples = (Example("{}", "99"),)

    def value_bounds(self, state):
        return -3 * state, 3 * state

    def _helper(self): ...


@attrs.frozen
class Larger(Original):
    size: int = 7


@attrs.frozen
class Hinted(Original):
    def table_key(self, state):
        return state


def doubled(self, state, move):
    return Step(state - move, 2 * SCORES[move])


@pytest.mark.parametrize(
    ("game", "status", "detail"),
    [
        (broken(Original, play=Pile.play), "skipped", "from Original, but Broken changes play"),
        (broken(Original, final_gain=lambda self, state: 0), "skipped", "changes final_gain"),
        (broken(Original, _helper=lambda self: 1), "skipped", "changes _helper"),
        (Larger(), "skipped", "Larger changes"),
        (broken(Original, __init__=lambda self: Original.__init__(self, 7)), "skipped", "options"),
        (Hinted(), "failed", "expects '99'"),
        (broken(Original, play=Pile.play, examples=Original.examples), "failed", "expects '99'"),
    ],
)
def test_examples_are_run_only_on_the_rules_that_they_were_written_for(game, status, detail):
    (outcome,) = (each for each in check_game(game).outcomes if each.check == "examples")
    assert outcome.status == status and detail in outcome.detail


def test_a_hint_for_other_rules_is_skipped_until_it_is_asked_back():
    report = check_game(broken(Original, play=doubled))
    (outcome,) = (each for each in report.outcomes if each.check == "value-bounds")
    assert outcome.status == "skipped" and not report.failures
    assert "inherited from Original, but Broken changes play" in outcome.detail
    asked_back = broken(Original, play=doubled, value_bounds=Original.value_bounds)
    assert [failure.check for failure in check_game(asked_back).failures] == ["value-bounds"]


def test_the_work_is_in_proportion_to_the_moves():
    class Move:
        __hash__ = None
        compared = named = 0

        def __init__(self, number):
            self.number = number

        def __eq__(self, other):
            Move.compared += 1
            return self.number == other.number

        def __str__(self):
            Move.named += 1
            return str(self.number)

    game = broken(
        legal_moves=lambda self, state: [Move(n) for n in range(1500 * (state == 6))],
        candidate_moves=lambda self, state: self.legal_moves(state)[::-1],
        play=lambda self, state, move: Step(0, SCORES[1] * move.number),
    )
    assert not check_game(game).failures
    assert Move.compared + Move.named < 100 * 1500


def test_a_helper_is_not_a_near_miss():
    game = broken(
        final_score=lambda self, n: n,
        play=lambda self, state, move: Step(state - move, self.final_score(1)),
    )
    assert not check_game(game).failures


@pytest.mark.slow
def test_a_fault_at_the_end_of_a_huge_game_is_found_and_the_run_repeats(monkeypatch):
    monkeypatch.setattr("cgframe.testing.graph._PHASE_SECONDS", math.inf)
    monkeypatch.setattr("cgframe.testing.optional_checks._SECONDS_A_CHECK", math.inf)
    huge = type(load_game("dots-and-boxes"))
    game = broken(
        huge, 5, 5, value_bounds=lambda self, state: (-25, 25 if state.bit_count() < 57 else 1)
    )
    report = check_game(game)
    (failure,) = report.failures
    assert failure.check == "value-bounds" and len(failure.moves) >= 57
    assert check_game(game) == report
    assert check_game(game, seed=1).failures != report.failures


def test_the_command(cli):
    ran = cli("check", f"{__file__}:Pile")
    assert ran.status == 0 and "Covered the whole game: 7 states and 11 moves." in ran.out
    assert "OrderedDict" in ran.out and "test_checks.py, line" in ran.out


def test_the_command_fails_on_a_missing_method(cli, write):
    ran = cli("check", write("rules.py", "class Game:\n    def play(self, state, move): ...\n"))
    assert ran.status == 1 and "FAILED methods" in ran.out


@given(reachable_states(Pile(), min_moves=1, max_moves=2))
def test_the_strategy(state):
    assert 2 <= state <= 5
