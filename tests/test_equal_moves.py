"""Moves that compare equal, or have no name of their own, are never taken for each other."""

import json
from dataclasses import dataclass, field
from typing import NamedTuple

import attrs
import pytest

from cgframe import (
    Case,
    DisagreementError,
    InputError,
    Step,
    analyze,
    cross_validate,
    search_tree,
    solve,
)
from cgframe.analysis.unproved_move import likely_move
from cgframe.display.notation import parse_move
from cgframe.game.moves import place_of
from cgframe.solvers.memo import Memo
from cgframe.web.positions import name_of


class Discard(NamedTuple):
    card: int


class Score(NamedTuple):
    card: int


@dataclass(frozen=True)
class Sloppy:
    card: int
    scores: bool = field(compare=False)


class Touchy:
    """It takes for granted that it is compared with its own kind."""

    card = 0

    def __eq__(self, other):
        return self.card == other.card

    def __repr__(self):
        return "Touchy()"


PAIRS = {
    "records": lambda: [Discard(3), Score(3)],
    "bool": lambda: [1, True],
    "float": lambda: [1, 1.0],
    "nested": lambda: [(1, 2), (True, 2)],
    "ignored field": lambda: [Sloppy(3, False), Sloppy(3, True)],
    "raising": lambda: ["pass", Touchy()],
}


class Cards:
    """Of two moves, only the second scores."""

    def __init__(self, pair):
        self.pair = pair

    def initial_state(self):
        return 3

    def legal_moves(self, top):
        return self.pair() if top else []

    def play(self, top, move):
        return Step(top - 1, top * self.scores(move))

    def scores(self, move):
        return repr(move) == repr(self.pair()[1])


@pytest.fixture(params=PAIRS)
def game(request):
    return Cards(PAIRS[request.param])


@pytest.mark.parametrize("ties", ["first", "quickest"])
def test_ties(game, ties):
    assert game.scores(solve(game, solver="memo", ties=ties).best_move)


def test_solvers_that_are_right_agree_and_one_that_is_wrong_does_not(game):
    class Muddled(Memo):
        def solve(self, state):
            found = super().solve(state)
            return attrs.evolve(found, best_move=game.pair()[0] if state else None)

    assert cross_validate(game, solvers=["memo", "bottom-up"]).value == 2
    with pytest.raises(DisagreementError, match="which is worth"):
        cross_validate(game, solvers=["memo", Muddled])


def test_a_tree_marks_the_best_move(game):
    children = search_tree(game, solver="memo").passes[0].children
    assert [child.is_best for child in children] == [False, True]


def test_a_guess_follows_the_candidates(game):
    game.candidate_moves = lambda top: game.pair()[:1]
    assert not game.scores(likely_move(Case.opening(game)))


def test_the_page_names_and_places_the_move_itself(game):
    first, second = game.pair()
    assert name_of(Case.opening(game), second) == str(second)
    assert [place_of(at, game.pair(), [(second, "here")]) for at in (0, 1)] == [None, "here"]
    assert place_of(1, game.pair(), [(first, "there"), (second, "here")]) == "here"


def test_a_move_is_not_legal_for_being_equal_to_a_legal_one(game):
    game.legal_moves = lambda top: game.pair()[:1] if top else []
    game.parse_move = lambda top, text: game.pair()[int(text)]
    assert not game.scores(parse_move(game, 3, "0"))
    with pytest.raises(InputError, match="not a legal move"):
        parse_move(game, 3, "1")
    assert not analyze(Case.opening(game).after(game.pair()[1]), solver="memo").review


def test_a_name_that_two_moves_share_is_refused():
    with pytest.raises(InputError, match="names 2 moves"):
        parse_move(Cards(lambda: [1, "1"]), 3, "1")


NAMELESS = """
    from cgframe import Step
    class Take:
        def __init__(self, count): self.count = count
        def __eq__(self, other): return self.count == other.count
        def __hash__(self): return self.count
    class Pile:
        def initial_state(self): return 6
        def legal_moves(self, left): return [Take(n) for n in (1, 2, 3) if n <= left]
        def play(self, left, move): return Step(left - move.count)
        def final_gain(self, left): return -1
"""


def test_a_move_with_the_default_repr_is_named_by_its_fields(cli, write):
    rules = write("pile.py", NAMELESS)
    ran = cli("solve", rules, "--start", "--json", "--solver", "memo")
    assert json.loads(ran.out)["best_move"] == "Take(count=2)"
    assert cli("compare", rules, "--start", "--solver", "memo", "--solver", "bottom-up").status == 0
