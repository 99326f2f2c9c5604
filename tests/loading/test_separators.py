"""A file as someone typed it holds the same cases as its plain form."""

import pytest

from cgframe import InputError, Source, load_solver, read_cases
from cgframe.loading.source import _PIECE
from helpers import GAMES

pytestmark = pytest.mark.filterwarnings("error")

BOARD = "-" * 27 + "OX------XO" + "-" * 27
ROWS = [BOARD[start : start + 8] for start in range(0, 64, 8)]
WAYS = {
    ("kalah", "1 2 3 4 5 6"): [
        "1,2,3,4,5,6,", "1 2 3 | 4 5 6", "[1, 2] 3; [4, 5] 6", '"1";"2";"3";"4";"5";"6"',
        "[\n(1 2 3) (4 5 6)\n]", "<2,3,6,1,2,4,5>", "<2, 3, 6, 1, 2, 4, 5> # south to move",
    ],
    ("kalah", "100 200 0 300 400 0"): ["100,200,0,300,400,0"],
    ("kalah", "moves 3 1 2"): [
        "Moves: 3, 1, 2", "moves [3,1,2]", "moves 1. 3 2. 1 3. 2", "moves 1) 3 1 2) 2",
        "moves (3) (1) (2)",
    ],
    ("dots-and-boxes", "2x2 a1-b1 a2-b2 a1-a2\n1x1"): [
        "2x2 a1b1, A2B2; a2a1\n1x1", "2 x 2: 1.a1-b1 2) a2 - b2\n3. a1-a2\n\n[1x1]",
        "2x2\na1-b1\na2-b2 # so far\na1-a2\n1x1", "2x2,(a1,b1),(a2 b2)|a1,a2\n1x1",
    ],
    ("triangle-war", "1 2 1 2 2 5"): ["1\n2;\n(1,2) (2,5)", "1 # game\n2 1-2, 2-5"],
    ("gems-fight", "2 2 2 1 1 2 1 2"): ["2,2,2\n1 [1] # a bag\n2 | 1; 2\n0,0,0"],
    ("connect-four", "4453"): [
        "4,4,5,3", "4 4 5 3", "4|4|5|3 -2", "4453,2", "4453; 0", "1. 4 4 2. 5 3", "4,4,5,3,+0",
    ],
    ("connect-four", "43"): ["4,3", "1. 4 2. 3"],
    ("connect-four", "4 +3\n445"): ["4 3\n445 2", "4,3\n445,2"],
    ("othello", "f5d6c3"): [
        "f5, d6, c3", "f5; d6; c3;", "1. f5 d6 2. c3", "1.F5 2.D6 3.C3 # Tiger", "[f5|d6|c3]",
        "f5d6c3; d3:+4", "f5;d6;c3; perhaps best",
    ],
    ("othello", f"{BOARD} X"): [
        ";".join([*ROWS, "X", " F5:+0"]), "|".join([*ROWS, "X"]), f"[{','.join(BOARD)}], X; o",
    ],
    (f"{GAMES}:CoinRow", '{"coins": [1]}\n{}\n{}'): [
        '[{"coins": [1]}, {}, {}]', '# mine\n[\n {\n  "coins": [\n   1 # one\n  ]\n },\n {},{},\n]',
        '{\n"coins": [1]\n}\n{\n} {}',
    ],
}  # fmt: skip


def summary(game, text):
    cases = read_cases(game, Source(text))
    return [(repr(case.game), case.state, case.lead, case.to_move, case.moves) for case in cases]


@pytest.mark.parametrize("piece", [3, _PIECE])
@pytest.mark.parametrize(
    ("game", "plain", "typed"), [(*key, way) for key, ways in WAYS.items() for way in ways]
)
def test_a_typed_file_reads_as_the_plain_one(game, plain, typed, piece, monkeypatch):
    expected = summary(game, plain)
    monkeypatch.setattr("cgframe.loading.source._PIECE", piece)
    assert summary(game, typed) == expected


def test_a_reader_must_opt_in():
    source = Source('#.# 1,2\n"a#b" # c')
    assert list(source.as_typed().words()) == ["a#b"]
    assert list(source.words()) == ["#.#", "1,2", '"a#b"', "#", "c"]


@pytest.mark.parametrize("text", ["4 3", "4\t3\n4453", "4,3\n4453 2\n4,4,5"])
def test_two_digits_that_may_be_two_moves_are_refused(text):
    with pytest.raises(InputError, match=r"line 1: .* write 43\. For a score, write 4 \+3"):
        read_cases("connect-four", Source(text))
    for choice, moves in ("43", (3, 2)), ("4 +3", (3,)):
        assert read_cases("connect-four", Source(choice + text[3:]))[0].moves == moves


@pytest.mark.parametrize("text", ["4 9", "4/3\n4453 2"])
def test_two_digits_with_no_good_reading_are_offered_none(text):
    with pytest.raises(InputError, match=r"line 1: move 2 is .* the columns are 1 to 7"):
        read_cases("connect-four", Source(text))


@pytest.mark.parametrize("option", ["tabel", "game"])
def test_a_solver_offers_only_its_own_options(option):
    with pytest.raises(InputError, match=f"memo has no option '{option}'") as caught:
        load_solver(f"memo:{option}=1")
    assert "limits" not in str(caught.value)
