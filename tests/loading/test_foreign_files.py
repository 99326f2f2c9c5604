"""Files that were written for easyAI or aima-python load as they are."""

import json
import subprocess
import sys
from pathlib import Path

import easyAI
import pytest

from helpers import GAMES, finish

THEIRS = Path(easyAI.__file__).parent / "games"
HEAPS = """
from easyAI import AI_Player, Human_Player, TwoPlayerGame

class Heaps(TwoPlayerGame):
    def __init__(self, players, heaps=[1, 2]):
        self.players, self.heaps, self.current_player = players, heaps, 1
    def possible_moves(self):
        return [(at, left) for at, size in enumerate(self.heaps) for left in range(size)]
    def make_move(self, move):
        self.heaps[move[0]] = move[1]
    def is_over(self):
        return not any(self.heaps)
    def scoring(self):
        return LOSS

LOSS = -100
"""
COUNTDOWN = """
class Game:
    def actions(self, state):
        raise NotImplementedError
    def result(self, state, move):
        raise NotImplementedError
    def utility(self, state, player):
        raise NotImplementedError

class Countdown(Game):
    def __init__(self, start=4):
        self.initial = {"left": start, "player": 0}
    def actions(self, state):
        return [1, 2][: state["left"]]
    def result(self, state, move):
        return {"left": state["left"] - move, "player": 1 - state["player"]}
    def to_move(self, state):
        return state["player"]
    def utility(self, state, player):
        return -1 if player == state["player"] else 1
"""


@pytest.mark.parametrize(
    ("file", "setting", "margin"),
    [("Nim.py", "piles=1,2,3", -100), ("Hexapawn.py", "size=3,3", -1)],
)
def test_its_own_files(cli, file, setting, margin):
    assert cli("solve", THEIRS / file, "--start", "--set", setting) == (0, f"{margin}\n", "")


@pytest.mark.parametrize(
    "ending",
    [
        "Heaps([AI_Player(None), AI_Player(None)]).play()",
        "def main():\n    Heaps([Human_Player(), Human_Player()]).play(verbose=False)\nmain()",
        "print('Hello')\nwhile True:\n    try: input()\n    except Exception: pass",
        "raise SystemExit",
    ],
)
def test_a_script_stops_before_it_plays_or_reads(cli, write, ending):
    ran = cli("solve", write("heaps.py", HEAPS + ending), stdin='{"heaps": 1} {"heaps": [2, 2]}')
    assert ran == (0, "100\n-100\n", "")


def test_a_script_that_asks_before_it_defines_its_game(cli, write):
    ran = cli("solve", write("heaps.py", "size = input()" + HEAPS), "--start")
    assert ran.status == 2 and "no game before it plays a game, asks for input" in ran.err


def test_a_base_class_is_not_a_choice(cli, write):
    assert cli("solve", write("count.py", COUNTDOWN), "--start", "--set", "start=3").out == "-1\n"
    file = write("count.py", COUNTDOWN + "class Again(Countdown): ...")
    assert cli("solve", file, "--start").err.endswith(f"{file}:Again or {file}:Countdown\n")
    assert cli("solve", f"{file}:Again", "--start").out == "1\n"


def test_a_fault_is_shown_at_its_own_line(cli, write):
    ran = cli("solve", write("heaps.py", HEAPS.replace("= move[1]", "= move[2]")), "--start")
    assert "IndexError" in ran.err and "heaps.py, line 9" in ran.err


@pytest.mark.parametrize("text", [HEAPS, COUNTDOWN], ids=["easyAI", "aima"])
@pytest.mark.parametrize("command", ["check", "tree", "analyze", "values"])
def test_commands(cli, write, text, command):
    ran = cli(command, write("game.py", text), *["--start"] * (command != "check"))
    assert (ran.status, ran.err) == (0, "") and " at 0x" not in ran.out


@pytest.mark.parametrize("text", [HEAPS, COUNTDOWN], ids=["easyAI", "aima"])
def test_other_processes(spawn, write, text):
    ran = finish(spawn("compare", write("game.py", text), "--start", "--json", "--solver", "memo"))
    assert [json.loads(line)["winner"] for line in ran.out.splitlines()] == ["first"], ran


def test_other_games_load_no_adapter_and_adapters_load_no_library():
    program = f"""
import sys, cgframe
cgframe.load_game({f"{GAMES}:CoinRow"!r})
assert not {{"cgframe.adapters", "cgframe.loading.scripts"}} & sys.modules.keys()
import cgframe.adapters, cgframe_openspiel
assert not {{"easyAI", "pyspiel", "numpy"}} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", program], check=True)
