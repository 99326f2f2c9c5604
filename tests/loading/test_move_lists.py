import json
from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgframe import Case, InputError, Source, Step, load_game, read_cases
from cgframe.display.notation import format_move
from cgframe.loading.move_lists import after_text
from games import CoinRow, Noughts, minimax
from helpers import GAMES

NOUGHTS = f"{GAMES}:Noughts"


class Take(NamedTuple):
    bowl: int
    count: int


class Named:
    """Any of these moves may be played, four times. The state is the moves so far."""

    def __init__(self, *moves):
        self.moves = moves

    def initial_state(self):
        return ()

    def legal_moves(self, state):
        return self.moves if len(state) < 4 else ()

    def play(self, state, move):
        return Step((*state, move))


def played(game, text):
    return after_text(Case.opening(game), text).moves


@pytest.mark.parametrize(
    "game",
    [
        load_game("triangle-war"),
        load_game("gems-fight"),
        load_game("dots-and-boxes"),
        load_game("kalah"),
        load_game("connect-four"),
        load_game("othello", rows=4, cols=4),
        Named((0, 1), (1, 0), (-1, 1)),
        Named(Take(0, 2), Take(2, 0)),
    ],
    ids=lambda game: type(game).__name__,
)
@given(choices=st.lists(st.integers(0, 99), max_size=12), gap=st.sampled_from([" ", ", ", "; "]))
def test_any_line_of_play_reads_back(game, choices, gap):
    case, names = Case.opening(game), []
    for choice in choices:
        if moves := list(game.legal_moves(case.state)):
            names.append(format_move(game, case.state, moves[choice % len(moves)]))
            case = case.after(moves[choice % len(moves)])
    assert after_text(Case.opening(game), gap.join(names)) == case


@pytest.mark.parametrize("text", ["0 2 2 0", "0,2 2,0", "(0, 2), (2, 0)", "[[0, 2], [2, 0]]"])
@pytest.mark.parametrize("kind", [Take, lambda *pair: pair])
def test_a_move_may_be_given_by_its_values(kind, text):
    assert played(Named(kind(0, 2), kind(2, 0)), text) == ((0, 2), (2, 0))


def test_joined_moves_need_names_of_one_length():
    assert played(Noughts(), "408") == (4, 0, 8)
    assert played(Named(1, 2, 12), "12") == (12,)
    with pytest.raises(InputError, match="move 1: '21'"):
        played(Named(1, 2, 12), "21")


def test_words_that_group_in_two_ways_are_refused():
    game = Named((1,), (2,), (1, 2))
    with pytest.raises(InputError, match=r"\(1, 2\).* or .*\(1,\); \(2,\).*semicolon"):
        played(game, "1 2")
    assert played(game, "1; 2") == ((1,), (2,))
    assert played(game, "1 2;") == ((1, 2),)


def test_a_forced_pass_may_be_left_out():
    game = load_game("othello")
    with_pass = played(game, "d3 c3 b3 b2 f5 a3 a1 c1 pass e3")
    assert played(game, "d3 c3 b3 b2 f5 a3 a1 c1 e3") == with_pass


@pytest.mark.parametrize(
    ("moves", "said"),
    [("4 4", "--moves: move 2: '4' is not"), ("0 3 1 4 2 5", "move 6: '5' comes after the end")],
)
def test_an_error_names_the_move(cli, moves, said):
    ran = cli("solve", NOUGHTS, "--moves", moves)
    assert (ran.status, ran.out) == (2, "") and said in ran.err


def test_each_command_takes_moves(cli):
    moves = "--moves", "4 1 0"
    margin = -minimax(Noughts(), Case.opening(Noughts()).after(4, 1, 0).state)
    assert margin == 1 and cli("solve", NOUGHTS, *moves).out == "1\n"
    for command in ("analyze",), ("compare", "--solver", "memo"):
        record = json.loads(cli(*command, NOUGHTS, *moves, "--json").out)
        assert (record["margin"], record["to_move"]) == (1, "second")
    assert "The value for B is -1" in cli("tree", NOUGHTS, *moves).out
    assert '"(2, 17)",-1' in cli("values", NOUGHTS, *moves).out
    assert "(2, 17)" in cli("play", NOUGHTS, *moves, "--as", "second", stdin="quit\n").out


def test_moves_follow_each_case_of_a_file(cli, write):
    file = write("cases", '{"coins": [5, 2]}\n{"coins": [2, 9]}')
    assert cli("solve", f"{GAMES}:CoinRow", file, "--moves", "0").out == "3\n-7\n"


def test_the_json_key():
    text = '{"coins": [1, 5, 2], "moves": [0, "2"]}\n{"coins": [1, 5, 2], "moves": "2"}'
    first, second = read_cases(CoinRow, Source(text))
    assert (first.moves, first.lead, second.moves) == ((0, 2), 3, (2,))
    with pytest.raises(InputError, match="line 2: move 1: '1' is not"):
        list(read_cases(CoinRow, Source('{}\n{"moves": [1]}')))


def test_a_games_own_option_comes_first():
    class Subtraction(Named):
        def __init__(self, moves=(1,)):
            self.moves = moves

    (case,) = read_cases(Subtraction, Source('{"moves": [2, 3]}'))
    assert (case.game.moves, case.moves) == ((2, 3), ())
