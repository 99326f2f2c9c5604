"""Paths, and the outcome of a command, for tests in any folder."""

import ctypes
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
import pytest

TESTS = Path(__file__).parent
ROOT = TESTS.parent
GAMES = TESTS / "games.py"
UNDER_WINE = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")


class Ran(NamedTuple):
    status: int
    out: str
    err: str


def not_on_windows(reason):
    return pytest.mark.skipif(sys.platform == "win32", reason=f"Windows {reason}")


def ends(process):
    """Whether a `psutil.Process` soon ends by itself. If not, it is killed."""
    with suppress(psutil.NoSuchProcess):
        deadline = time.monotonic() + 30
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() > deadline:
                process.kill()
                return False
            time.sleep(0.02)
    return True


def finish(process, stdin=""):
    out, err = process.communicate(stdin, timeout=300)
    return Ran(process.returncode, out, err)


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)
