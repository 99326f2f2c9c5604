import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cgframe import Case, InputError, Source, load_game, read_cases, solve
from cgframe_triangle_war import TriangleWar, contest


@pytest.mark.parametrize("solver", ["alpha-beta", "sweep", "compiled", "auto"])
def test_the_empty_board(solver):
    assert solve(load_game("triangle-war"), solver=solver).value == -3


def test_blocks_restart_their_numbers(cli):
    ran = cli("solve", "triangle-war", stdin="2\n\n2\n0\n1\n2 1\n\n1\n0\n")
    assert ran.out == "Game 1: B wins.\nGame 2: B wins.\n\nGame 1: B wins.\n"


def test_json_numbers_cases_through_the_file(cli):
    ran = cli("solve", "triangle-war", "--json", stdin="2\n1\n0\n1\n1\n1 2\n")
    records = [json.loads(line) for line in ran.out.splitlines()]
    assert [(r["case"], r["to_move"]) for r in records] == [(1, "first"), (2, "second")]
    assert records[1]["value"] == -records[1]["margin"]


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("2\n1\n1 2\n3\n1 2\n1 3\n2 5\n", ["Game 1", "Game 2"]),
        ("2\n1\n1\n2 3\n1\n2\n1 3\n2 5\n", ["Game 1", "", "Game 1"]),
        ("1\n0\n", ["Game 1"]),
        ("1\n1\n0\n", ["Game 1"]),
        ("0\n", []),
    ],
)
def test_lines_decide_between_two_readings(cli, text, titles):
    ran = cli("solve", "triangle-war", stdin=text)
    assert (ran.status, [line[:6] for line in ran.out.splitlines()]) == (0, titles)


def test_an_ambiguous_file(cli):
    ran = cli("solve", "triangle-war", stdin="2 1 1 2 3 1 2 1 3 2 5")
    assert (ran.status, ran.out) == (2, "") and "ambiguous" in ran.err


def test_a_finished_draw_on_another_board(cli):
    moves = "1 2  1 3  2 3  2 4  4 5  2 5  3 6  3 5  5 6"
    assert (
        cli("solve", "triangle-war", "--set", "rows=3", stdin=f"1 9 {moves}").out
        == "Game 1: Draw.\n"
    )


def test_the_games_of_a_file_share_a_table(cli):
    ran = cli("solve", "triangle-war", "--json", "--solver", "sweep", stdin="2\n0\n1\n1 2\n")
    assert [json.loads(line)["positions"] for line in ran.out.splitlines()] == [1 << 18, 0]


@settings(max_examples=300)
@given(st.randoms(use_true_random=True))
def test_reading_at_once_agrees_with_reading_word_by_word(random):
    game, blocks = load_game("triangle-war"), random.randint(1, 3)
    words = [str(blocks)] * (blocks > 1 or random.random() < 0.5)
    for _ in range(blocks):
        words.append(str(games := random.randint(1, 3)))
        for _ in range(games):
            moves = random.sample(game.board.lines[:6], random.randint(0, 3))
            words += [str(len(moves)), *(dot for ends in moves for dot in random.sample(ends, 2))]
    for _ in range(faults := random.randint(0, 1)):
        words[random.randrange(len(words))] = random.choice(["0", "1", "2", "02", "x", "1 2"])
    source = Source(" ".join(words))
    quick = contest._read_at_once(source, game)
    try:
        plain = contest._read_word_by_word(source, game)
    except InputError:
        plain = []
    assert quick == plain or (faults and not quick)


@given(st.permutations(range(18)), st.integers(0, 18))
def test_replaying_agrees_with_play(lines, count):
    game, moves, label = load_game("triangle-war"), lines[:count], contest.Label(1, 0)
    (case,) = contest._replayed([(label, moves)], game)
    assert case == Case.opening(game, label=label).after(*moves)


def test_a_variants_games_start_from_its_own_opening():
    class Begun(TriangleWar):
        def initial_state(self):
            return 1  # the line 1-2

    (case,) = read_cases(Begun, Source("1 2 1 3 2 3"))
    assert (case.state.bit_count(), case.lead) == (3, -1)
    with pytest.raises(InputError, match="in game 1, the move 1-2 is not legal"):
        read_cases(Begun, Source("1 1 1 2"))
