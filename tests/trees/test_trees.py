import math
from operator import itemgetter
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgframe import (
    Case,
    InputError,
    Solver,
    Step,
    UnsupportedGameError,
    load_game,
    search_tree,
    solve,
)
from cgframe.game.rules import move_value
from cgframe.trees import recorder
from games import SMALL, CoinRow, Noughts, graphs, minimax
from helpers import GAMES
from loopy import Tug

TEXTBOOK = "alpha-beta:table=false,ordering=false,null_window=false"
SOLVERS = "memo:table=false", "memo", "bottom-up", "retrograde", TEXTBOOK, "alpha-beta"


def nodes_of(tree):
    return [node for root in tree.passes for node in root.walk()]


@pytest.mark.slow
@pytest.mark.parametrize("solver", SOLVERS)
@given(graphs(SMALL))
def test_a_whole_tree_is_true_and_is_what_the_solver_counted(solver, game):
    assert_true_tree(solver, game)


def assert_true_tree(solver, game):
    tree = search_tree(game, solver=solver, depth=10)
    worked = [node for node in nodes_of(tree) if node.kind in ("searched", "finished", "hint")]
    assert len(worked) == solve(game, solver=solver).stats.positions or tree.notes
    for node in nodes_of(tree):
        value = minimax(game, node.case.state)
        if node.is_skipped:
            assert node.value is None and not node.children
        else:
            low, high = node.bound != "upper", node.bound != "lower"
            assert (node.value <= value or not low) and (value <= node.value or not high)
        if node.is_best:
            assert node.case.margin(value) == tree.solution.value
        if node.kind == "searched":
            moves = sorted(child.case.moves[-1] for child in node.children)
            assert moves == list(game.legal_moves(node.case.state))
    assert sum(root.is_best for root in tree.passes) == 1
    assert any(child.is_best for root in tree.passes for child in root.children)


@pytest.mark.slow
@pytest.mark.parametrize("solver", [*SOLVERS, "proof-number"])
@given(st.integers(3, 60))
def test_a_tree_that_is_too_large_loses_whole_levels(solver, most):
    game = CoinRow((3, 9, 1, 2, 7))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(recorder, "MOST_NODES", most)
        patch.setattr("cgframe.trees.tree_builder.MOST_NODES", most)
        tree = search_tree(game, solver=solver, depth=5)
    assert len(nodes_of(tree)) <= most + len(tree.passes)
    assert ("cut at depth" in str(tree)) == (tree.depth < 5)
    if "left out" not in str(tree):
        expected = search_tree(game, solver=solver, depth=tree.depth)
        assert str(tree).startswith(str(expected))


def test_the_marks():
    text = str(search_tree(CoinRow((5, 1, 2, 8, 3)), depth=3))
    assert all(
        mark in text for mark in ("[cut off]", "[table hit]", "* ", "gains 1, again", "B >=")
    )
    assert "[repeats]" in str(search_tree(Tug(), depth=3))


def test_a_large_tree_is_cut_to_a_slide():
    tree = search_tree(Noughts(), solver="memo", depth=3)
    root = ElementTree.fromstring(tree.svg())
    assert "cut to fit" in "".join(root.itertext())
    assert 1.3 < int(root.get("width")) / int(root.get("height")) < 5


@pytest.mark.parametrize("name", ["triangle-war", "gems-fight", "kalah", "connect-four", "othello"])
def test_boards_are_drawn(name):
    sizes = {"kalah": {"pits": 2}, "gems-fight": {}, "triangle-war": {"rows": 3}}
    tree = search_tree(load_game(name, **sizes.get(name, {"rows": 4, "cols": 4})), depth=1)
    cards = ElementTree.fromstring(tree.svg()).findall("{*}g")
    assert len(cards) == sum(node.value is not None for node in nodes_of(tree))


def test_a_picture_keeps_the_pass_with_the_best_line():
    tree = search_tree(load_game("connect-four", rows=4, cols=4), solver="alpha-beta")
    assert not any(root.is_best for root in tree.passes[-3:]) and "★" in tree.svg()


def test_a_lead_is_told():
    tree = search_tree(Case(CoinRow(), (0, 2), lead=10))
    assert "The value for A is +6" in str(tree) and "the margin is +16" in str(tree)


def test_a_games_text_stays_text():
    class Odd(CoinRow):
        def format_move(self, state, move):
            return '<b>&"\\\x1b[2J'

        def draw_text(self, case):
            return '"]; evil -> x; </svg>&amp;'

    tree = search_tree(Odd(), depth=1)
    assert "\x1b" not in str(tree) + tree.dot() + tree.svg()
    assert not ElementTree.fromstring(tree.svg()).findall(".//{*}b")
    assert r'label="\"]; evil -> x; </svg>&amp;amp;\l' in tree.dot()


def test_a_finished_position_and_a_very_wide_one():
    class Wide(CoinRow):
        def legal_moves(self, state):
            return range(2500 * (state == (0, 4)))

        def play(self, state, move):
            return Step(move)

    assert [node.kind for node in nodes_of(search_tree(Wide(), 7))] == ["finished"]
    tree = search_tree(Wide(), solver="memo")
    assert "500 more are left out" in str(tree) and "cut" in tree.svg()


def test_other_solvers_and_depths_are_refused():
    for solver in ("compiled", "auto", "grundy"):
        with pytest.raises(UnsupportedGameError, match="choose memo"):
            search_tree(CoinRow(), solver=solver)
    with pytest.raises(InputError):
        search_tree(CoinRow(), depth=-1)


def test_the_command(cli, tmp_path):
    ran = cli(
        "tree", f"{GAMES}:CoinRow", "--start", "--depth", 1, "--svg", "t.svg", "--dot", "t.dot"
    )
    assert ran.out == f"{search_tree(CoinRow(), depth=1)}\n"
    assert (tmp_path / "t.dot").read_text().count("->") == 2
    assert ElementTree.parse(tmp_path / "t.svg").getroot().tag.endswith("svg")


class Minimax(Solver):
    """It calls its own `search`, and takes the moves in an order of its own."""

    def search(self, state):
        self.meter.tick()
        edges = sorted(self.rules.edges(state), key=lambda edge: -edge[2])
        worths = [(move_value(g, e, self.search(child)[0]), m) for m, child, g, e in edges]
        return max(worths, default=None) or (self.rules.final_gain(state), None)


class Negamax(Solver):
    """It uses `recurse` with a window, and never asks for a list of edges."""

    def search(self, state):
        return self.recurse(self.negamax, state, -math.inf, math.inf)

    def negamax(self, state, alpha, beta):
        self.meter.tick()
        best = None
        for move in reversed(self.rules.moves(state)):
            child, gain, extra = self.rules.play(state, move)
            low, high = alpha - gain, beta - gain
            rest, _ = yield (child, low, high) if extra else (child, -high, -low)
            best = max(
                best or (-math.inf,), (move_value(gain, extra, rest), move), key=itemgetter(0)
            )
            if (alpha := max(alpha, best[0])) >= beta:
                break
        return best or (self.rules.final_gain(state), None)


@pytest.mark.parametrize("solver", [Minimax, Negamax])
@given(graphs(SMALL))
def test_a_plugins_solver_is_drawn(solver, game):
    assert_true_tree(solver, game)


def test_a_solver_whose_recursion_is_hidden_is_refused():
    with pytest.raises(UnsupportedGameError, match="calls its own"):
        search_tree(CoinRow(), solver=type("Flat", (Solver,), {"search": lambda *_: (-3, 0)}))
