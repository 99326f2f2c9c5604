import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgframe import InputError, Source, read_cases
from cgframe.analysis.explanation import standing

DIAGRAM = """\
a1 ---- b1 ---- c1
|   B   |
a2 ---- b2      c2

a3      b3      c3
"""


def read(text):
    cases = read_cases("dots-and-boxes", Source(text))
    return [(case.game, case.state, case.lead, case.to_move) for case in cases]


@given(st.integers(1, 11), st.integers(1, 4), st.randoms(use_true_random=True))
def test_a_drawing_reads_back(rows, cols, random):
    (case,) = read_cases("dots-and-boxes", Source(f"{rows}x{cols}"))
    moves = case.game.legal_moves(0)
    case = case.after(*random.sample(moves, random.randrange(len(moves))))
    drawn = f"{case.game.draw_text(case)}\n\n{standing(case)}\n"
    expected = (case.game, case.state, case.lead, case.to_move)
    assert read(f"{drawn}1x1 a1-b1\n{drawn}{drawn}")[::2] == [expected] * 2


def test_a_whole_analysis_reads_back(cli):
    games = "1x2 a1-b1 a1-a2 b1-b2 a2-b2\n1x1 a1-b1 a1-a2 b1-b2 a2-b2\n1x1\n"
    analysis = cli("analyze", "dots-and-boxes", stdin=games).out
    answers = cli("solve", "dots-and-boxes", stdin=games)
    assert cli("solve", "dots-and-boxes", stdin=analysis) == answers


@pytest.mark.parametrize(
    "text",
    [
        f"{DIAGRAM}A to move",
        f"{DIAGRAM}\nB leads by 1; A (the first player) is to move.",
        f"# mine\n2x2\n{DIAGRAM}To move: a",
        f"A's turn\n{DIAGRAM}",
        f"{DIAGRAM.replace('B', '*')}B leads by 1\nFirst player to play",
    ],
)
def test_ways_to_name_the_mover(text):
    assert read(text) == read("2x2 a1-b1 a1-a2 b1-b2 a2-b2 b1-c1")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (DIAGRAM, "line 5: who is to move?"),
        (f"{DIAGRAM}B leads by 1", "who is to move?"),
        (f"{DIAGRAM}A to move\nB to move", "line 7: this contradicts"),
        (f"{DIAGRAM}A leads by 1; A to move", "does not agree"),
        (f"{DIAGRAM}A to move\nb2-c2", "line 7: beside a diagram"),
        (f"{DIAGRAM.replace('B', ' ')}A to move", "who leads?"),
        (f"{DIAGRAM.replace('B   |', 'B')}A to move", "line 2: the box at a1 has an owner"),
        (f"{DIAGRAM.replace('   B   ', ' B ')}A to move", "line 2: the | in column 5"),
        (f"{DIAGRAM.replace('c2', 'd2')}A to move", "line 3: this row .* a2 b2 c2"),
        (f"{DIAGRAM}|\nA to move", "without its last row"),
        (f"3x3\n{DIAGRAM}A to move", "not of the size 3x3"),
    ],
)
def test_bad_diagrams(text, message):
    with pytest.raises(InputError, match=message.replace("?", r"\?").replace("|", r"\|")):
        read(text)


def test_an_analysis_with_the_length_of_the_game_reads_back(cli):
    analysis = cli("analyze", "dots-and-boxes", stdin="2x2 a1-b1 a1-a2 b1-b2 a2-b2 b1-c1").out
    assert "Any win" in analysis and cli("solve", "dots-and-boxes", stdin=analysis).out == "2\n"


def test_moves_without_a_size_are_not_taken_for_a_diagram(cli):
    assert "starts with a size" in cli("solve", "dots-and-boxes", stdin="a1-b1 b1-c1").err


def test_an_analysis_of_a_level_diagram_reads_back(cli):
    text = DIAGRAM.replace("B   |", "B   |   A   |").replace("b2      c2", "b2 ---- c2")
    text += "A to move"
    assert read(cli("analyze", "dots-and-boxes", stdin=text).out) == read(text)
