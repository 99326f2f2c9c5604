"""The game `openspiel`. All but one of these tests need the `openspiel` extra."""

import json
import pickle
import random
import sys

import pytest

from cgframe import Case, GameError, InputError, all_values, load_game, solve
from cgframe.display.notation import draw_text, format_move, parse_move
from cgframe.testing import assert_sound
from cgframe_openspiel.loading import load
from helpers import finish

HEX = "--set", "name=hex(board_size=2)"


@pytest.fixture
def pyspiel():
    return pytest.importorskip("pyspiel")


@pytest.fixture
def game_of(pyspiel):
    return lambda name: load_game("openspiel", name=name)


@pytest.fixture
def tree(game_of, write):
    """A game from the nodes of a Gambit file."""

    def game(nodes):
        path = write("tree.efg", 'EFG 2 R "" { "A" "B" } ""\n' + nodes)
        return game_of(f"efg_game(filename={path})")

    return game


def test_without_the_extra(cli, monkeypatch):
    load.cache_clear()
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    listed, solved = cli("list"), cli("solve", "openspiel", "--start")
    assert "name='tic_tac_toe'" in listed.out and "BROKEN" not in listed.out
    assert solved.status == 2 and 'pip install ".[openspiel]"' in solved.err


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("tic_tac_toe", 0),
        ("hex(board_size=3)", 1),
        ("hex(board_size=2, swap=true)", -1),
        ("nim(pile_sizes=1;1;1)", -1),
        ("misere(game=nim(pile_sizes=1;1;1))", 1),
        ("dots_and_boxes(utility_margin=true)", 2),
        ("start_at(game=tic_tac_toe(),history=4;1;0)", -1),
    ],
)
def test_known_values(game_of, name, value):
    assert solve(game_of(name)).value == value


def test_player_1_may_open(game_of):
    case = Case.opening(game_of("chess"))
    for name in ("f3", "e5", "g4", "Qh4#"):
        case = case.after(parse_move(case.game, case.state, name))
    assert case.lead == -1 and not case.game.legal_moves(case.state)


def test_a_constant_sum_game_is_worth_the_difference(tree):
    game = tree('p "" 2 1 "" { "l" "r" } 0\nt "" 1 "" { 6.5 3.5 }\nt "" 2 "" { 7 3 }\n')
    assert solve(game).value == -3


def test_returns_must_be_whole(tree):
    game = tree('p "" 1 1 "" { "l" "r" } 0\nt "" 1 "" { 0.5 -0.5 }\nt "" 2 "" { 0 0 }\n')
    with pytest.raises(GameError, match=r"\[0.5, -0.5\], which are not whole"):
        solve(game)


def test_rewards_are_gains(pyspiel, game_of, monkeypatch):
    class Coins:
        """Player 1 starts 2 ahead, and the players take coins from the ends of a row."""

        def __init__(self, row=(3, 9, 1, 2), moves=(), lead=-2):
            self.row, self.moves, self.lead = row, moves, lead

        def child(self, end):
            coin, sign = self.row[-end], -1 if self.current_player() else 1
            row = self.row[:-1] if end else self.row[1:]
            return Coins(row, (*self.moves, end), self.lead + sign * coin)

        def current_player(self):
            return len(self.moves) % 2 if self.row else -4

        def legal_actions(self):
            return [0, 1][: len(self.row)]

        def is_terminal(self):
            return not self.row

        def history(self):
            return self.moves

        def returns(self):
            return [self.lead, -self.lead]

    monkeypatch.setattr(pyspiel.Game, "new_initial_state", lambda _: Coins())
    monkeypatch.setattr(pyspiel.Game, "max_utility", lambda _: 17.0)
    monkeypatch.setattr("cgframe_openspiel.rules.load", pyspiel.load_game)
    game = game_of("go")
    opening = Case.opening(game)
    assert [opening.after(*line).lead for line in ([0], [0, 0])] == [1, -8]
    assert solve(game).value == 5
    for state, value in all_values(game, solver="memo").items():
        assert solve(game, state, solver="alpha-beta").value == value


def test_a_game_with_no_move_must_be_over(game_of):
    with pytest.raises(GameError, match="no legal move, and yet is not over"):
        solve(game_of("hex(board_size=1)"))


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("backgammon", "since it has chance"),
        ("chess(chess960=true)", "since it has chance"),
        ("phantom_ttt", "since it has hidden information"),
        ("oshi_zumo", "since its players move simultaneously"),
        ("chinese_checkers(players=3)", "since it has 3 players"),
        ("matrix_pd", "neither zero-sum nor constant-sum"),
        ("tictactoe", "Did you mean 'tic_tac_toe'?"),
        ("misere(game=hexx())", "Did you mean 'hex'?"),
        ("hex(size=3)", "Unknown parameter 'size'"),
        ("hex(board_size=3", "closing bracket"),
        ("hex(board_size=x)", "Wrong type"),
        ("hex(num_rows=2,num_cols=3,swap=true)", "needs a square board"),
        ("connect_four(rows=0)", "rows must be from 1 to"),
        ("amazons(board_size=4)", "OpenSpiel's check (board_size_ == 6"),
        ("start_at(game=connect_four(),history=0;99)", "99 is not legal after [0]"),
        ("nim(pile_sizes=0;0)", "over before the first move"),
    ],
)
def test_a_refusal_is_one_line_with_the_reason(game_of, capfd, name, reason):
    with pytest.raises(InputError) as refusal:
        game_of(name)
    assert reason in str(refusal.value) and "\n" not in str(refusal.value)
    assert capfd.readouterr() == ("", "")


@pytest.mark.slow
def test_every_registered_game_is_played_rightly_or_refused(pyspiel, game_of, capfd):
    played = []
    for name in pyspiel.registered_names():
        try:
            game = game_of(name)
        except InputError:
            continue
        case, chooser = Case.opening(game), random.Random(0)
        opener = case.state.state.current_player()
        while moves := game.legal_moves(case.state):
            assert case.first_to_move == (case.state.state.current_player() == opener)
            move = chooser.choice(moves)
            if len(case.moves) < 20:
                assert parse_move(game, case.state, format_move(game, case.state, move)) == move
            case = case.after(move)
        assert case.lead == case.state.state.returns()[opener]
        assert abs(case.lead) <= game.value_bounds(game.initial_state())[1]
        assert "\x1b" not in draw_text(case)
        assert pickle.loads(pickle.dumps(case.state)) == case.state
        played.append(name)
    assert len(played) >= 31 and capfd.readouterr() == ("", "")


def test_a_move_is_a_name_or_a_number(game_of):
    game = game_of("nim")
    state = game.initial_state()
    texts = "pile:2, take:1;", "Pile:2 take:1", "1"
    assert [parse_move(game, state, text) for text in texts] == [1, 1, 1]
    with pytest.raises(InputError, match="The legal moves are: pile:1, take:1;"):
        parse_move(game, state, "999")


@pytest.mark.parametrize("name", ["mancala", "oware", "start_at(game=oware(),history=0;1)"])
def test_a_case_survives_pickling(game_of, name):
    case = Case.opening(game_of(name))
    case = case.after(case.game.legal_moves(case.state)[-1])
    copy = pickle.loads(pickle.dumps(case))
    assert copy.state == case.state and draw_text(copy) == draw_text(case)


def test_auto_never_turns_to_the_compiler(game_of, monkeypatch):
    monkeypatch.setattr("cgframe.solvers.support.tiers.COMPILE_AFTER", 0)
    monkeypatch.setattr("cgframe.solvers.support.tiers.Tiers._is_ready", None)
    assert solve(game_of("connect_four(rows=4,columns=4)")).value == 0


@pytest.mark.usefixtures("pyspiel")
@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (["solve", "--start", "--json"], '"best_move": "b1"'),
        (["check"], "says that its rules cannot be compiled"),
        (["tree", "--start"], "b1"),
        (["analyze", "--start"], ". . \n . ."),
        (["values", "--start"], "\"(0, '. . \\n . . ')\",1"),
        (["play", "--start"], "B plays"),
    ],
)
def test_commands(cli, command, expected):
    ran = cli(command[0], "openspiel", *command[1:], *HEX, stdin="a1\nquit\n")
    assert ran.status == 0 and expected in ran.out, ran


@pytest.mark.slow
@pytest.mark.usefixtures("pyspiel")
def test_compare_sends_the_game_to_other_processes(spawn):
    ran = finish(spawn("compare", "openspiel", "--start", "--json", *HEX))
    runs = [json.loads(line) for line in ran.out.splitlines()]
    assert (ran.status, ran.err) == (0, "The solvers agree on 1 case.\n"), ran
    assert {run["solver"] for run in runs if run["status"] == "solved"} >= {"memo", "alpha-beta"}


@pytest.mark.slow
def test_a_game_that_is_keyed_by_history_passes_the_kit(game_of):
    assert_sound(game_of("go(board_size=2)"))
