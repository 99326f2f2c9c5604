"""Paths, and the outcome of a command, for tests in any folder."""

from pathlib import Path
from typing import NamedTuple

TESTS = Path(__file__).parent
ROOT = TESTS.parent
GAMES = TESTS / "games.py"


class Ran(NamedTuple):
    status: int
    out: str
    err: str


def finish(process, stdin=""):
    out, err = process.communicate(stdin, timeout=300)
    return Ran(process.returncode, out, err)
