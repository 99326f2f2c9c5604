"""Games written with no thought for the compiler, and games that turn on Python's fine points."""

import math
import re
import runpy
from fractions import Fraction
from pathlib import Path

import pytest

from cgframe import Step, UnsupportedGameError, load_game, solve
from cgframe.game.optional import may_repeat

HERE = Path(__file__).parent


def files_in(folder, slow_except=None):
    def case(file):
        is_slow = slow_except and file.stem not in slow_except
        return pytest.param(file, id=file.stem, marks=pytest.mark.slow if is_slow else ())

    return pytest.mark.parametrize("file", [*map(case, sorted((HERE / folder).glob("*.py")))])


def check_truth(file, most=None):
    for options, value, *_ in runpy.run_path(file)["TRUTH"][:most]:
        game = load_game(str(file), **options)
        solver = "compiled-retrograde" if may_repeat(game) else "compiled"
        for _ in range(2):  # the second has its translation from the cache
            assert solve(game, solver=solver).value == value


@pytest.mark.slow
@files_in("natural", slow_except=("connect_four", "dp_k_stones", "kayles", "uva10891", "whist"))
def test_a_natural_game_compiles_unchanged(file):
    check_truth(file)


@files_in("boards", slow_except=("chomp", "coin_row"))
def test_a_board_game_compiles_unchanged(file):
    check_truth(file, most=1)  # another size of board may have to be compiled again


@pytest.mark.slow
@files_in("tricky")
def test_a_fine_point_gives_the_right_value_or_a_refusal(file):
    game = load_game(str(file))
    if file.stem == "tuple_subclass":
        with pytest.raises(UnsupportedGameError, match=r"a Row does not compile(?s:.*)line"):
            solve(game, solver="compiled")
    else:
        assert solve(game, solver="compiled").value == solve(game, solver="memo").value


class Base:
    def legal_moves(self, state):
        yield from range(state)


class Helper:
    prizes = (4, 1, 7, 2)


class Objects(Base):
    limit = None

    def __init__(self):
        self.helper = Helper()

    def initial_state(self):
        return 4

    @property
    def doubled(self):
        return [2 * prize for prize in self.helper.prizes]

    @staticmethod
    def prize(game, move):
        helper = game.helper
        return helper.prizes[move] + game.doubled[move]

    def legal_moves(self, state):
        if self.limit is not None:
            return range(self.limit)
        return (move for move in super().legal_moves(state) if move != 1)

    def play(self, state, move):
        assert move < state, "pytest rewrites this line"
        return Step(move, self.prize(self, move))


def test_objects_properties_and_inheritance():
    assert solve(Objects(), solver="compiled").value == solve(Objects(), solver="memo").value == 12


def test_a_state_that_is_no_plain_value_is_declined(eager_auto):
    class Complex(Objects):
        def initial_state(self):
            return 1j

        def legal_moves(self, state):
            return [1] if state else []

        def play(self, state, move):
            return Step(0j, 3)

    with pytest.raises(UnsupportedGameError, match="the state is or holds a complex; use"):
        solve(Complex(), solver="compiled")
    assert (solve(Complex()).value, solve(Complex()).stats.solver) == (3, "alpha-beta")


SLOW = """
    import re, time
    from cgframe import Step
    class Game:
        def initial_state(self): return 40
        def legal_moves(self, state): return [1] if state else []
        def play(self, state, move):
            time.sleep(0)
            return Step(state - 1, len(re.findall("1", str(state))), True)
"""


def test_solve_says_once_why_a_slow_run_is_not_compiled(cli, write, eager_auto, monkeypatch):
    monkeypatch.setattr("cgframe.cli.output._SLOW_SECONDS", 0)
    ran = cli("solve", write("slow.py", SLOW), "--start")
    assert (ran.status, ran.out) == (0, "14\n")
    (line,) = ran.err.splitlines()
    assert "`time.sleep` does not compile" in line and "(slow.py, line 7), and 1 more" in line
    monkeypatch.setattr("cgframe.cli.output._SLOW_SECONDS", math.inf)
    assert cli("solve", "slow.py", "--start") == (0, "14\n", "")


class BlockedEverywhere:
    def initial_state(self):
        return 3

    def legal_moves(self, pile):
        return [int(taken) for taken in re.findall("[0-9]", "12"[:pile])]

    def play(self, pile, taken):
        return Step(pile - taken, int(complex(taken).real))

    def final_gain(self, pile):
        return int(Fraction(pile))


def test_a_refusal_in_one_method_hides_none_in_the_others():
    with pytest.raises(UnsupportedGameError, match=r"(?s)`re.findall`.*`complex`.*Fraction"):
        solve(BlockedEverywhere(), solver="compiled")
