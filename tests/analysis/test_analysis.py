import json
from pathlib import Path
from xml.etree import ElementTree

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgframe import Case, Source, analyze, load_game, read_cases
from cgframe.analysis import analyst
from cgframe.testing import reachable_cases
from clocks import WorkClock
from games import WIDE, CoinRow, graphs, minimax


def true_margin(case):
    return case.margin(minimax(case.game, case.state))


@given(st.data())
def test_margins_line_and_review_match_minimax(data):
    game = data.draw(graphs(WIDE))
    case = data.draw(reachable_cases(game, max_moves=4))
    found = analyze(case)
    assert found.margin == true_margin(case)
    assert [(m.move, m.margin) for m in found.moves] == [
        (move, true_margin(case.after(move))) for move in game.legal_moves(case.state)
    ]
    best = (max if case.first_to_move else min)((m.margin for m in found.moves), default=None)
    assert all(move.is_best == (move.margin == best) for move in found.moves)
    end = case.after(*found.line)
    assert not game.legal_moves(end.state) and true_margin(end) == found.margin
    swing = sum(-move.loss if move.by_first else move.loss for move in found.review)
    assert len(found.review) == len(case.moves)
    assert true_margin(Case.opening(game)) + swing == found.margin


def test_the_command(cli, tmp_path):
    text = "2x2 a1-b1 a1-a2 b1-b2\n1x1\n"
    ran = cli("analyze", "dots-and-boxes", "--svg", "board.svg", stdin=text)
    assert (
        "3. A b1-b2 gave away 2 points" in ran.out and "B (the second player) is to move" in ran.out
    )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["board-1.svg", "board-2.svg"]
    record = json.loads(cli("analyze", "dots-and-boxes", "--json", "--case", 2, stdin=text).out)
    assert (record["case"], record["margin"], len(record["line"])) == (2, -1, 4)
    assert record["moves"][0] == {"move": "a1-b1", "margin": -1, "distance": 4}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("triangle-war", {}),
        ("gems-fight", {}),
        ("dots-and-boxes", {"rows": 2}),
        ("kalah", {"pits": 3}),
    ],
)
def test_each_move_has_its_spot_in_the_picture(name, options):
    game = load_game(name, **options)
    case = Case.opening(game).after(0)
    found = analyze(case)
    assert {move.move for move in found.moves} <= {
        move for move, _ in game.draw_picture(case).spots
    }
    texts = [node.text for node in ElementTree.fromstring(found._repr_svg_()).iter()]
    assert all((f"{move.margin:+}" if move.margin else "0") in texts for move in found.moves)


def test_a_users_text_stays_text():
    class Sly(CoinRow):
        def format_move(self, state, move):
            return f'<script a="\x1b{move}">&'

    found = analyze(Sly())
    assert "\x1b" not in str(found)
    tags = {node.tag.split("}")[1] for node in ElementTree.fromstring(found.svg()).iter()}
    assert "script" not in tags and "text" in tags


def test_a_review_stops_where_earlier_positions_are_too_hard(monkeypatch):
    WorkClock(monkeypatch)
    monkeypatch.setattr(analyst, "REVIEW_SECONDS", 2)
    case = Case.opening(load_game("dots-and-boxes", rows=6, cols=6)).after(*range(76))
    found = analyze(case, solver="memo")
    assert 0 < len(found.review) < 76 and "could not be solved" in str(found)
    assert analyze(attrs.evolve(case, moves=(1,)), solver="memo").review == ()


def test_a_picture_never_overwrites_the_input(cli, write):
    path = write("cases.txt", "1x1")
    ran = cli("analyze", "dots-and-boxes", path, "--svg", path)
    assert ran.status == 2 and "would overwrite" in ran.err and Path(path).read_text() == "1x1"


@pytest.mark.parametrize(
    ("game", "text", "said"),
    [
        ("othello", "X" * 37 + "O" * 26 + "- X", "A (the first player) is to move."),
        ("othello", "X" * 38 + "O" * 26 + " O", "B has won by 12, and no move is left."),
        ("othello", "X" * 32 + "O" * 32 + " O", "The game is drawn, and no move is left."),
        ("connect-four", "4455667", "A has won by 18, and no move is left."),
        ("kalah", "<2,7,3,0,0,4,5>", "B has won by 5, and no move is left."),
        (
            "kalah",
            "<2,7,3,1,0,4,5>",
            "A leads by 4 in points banked so far; A (the first player) is to move.",
        ),
    ],
    ids=range(6),
)
def test_the_words_below_a_board_are_true(game, text, said):
    (case,) = read_cases(game, Source(text))
    found = analyze(attrs.evolve(case, moves=()), solver="memo")
    assert said in str(found).splitlines()
    assert f">{said}<" in found.svg() and f">{said}<" in case._repr_html_()


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_hard_reviews_leave_no_case_unanswered(cli, monkeypatch, flags):
    WorkClock(monkeypatch)
    game = load_game("dots-and-boxes", rows=6, cols=6)
    line = "6x6 " + " ".join(game.format_move(0, move) for move in range(79)) + "\n"
    arguments = "analyze", "dots-and-boxes", "--solver", "memo", "--time-limit", 3, *flags
    ran = cli(*arguments, stdin=line * 3)
    assert ran.status == 0
    if flags:
        reviews = [json.loads(record)["review"] for record in ran.out.splitlines()]
        assert [0 < len(review) < 79 for review in reviews] == [True] * 3
    else:
        assert ran.out.index("Case 3 of 3") < ran.out.index("Review of case 1")


def test_a_review_may_be_left_out(cli):
    arguments, text = ("analyze", "dots-and-boxes", "--no-review"), "2x2 a1-b1 a1-a2 b1-b2"
    ran = cli(*arguments, stdin=text)
    assert "With best play" in ran.out and "Review" not in ran.out
    assert json.loads(cli(*arguments, "--json", stdin=text).out)["review"] == []
