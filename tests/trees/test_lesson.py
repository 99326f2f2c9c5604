"""What a tree teaches: cut-offs with their reasons, MAX and MIN, and proof numbers."""

import re
from math import inf
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgframe import Case, load_game, search_tree, solve
from cgframe.trees import proof_tracer
from cgframe.trees.steps import Steps
from cgframe.trees.wording import Wording
from games import HUGE, SMALL, CoinRow, Graph, Noughts, graphs, minimax
from helpers import GAMES

BARE = "alpha-beta:table=false,ordering=false,hints=false,null_window=false"
MAX_MIN = Wording(max_min=True)
# Three moves, with three replies to each. After the second, the first reply is worth 2.
TWO_PLIES = Graph(
    tuple(tuple((3 * at + move, 0, False) for move in (1, 2, 3)) * (at < 4) for at in range(13)),
    (0, 0, 0, 0, 3, 12, 8, 2, 4, 6, 14, 5, 2),
)


def nodes_of(tree):
    return [node for root in tree.passes for node in root.walk()]


def cases(gains):
    return st.builds(Case, graphs(gains), st.just(0), gains, st.booleans())


def textbook(case, alpha=-inf, beta=inf):
    """Yield the line, window, value and skipped moves of each visit of MAX and MIN's alpha-beta."""
    moves, window = list(case.game.legal_moves(case.state)), (alpha, beta)
    values = [] if moves else [case.margin(case.game.final_gain(case.state))]
    while moves and alpha < beta:
        values.append((yield from textbook(case.after(moves.pop(0)), alpha, beta)))
        if case.first_to_move:
            alpha = max(alpha, values[-1])
        else:
            beta = min(beta, values[-1])
    value = max(values) if case.first_to_move else min(values)
    yield case.moves, window, value, len(moves)
    return value


@given(cases(SMALL), st.integers(0, 9))
def test_max_and_min_and_the_cut_offs_are_the_textbooks(case, depth):
    tree = search_tree(case, solver=BARE, depth=depth)
    visits = {line: rest for line, *rest in textbook(case)}
    cut = [line for line, (_, _, skipped) in visits.items() if skipped]
    assert tree.cut_offs == len(cut)
    for node in (node for node in nodes_of(tree) if not node.is_skipped):
        (alpha, beta), value, skipped = visits[line := node.case.moves]
        sign = "<=" if value <= alpha else ">=" if value >= beta else "="
        name = "MAX" if node.case.first_to_move else "MIN"
        shown_name, shown_sign, shown = MAX_MIN.result(node).split()
        assert (shown_name, int(shown)) == (name, value)
        assert shown_sign == ("=" if node.kind == "finished" else sign)
        assert [*map(float, MAX_MIN.window(node)[1:-1].split(","))] == [alpha, beta]
        assert node.cut_offs_below == sum(c != line and c[: len(line)] == line for c in cut)
        assert bool(node.cut_off) == bool(skipped)
        if skipped:
            assert node.cut_off[:2] == (cut.index(line) + 1, skipped)
            has = int(re.search(r"already has (\S+)", MAX_MIN.reason(node))[1])
            assert has == (beta if name == "MAX" else alpha)


@pytest.mark.slow
@pytest.mark.parametrize("solver", ["bottom-up", "alpha-beta", "proof-number"])
@given(cases(HUGE))
def test_every_claim_from_maxs_side_is_true(solver, case):
    tree = search_tree(case, solver=solver, depth=3, max_min=True)
    for node in nodes_of(tree):
        margin = node.case.margin(minimax(case.game, node.case.state))
        if result := MAX_MIN.result(node):
            _, sign, value = result.split()
            assert {"=": margin == int(value), "<=": margin <= int(value)}.get(
                sign, margin >= int(value)
            )
        if node.numbers and node.value is not None:
            is_proved = MAX_MIN.numbers(node) == "proof 0, disproof inf"
            assert is_proved == (margin >= int(MAX_MIN.aim(node).split()[1]))
    margin = case.margin(tree.solution.value)
    for target, answer in re.findall(r"at least (\S+)\? (\w+)", str(tree)):
        assert (answer == "Yes") == (margin >= int(target))
    assert Steps(tree, MAX_MIN).steps[-1].cut_offs == tree.cut_offs


def test_a_reason_names_whose_value_and_whose_bound():
    assert (
        "Cut-off 1, after 1: B's value here is at least -2. A already has +3 by playing 0 at the "
        "start, and would come here only if B's value were below -3. So the search skips 2 moves."
    ) in str(search_tree(TWO_PLIES, solver=BARE))
    assert (
        "MIN's value here is at most +2. MAX already has +3 by playing 0 at the start, and would "
        "come here only if MIN's value were above +3."
    ) in str(search_tree(TWO_PLIES, solver=BARE, max_min=True))
    assert "asks only whether it is at least" in str(search_tree(TWO_PLIES, solver="alpha-beta"))


def test_the_command_gives_max_and_min_in_every_form(cli, tmp_path):
    game = f"{GAMES}:CoinRow", "--start", "--set", "coins=5,2,8", "--depth", 1
    text = cli("tree", *game, "--max-min", "--svg", "t.svg", "--dot", "t.dot").out
    picture = "".join(ElementTree.parse(tmp_path / "t.svg").getroot().itertext())
    for form in text, (tmp_path / "t.dot").read_text(), picture.replace("≤", "<="):
        assert "MIN <= -1" in form and "(+5, +" in form and not re.search("[AB] [<>≥=]", form)


@given(graphs(SMALL), st.integers(0, 9))
def test_a_proof_tree_is_true_and_is_what_the_solver_counted(game, depth):
    tree = search_tree(game, solver="proof-number", depth=depth)
    nodes = nodes_of(tree)
    counted = sum(node.visits + node.positions_below * (not node.children) for node in nodes)
    assert counted == solve(game, solver="proof-number").stats.positions
    for node in nodes:
        value = minimax(game, node.case.state)
        if node.value is not None:
            assert node.numbers == ((0, inf) if value >= node.target else (inf, 0))
        if node.is_best:
            assert node.case.margin(value) == tree.solution.value
    assert sum(root.is_best for root in tree.passes) == 1


@pytest.mark.parametrize("game", [Noughts(1, 16), load_game("kalah", pits=3, seeds=2)])
def test_the_numbers_shown_are_the_least_and_the_sum_of_the_moves(game):
    shown = {}
    for node, is_entering, _, seen in search_tree(game, solver="proof-number", depth=3).moments:
        shown |= seen
        if is_entering and (parent := node.parent):
            moves = {
                child: shown[child].numbers[:: 1 if child.extra_turn else -1]
                for child in parent.children
                if child.numbers
            }
            proofs, disproofs = zip(*moves.values(), strict=True)
            assert moves[node][0] == min(proofs)
            assert shown[parent].numbers == (min(proofs), sum(disproofs)) or not parent.parent


def test_a_proof_search_with_too_many_visits_loses_levels(monkeypatch):
    monkeypatch.setattr(proof_tracer, "MOST_NODES", 20)
    tree = search_tree(Noughts(1, 16), solver="proof-number", depth=3)
    expected = search_tree(Noughts(1, 16), solver="proof-number", depth=tree.depth)
    assert tree.depth < 3 and str(tree).startswith(str(expected))
    words = [[step.words for step in Steps(each, MAX_MIN).steps] for each in (tree, expected)]
    assert words[0] == words[1]


def test_a_state_that_is_handed_to_minimax_is_marked(monkeypatch):
    monkeypatch.setattr("cgframe.solvers.proof_number.MOST_TARGETS", 1)
    tree = search_tree(CoinRow((3, 9, 4, 2, 7, 5, 8)), solver="proof-number", depth=3)
    handed = [node for node in nodes_of(tree) if node.kind == "minimax"]
    assert handed and all(n.value == minimax(n.case.game, n.case.state) for n in handed)
