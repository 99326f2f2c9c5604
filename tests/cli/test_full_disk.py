"""A limit on a file's size fails a write midway, as a full disk does."""

import os
import subprocess

import pytest

from helpers import TESTS, finish

resource = pytest.importorskip("resource")
KALAH = ("kalah", "--set", "pits=2", "--set", "seeds=1")


@pytest.fixture
def cramped(spawn):
    def run(room, *arguments, stdin="", variables=(), **streams):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

        # Python would leave its own bytecode files cut short.
        environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1", **dict(variables)}
        environment.pop("PYTHONUNBUFFERED", None)
        return finish(spawn(*arguments, preexec_fn=limit, env=environment, **streams), stdin)

    return run


@pytest.mark.parametrize(
    "command",
    [
        ("--help",),
        ("list",),
        ("solve", *KALAH, "--start"),
        ("values", *KALAH, "--start"),
        ("play", *KALAH),
        ("table", "verify", "dots-and-boxes", TESTS / "table_v1"),
    ],
    ids=lambda command: command[0],
)
def test_standard_output(cramped, tmp_path, command):
    with open(tmp_path / "out", "w") as out:
        ran = cramped(1, *command, stdout=out)
    assert (ran.status, ran.err) == (3, "cgframe: standard output: File too large\n")


def test_answers_that_are_sent_during_a_later_search(cramped, tmp_path):
    with open(tmp_path / "out", "w") as out:
        command = "solve", "dots-and-boxes", "--solver", "memo", "--threads", 1
        ran = cramped(4, *command, stdin="1x1\n1x1\n5x5", stdout=out)
    assert (ran.status, ran.err) == (3, "cgframe: standard output: File too large\n")


def test_standard_error_on_the_same_disk(cramped, tmp_path):
    with open(tmp_path / "out", "w") as out:
        assert cramped(1, "list", stdout=out, stderr=subprocess.STDOUT).status == 3


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", [("analyze", "--svg"), ("compare", "--solver", "memo", "--plot")], ids=lambda c: c[0]
)
def test_a_good_picture_is_kept(cramped, tmp_path, command):
    pytest.importorskip("matplotlib.font_manager")  # writes its list of fonts while there is room
    (tmp_path / "good.svg").write_text("good")
    ran = cramped(100, command[0], *KALAH, "--start", *command[1:], "good.svg")
    assert ran.status == 3 and ran.err.endswith("cgframe: good.svg: File too large\n") and ran.out
    assert [file.read_text() for file in tmp_path.iterdir()] == ["good"]


def test_no_half_written_plugin(cramped, tmp_path):
    ran = cramped(800, "new", "mine")
    assert ran.status == 3 and "rules.py: File too large" in ran.err
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_a_full_cache_costs_no_answer(cramped, tmp_path):
    command = "solve", "dots-and-boxes", "--solver", "compiled"
    ran = cramped(100, *command, stdin="1x1", variables={"CGFRAME_CACHE_DIR": str(tmp_path)})
    assert ran == (0, "-1\n", "") and not list(tmp_path.iterdir())
