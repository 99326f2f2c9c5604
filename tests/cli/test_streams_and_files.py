"""A picture never takes an input's place, and only answers reach standard output."""

import os
import subprocess

import pytest

from helpers import finish, not_on_windows

NOISY = """
    import atexit, ctypes, os, subprocess, sys
    from cgframe.solving.batch import scheduler
    from cgframe_dots_and_boxes import DotsAndBoxes
    scheduler._WORTH_FORKING = scheduler._LEAST_SPENT = 0
    atexit.register(print, "at exit")
    subprocess.run([sys.executable, "-c", "print('subprocess')"])
    if sys.platform != "win32":
        ctypes.CDLL(None).puts(b"C")
    class Noisy(DotsAndBoxes):
        def final_gain(self, state):
            os.write(1, b"descriptor\\n")
            print("original", file=sys.__stdout__)
            return 0
"""


@pytest.mark.parametrize("option", ["analyze --svg", "tree --svg", "tree --dot", "compare --plot"])
@pytest.mark.parametrize("way", ["standard input", "hard link", "linked code"])
def test_an_input_is_not_drawn_over(spawn, write, tmp_path, option, way):
    command, flag = option.split()
    picture = tmp_path / ("in.dot" if flag == "--dot" else "in.svg")
    game, file = write("rules.py", NOISY), write("in.txt", "1x1\n")
    os.link(game if way == "linked code" else file, picture)
    before, named = picture.read_text(), [] if way == "standard input" else [file]
    with open(file if not named else os.devnull) as stdin:
        ran = finish(spawn(command, game, *named, flag, picture, stdin=stdin), None)
    assert ran.status == 2 and "would overwrite" in ran.err and picture.read_text() == before


def test_a_numbered_picture_does_not_replace_the_input(cli, write, tmp_path):
    ran = cli("analyze", "dots-and-boxes", write("b-2.svg", "1x1\n1x1\n"), "--svg", "b.svg")
    assert (ran.status, ran.out) == (2, "") and "b-2.svg: this would overwrite" in ran.err
    assert os.listdir(tmp_path) == ["b-2.svg"]


@pytest.mark.parametrize("option", ["analyze --svg x.png", "tree --svg x.PDF", "tree --dot x.svg"])
def test_a_name_must_not_promise_another_format(cli, tmp_path, option):
    command, *rest = option.split()
    ran = cli(command, "dots-and-boxes", *rest, stdin="1x1")
    assert ran.status == 2 and "its name must end in" in ran.err and not os.listdir(tmp_path)


@not_on_windows("has no /dev/stdout")
def test_a_picture_can_go_to_standard_output(spawn):
    ran = finish(spawn("tree", "dots-and-boxes", "--dot", "/dev/stdout"), "1x1")
    assert (ran.status, ran.err) == (0, "") and ran.out.startswith("digraph")


def test_what_rules_write_goes_to_standard_error(spawn, write):
    command = "solve", write("noisy.py", NOISY), "--solver", "memo", "--threads", 2
    ran = finish(spawn(*command), "1x1\n1x2\n" * 30)
    assert (ran.status, ran.out) == (0, "-1\n0\n" * 30)
    assert {"at exit", "subprocess", "descriptor", "original"} <= set(ran.err.splitlines())


@not_on_windows("has no such shell")
def test_a_closed_standard_error_costs_no_answer(spawn, write):
    process = spawn(
        "solve", write("noisy.py", NOISY), stderr=subprocess.DEVNULL, preexec_fn=lambda: os.close(2)
    )
    assert finish(process, "1x1")[:2] == (0, "-1\n")
