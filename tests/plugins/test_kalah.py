import json
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgframe import InputError, Source, Step, load_game, read_cases, solve

# Margins by pits, for 1, 2, ... seeds. Empty capture: computed with girving/kalah.
# Standard capture: from jakesellison/kalah and cneisler/mancala-solver.
OPENINGS = {
    "empty": {
        2: (2, -2, -2, -12, 6, 8),
        3: (0, 4, 2, 2, 6),
        4: (2, 6, 8, 2),
        5: (0, 0, 8),
        6: (2, 10, 2),
    },
    "standard": {2: (None, -2), 4: (None, 6, 6, 2), 5: (None, 2, 6), 6: (None, 6, 2)},
}


@pytest.mark.parametrize(
    ("capture", "pits"),
    [
        pytest.param(rule, pits, marks=[pytest.mark.slow] * (pits in (3, 5, 6)))
        for rule in OPENINGS
        for pits in OPENINGS[rule]
    ],
)
def test_known_openings(capture, pits):
    for seeds, margin in enumerate(OPENINGS[capture][pits], 1):
        game = load_game("kalah", pits=pits, seeds=seeds, capture=capture)
        assert (
            margin is None or solve(game, solver="compiled" if pits > 3 else "memo").value == margin
        )


@pytest.mark.parametrize(
    ("capture", "state", "move", "step"),
    [
        ("standard", (2, 0, 1, 1), 0, Step((0, 1, 1, 1), 1, True)),
        ("standard", (1, 0, 3, 1), 0, Step((0, 1, 0, 0), 4)),
        ("standard", (1, 0, 0, 1), 0, Step((0, 1, 0, 1), 0)),
        ("empty", (1, 0, 0, 1), 0, Step((0, 1, 0, 0), 1)),
        ("standard", (5, 0, 0, 0), 0, Step((1, 0, 0, 1), 3)),
        ("standard", (0, 11, 0, 0), 1, Step((2, 2, 2, 2), 3, True)),
    ],
)
def test_sowing(capture, state, move, step):
    assert load_game("kalah", pits=2, capture=capture).play(state, move) == step


def test_stores_and_leftover_seeds_count(cli):
    assert (
        cli("solve", "kalah", "--set", "pits=2", stdin="0 0 7 2 1 3\n4 1 0 0 0 9").out == "1\n-4\n"
    )


def test_the_board_keeps_its_sides_and_stores():
    (case,) = read_cases("kalah", Source("1 3 10  4 5 20"))
    rows = case.game.draw_text(case.after(1)).splitlines()
    assert [row.split() for row in rows[1:4]] == [
        ["(", "6)", "(", "5)"],
        ["[20]", "[11]"],
        ["(", "1)", "(", "0)"],
    ]


def test_moves_from_the_opening(cli):
    ran = cli("solve", "kalah", "--set", "pits=4", "--set", "seeds=2", stdin="moves 4 2 1 3")
    assert ran == (0, "-2\n", "")


@pytest.mark.parametrize(
    "text", ["moves 1 2", "2 2 2 5 | 2 2 2 1 moves 1 2", "<3,0,0,2,2,2,2,2,2> moves 1 2"]
)
def test_moves_are_reviewed(cli, text):
    seeds = ["--set", "seeds=2"] if text.startswith("moves") else []
    ran = cli("analyze", "kalah", "--set", "pits=3", *seeds, "--json", stdin=text)
    first, _ = json.loads(ran.out)["review"]
    assert (first["move"], first["loss"], first["better"], ran.err) == ("1", 12, "2", "")


def positions(text, **options):
    return [(case.state, case.lead) for case in read_cases("kalah", Source(text), **options)]


@pytest.mark.parametrize(
    ("text", "other", "pits", "lead"),
    [
        ("1 1 0 1 0 2\n1 0 2 1 0 1", "other row", (1, 1, 0, 1, 0, 2, 1, 0, 2, 1, 0, 1), 0),
        ("4 4 4 4 4 4\n4 4 4 4 4 4", "other row", (4,) * 12, 0),
        ("1 2 0 1\n3 0 1 1", "other row", (1, 2, 0, 1, 3, 0, 1, 1), 0),
        ("1 0 2 1 0 1 2 0 1 0 1 1", "no stores", (1, 0, 2, 1, 0, 1, 2, 0, 1, 0, 1, 1), 0),
        ("3 3 3 3 | 3 3 3 3 moves 1", "no stores", (3,) * 8, 0),
        ("[5, 10, 11, 6]", "four moves", (5, 10, 11, 6), 0),
        ("0 2 2 2 0 2 2 2", "store written first", (2,) * 6, 0),
        ("0 1 1 1 1 1 1 0 1 1 1 1 1 1", "store written first", (1,) * 12, 0),
        ("0 2 2 2 2 2 2 0", "store written first", (2,) * 6, 0),
        ("9 1 0 2 7 0 1 1", "store written first", (1, 0, 2, 0, 1, 1), 2),
        ("3 | 1 0 2 | 1 | 0 1 1", "store written first", (1, 0, 2, 0, 1, 1), 2),
    ],
)
def test_a_layout_with_two_readings_is_refused_and_either_can_be_chosen(
    cli, text, other, pits, lead
):
    ran = cli("solve", "kalah", stdin=text)
    assert (ran.status, ran.out) == (2, "") and "line 1: " in ran.err and other in ran.err
    other_board, own_board = re.findall("<.*?>", ran.err)
    size = int(re.search(r"--set pits=(\d+)", ran.err)[1])
    assert positions(other_board) == [(pits, lead)]
    _, word, moves = text.partition(" moves")
    assert positions(own_board + word + moves) == positions(text, pits=size)[:1]


@pytest.mark.parametrize("more", ["2 1 2 1", "1 1 1 2 3 2 1 1"])
def test_numbers_below_moves_may_be_more_moves(more):
    with pytest.raises(InputError, match=r"line 2: .* more moves of the line above") as refusal:
        positions(f"4 4 4 0 4 4 4 0 moves 2\n{more}")
    (board,) = re.findall("<.*?>", str(refusal.value))
    assert len(positions(f"4 4 4 0 4 4 4 0 moves 2\n{board}")) == 2
    assert "--set" not in str(refusal.value)


@pytest.mark.parametrize("options", [{"seeds": 3}, {"pits": 2, "start": (1, 2, 3, 4)}])
def test_an_opening_that_no_case_uses_is_refused(options):
    with pytest.raises(InputError, match="every line is a position"):
        positions("2 2 0 2 2 0", **options)
    assert positions("moves", **options)


def test_real_games_are_read():
    read_cases("kalah", Source("0 2 2 2 0 2 2 2"), pits=3)
    lines, chance = [], random.Random(0)
    for _ in range(50):
        (case,) = read_cases("kalah", Source("moves"))
        while moves := case.game.legal_moves(case.state):
            case = case.after(chance.choice(moves))
            stored, lead = 48 - sum(case.state), case.lead * (1 if case.first_to_move else -1)
            own, other = (stored + lead) // 2, (stored - lead) // 2
            lines.append(f"{case.state[:6]} {own} | {case.state[6:]} {other}")
    read_cases("kalah", Source("\n".join(lines)))


@pytest.mark.parametrize("options", [{}, {"seeds": 1}, {"pits": 2}])
def test_moves_below_a_position_are_refused(options):
    with pytest.raises(InputError, match=r"line 2: .* put them on the position's line"):
        positions("2 2 0 2 2 0\nmoves 2", **options)
    assert len(positions("2 2 0 2 2 0\n\nmoves 2", **options)) == 2
    assert len(positions("2 2 0 2 2 0\nmoves 2", pits=2, seeds=1)) == 2


@given(st.lists(st.sampled_from([0, 3, 999_999, 1_000_001]), min_size=1, max_size=70))
def test_a_plain_line_reads_as_a_padded_one_does(counts):
    def read(gap):
        try:
            return read_cases(
                "kalah", Source(gap.join(map(str, counts))), pits=len(counts) // 2 - 1
            )
        except InputError as error:
            return str(error)

    assert read(" ") == read("  ")


@pytest.mark.parametrize(
    ("text", "advice"),
    [("moves 2, 13", "second player's pits are also 1 to 6"), ("moves 0 1", "Number them from 1")],
)
def test_another_numbering_of_the_pits_is_named(text, advice):
    with pytest.raises(InputError, match=advice):
        positions(text)


@pytest.mark.parametrize("text", ["2 9 1 8 4 11", "1, 8, 0, 7, 3, 10", "[2, 2, 1, 1, 4, 4]"])
def test_a_list_that_is_also_a_legal_game_is_refused(text):
    with pytest.raises(InputError, match=r"2 pits a side .* write moves 2 2 1 1 4 4\."):
        positions(text)
    assert positions(text, pits=2)
