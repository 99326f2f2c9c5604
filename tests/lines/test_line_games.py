from functools import cached_property

import attrs
import pytest

from cgframe import Case, Limits, Source, analyze, load_game, load_solver, read_cases, solve
from cgframe.lines import Board, LineGame
from cgframe.testing import check_game

# Up to 2x3, computed with grogers0/dots_and_boxes; 3x3 from David Wilson's analyses.
OPENINGS = {
    (1, 1): -1,
    (1, 2): 0,
    (1, 3): -1,
    (1, 4): 0,
    (1, 5): -1,
    (2, 2): 2,
    (2, 3): -2,
    (3, 3): -3,
}


@pytest.mark.parametrize(("size", "margin"), OPENINGS.items())
@pytest.mark.parametrize("solver", ["sweep", pytest.param("compiled", marks=pytest.mark.slow)])
def test_known_openings(size, margin, solver):
    assert (
        solve(load_game("dots-and-boxes", rows=size[0], cols=size[1]), solver=solver).value
        == margin
    )


def test_declining_the_last_two_boxes_is_strictly_best():
    walls = [f"{a}{row}-{b}{row}" for row in (1, 2, 3) for a, b in ("ab", "bc", "cd")]
    (case,) = read_cases("dots-and-boxes", Source(f"2x3 {' '.join(walls)} a1-a2 b1-b2"))
    assert [move.name for move in analyze(case).moves if move.is_best] == ["d1-d2"]
    assert (
        case.game.format_move(0, solve(case.game, case.state, solver="alpha-beta").best_move)
        == "d1-d2"
    )


@attrs.frozen
class Wheel(LineGame):
    """Triangles around a hub, and a square that shares two sides with one of them."""

    with_rim: bool = False

    @cached_property
    def board(self):
        dots = {"o": (0, 0), "n": (0, -1), "e": (1, 0), "s": (0, 1), "w": (-1, 0), "x": (1, -1)}
        shapes = ["one", "oes", "osw", "own", "nxe"]
        return Board(dots, shapes + ["nesw", "nxeo"] * self.with_rim)


@pytest.mark.parametrize(
    ("name", "options", "stride"),
    [
        ("dots-and-boxes", {"rows": 1, "cols": 4}, 1),
        pytest.param("dots-and-boxes", {"rows": 2, "cols": 3}, 1, marks=pytest.mark.slow),
        pytest.param("dots-and-boxes", {}, 211, marks=pytest.mark.slow),
        pytest.param("triangle-war", {}, 3, marks=pytest.mark.slow),
        (f"{__file__}:Wheel", {}, 1),
        (f"{__file__}:Wheel", {"with_rim": True}, 1),
    ],
    ids=lambda value: str(value)[-22:],
)
def test_the_hints_hold_across_the_whole_table(name, options, stride):
    game = load_game(name, **options)
    sweep = load_solver("sweep")(game, Limits())
    sweep.solve(0)
    values = sweep._values
    for state in range(0, game.board.all_lines, stride):
        steps = (game.play(state, move) for move in game.candidate_moves(state))
        best = max(gain + values[after] * (1 if extra else -1) for after, gain, extra in steps)
        low, high = game.value_bounds(state)
        image, taken = game.table_key(state)
        assert low <= best == values[state] == taken + values[image] <= high


@pytest.mark.parametrize(
    ("name", "options", "count"),
    [("triangle-war", {}, 5), ("dots-and-boxes", {}, 7), ("dots-and-boxes", {"rows": 2}, 3)],
)
def test_every_symmetry_is_found(name, options, count):
    assert len(load_game(name, **options).board.symmetries) == count


@pytest.mark.slow
def test_an_outside_board_gets_everything():
    outcomes = check_game(Wheel()).outcomes
    assert [(o.check, o.status) for o in outcomes if o.status != "passed"] == [
        ("independent-parts", "skipped"),
        ("examples", "skipped"),
    ]


def test_the_text_board():
    (case,) = read_cases("dots-and-boxes", Source("1x2 a1-b1 a1-a2 a2-b2 b1-b2"))
    assert case.game.draw_text(case) == "a1 ---- b1      c1\n|   B   |\na2 ---- b2      c2"
    assert "*" in case.game.draw_text(Case(case.game, case.state))


def test_other_rules_get_no_bounds_from_chains():
    usual = load_game("dots-and-boxes", rows=1, cols=3)

    class Alternating(type(usual)):
        def play(self, state, move):
            return super().play(state, move)._replace(extra_turn=False)

    (case,) = read_cases("dots-and-boxes", Source("1x3 a1-b1 b1-c1 c1-d1 a2-b2 b2-c2 c2-d2 a1-a2"))
    assert usual.value_bounds(case.state) == (1, 3)
    assert Alternating(1, 3).value_bounds(case.state) == (-3, 3)
