import json
import os

import pytest

import cgframe
from cgframe.cli import output
from cgframe.cli.app import COMMANDS
from helpers import finish, not_on_windows

NOISY = """
    from cgframe import Step
    print("loading")
    class Noisy:
        def initial_state(self): return 1
        def legal_moves(self, state): return [1] * state
        def play(self, state, move):
            print("thinking")
            return Step(0, {gain})
"""


@pytest.mark.parametrize("command", [*COMMANDS, "table build", "table verify"])
def test_help(cli, command):
    ran = cli(*command.split(), "--help")
    assert ran.status == 0 and ran.out.startswith(f"Usage: cgframe {command}")


def test_version_and_list(cli):
    assert cli("--version").out == f"cgframe, version {cgframe.__version__}\n"
    assert all(word in cli("list").out for word in ("gems-fight", "rows=4", "bottom-up"))


@pytest.mark.parametrize(
    ("arguments", "meant"),
    [
        (["slove"], "solve"),
        (["solve", "kala"], "kalah"),
        (["solve", "kalah", "--solver", "mem"], "memo"),
        (["solve", "kalah", "--set", "seed=1"], "seeds"),
    ],
)
def test_mistyped_names(cli, arguments, meant):
    ran = cli(*arguments)
    assert ran.status == 2 and f"Did you mean '{meant}'?" in ran.err


def test_the_json_record(cli, monkeypatch):
    monkeypatch.setattr("cgframe.runtime.limits.monotonic", lambda: 10.0)
    monkeypatch.setattr("cgframe.solvers.support.base.monotonic", lambda: 12.5)
    record = json.loads(
        cli("solve", "dots-and-boxes", "--json", "--solver", "memo", stdin="1x1 a1-b1").out
    )
    assert record == {
        "case": 1, "margin": -1, "winner": "second", "to_move": "second", "value": 1,
        "best_move": "a1-a2", "distance": None, "solver": "memo", "positions": 8, "seconds": 2.5,
    }  # fmt: skip


def test_standard_output_holds_only_answers_of_any_size(spawn, write):
    ran = finish(spawn("solve", write("noisy.py", NOISY.format(gain="10 ** 5000")), "--start"))
    assert ran.out == "1" + "0" * 5000 + "\n" and "thinking" in ran.err


@pytest.mark.parametrize("command", ["solve", "analyze", "compare", "play"])
def test_an_exception_shows_the_users_line(cli, write, command):
    ran = cli(command, write("noisy.py", NOISY.format(gain="1 // 0")), "--start", stdin="1\n")
    assert ran.status == 1 and "noisy.py, line 8\n    return Step(0, 1 // 0)" in ran.err
    assert "Traceback" not in ran.err


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        ("def broken(:\n", "", "SyntaxError"),
        ("import sys\nsys.exit(4)\n", "", "rules.py, line 2"),
        ("x = 1\n", "", "defines no game"),
        ("class A:\n  play = 1\nclass B(A): ...\n", "", "rules.py:A or"),
        ("class Apple: ...\n", ":Aple", "Did you mean 'Apple'?"),
    ],
)
def test_a_file_that_gives_no_game(cli, write, text, name, message):
    ran = cli("solve", write("rules.py", text) + name, "--start")
    assert ran.status == 2 and message in ran.err


def test_a_closed_pipe(spawn, write):
    process = spawn("solve", "dots-and-boxes", write("many", "1x1\n" * 5000), "--json")
    process.stdout.readline()
    process.stdout.close()
    assert (process.wait(), process.stderr.read()) == (0, "")


@pytest.mark.slow
@not_on_windows("has no pseudo-terminals")
def test_at_a_terminal_there_is_a_hint_and_progress(spawn):
    near, far = os.openpty()
    process = spawn("solve", "kalah", stdin=far)
    assert process.wait() == 2 and "--start" in process.stderr.read()
    spawn("solve", "kalah", "--start", "--solver", "memo", "--time-limit", 60, stderr=far)
    shown = os.read(near, 999)
    assert b"case 1 of 1 | " in shown and b"\x1b" not in shown


def test_the_null_device_is_no_terminal():
    with open(os.devnull, "w") as sink, open(os.devnull) as source:
        assert not output.is_terminal(sink) and not output.is_terminal(source)


def test_everything_exported_exists():
    assert all(getattr(cgframe, name) for name in cgframe.__all__)
