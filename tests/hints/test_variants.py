"""A hint that was written for other rules is not used, and one for the same rules is kept."""

from dataclasses import dataclass
from functools import cache, cached_property

import attrs
import pytest

from cgframe import Step, UnsupportedGameError, solve
from cgframe.game.model import HINTS
from cgframe.game.optional import hints_of
from cgframe.lines import Board, LineGame
from cgframe_connect_four import ConnectFour
from cgframe_connect_four.grid import Grid
from cgframe_dots_and_boxes import DotsAndBoxes
from cgframe_gems_fight import GemsFight
from cgframe_triangle_war import TriangleWar


class Misere(ConnectFour):
    def final_gain(self, state):
        return -super().final_gain(state)


class TurnedRound:
    def final_gain(self, state):
        return -super().final_gain(state)


class MixedIn(TurnedRound, ConnectFour):
    pass


class Forwarding:
    def __init__(self, inner):
        self.inner = inner

    def __getattr__(self, name):
        return getattr(self.inner, name)


class ForwardingMisere(Forwarding):
    def final_gain(self, state):
        return -self.inner.final_gain(state)


class MustCapture(TriangleWar):
    def legal_moves(self, state):
        free = super().legal_moves(state)
        return [line for line in free if self.play(state, line).gain] or free


@attrs.frozen
class OtherGrid(ConnectFour):
    @cached_property
    def grid(self):
        return Grid(self.cols, self.rows)


class OtherHelper(GemsFight):
    def stones(self, state):
        return super().stones(state) // 2


class PileHints:
    def value_bounds(self, left):
        return -self.stake * left, self.stake * left

    def independent_parts(self, left):
        return [left]


@dataclass
class Pile(PileHints):
    size: int = 5
    stake = 1
    bonus = 0
    title = "Pile"

    def initial_state(self):
        return self.size

    def legal_moves(self, left):
        return [take for take in (1, 2) if take <= left]

    def play(self, left, take):
        return Step(left - take, self.stake * take + self.bonus)


class Envelope(LineGame):
    @cached_property
    def board(self):
        return Board({"a": (0, 0), "b": (1, 0), "c": (0, 1)}, ["abc"])


class NoDiagonals(ConnectFour):
    def __init__(self):
        super().__init__(4, 4)
        self.grid.steps = (1, 5)


class Cached(Pile):
    def __init__(self):
        super().__init__()
        self.legal_moves = cache(self.legal_moves)


class LastMoverWins:
    def final_gain(self, left):
        return -1

    def independent_parts(self, left):
        return [left]


class Template:
    def takes(self):
        raise NotImplementedError

    def legal_moves(self, left):
        return [take for take in self.takes() if take <= left]

    def play(self, left, take):
        return Step(left - take)


def variant(base, *arguments, **members):
    return type("Variant", (base,), members)(*arguments)


def with_own_ending():
    game = Pile()
    game.final_gain = lambda left: 9
    return game


OTHER_RULES = [
    Misere(),
    variant(Misere),
    MixedIn(),
    ForwardingMisere(ConnectFour()),
    Forwarding(Misere()),
    MustCapture(),
    OtherGrid(),
    OtherHelper(),
    variant(DotsAndBoxes, final_gain=lambda self, state: 1),
    variant(ConnectFour, final_gain=None),
    variant(Pile, bonus=3),
    variant(Pile, play=lambda self, left, take: Step(left - take, 9)),
    with_own_ending(),
    NoDiagonals(),
    variant(ConnectFour, grid=Grid(4, 4)),
]


@pytest.mark.parametrize("game", OTHER_RULES, ids=lambda game: type(game).__name__)
def test_other_rules_get_no_hint(game):
    assert hints_of(game) == ()


@attrs.frozen
class Small(ConnectFour):
    rows: int = 4


@pytest.mark.parametrize(
    ("game", "original"),
    [
        (Small(), ConnectFour()),
        (variant(ConnectFour, draw_text=lambda self, case: "", read_cases=None), ConnectFour()),
        (variant(ConnectFour, __init__=lambda self: ConnectFour.__init__(self, 4)), ConnectFour()),
        (variant(ConnectFour, initial_state=lambda self: (0, 1)), ConnectFour()),
        (Forwarding(ConnectFour()), ConnectFour()),
        (variant(TriangleWar, board=Envelope().board), TriangleWar()),
        (Envelope(), TriangleWar()),
        (variant(Pile, title="Heap", final_gain=None), Pile()),
        (Cached(), Pile()),
        (type("Mixed", (LastMoverWins, Template), {})(), LastMoverWins()),
        (
            variant(
                type("Sum", (Template,), {"independent_parts": LastMoverWins.independent_parts}),
                takes=lambda self: (1,),
            ),
            LastMoverWins(),
        ),
    ],
    ids=lambda game: type(game).__name__,
)
def test_the_same_rules_keep_their_hints(game, original):
    assert hints_of(game) == tuple(h for h in HINTS if hasattr(original, h))


def test_a_constant_is_a_setting_for_the_hints_that_read_it():
    assert hints_of(variant(Pile, stake=2)) == ("value_bounds",)


def test_a_hint_is_asked_back_by_naming_it():
    assert hints_of(variant(Misere, table_key=ConnectFour.table_key)) == ("table_key",)


@pytest.mark.parametrize("solver", ["auto", "alpha-beta", "compiled"])
@pytest.mark.filterwarnings("error")
def test_misere_connect_four(solver):
    for game in (Misere(3, 4), MixedIn(3, 4), ForwardingMisere(ConnectFour(3, 4))):
        expected = solve(game, state := (0b0001_0000_0001, 0b0001_0000_0001_0000), solver="memo")
        assert expected.value != solve(ConnectFour(3, 4), state).value
        assert solve(game, state, solver=solver).value == expected.value


@pytest.mark.filterwarnings("error")
def test_a_forced_capture_is_not_swept():
    game = MustCapture(3)
    assert solve(game).value == solve(game, solver="memo").value
    with pytest.raises(UnsupportedGameError, match="inherited from TriangleWar"):
        solve(game, solver="sweep")
