"""No child outlives its parent, and nothing that it prints is taken for a reply."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from helpers import GAMES, ends, finish

DEAF = """
    import os, sys, time
    from cgframe.solvers.memo import Memo
    class Deaf(Memo):
        def search(self, state):
            print(os.getpid(), file=sys.stderr, flush=True)
            time.sleep(600)
"""
# Every process loads this, and a compiler is held up for as long as it lives.
SLOW_COMPILER = """
    import os, pathlib, time
    from cgframe.runtime import native
    def compiled(*texts):
        pathlib.Path(f"{os.getpid()}.compiler").touch()
        time.sleep(600)
    native.compiled = compiled
"""
IMPATIENT = """
    import glob, os
    from cgframe import Limits, load_game, load_solver
    def watch(meter):
        if glob.glob("*.compiler"):
            {ending}
    game = load_game("kalah", pits=2)
    load_solver("compiled")(game, Limits(progress=watch)).solve(game.initial_state())
"""


def with_sitecustomize(write, text):
    folder = os.path.dirname(write("site/sitecustomize.py", text))
    path = os.pathsep.join([folder, *filter(None, sys.path)])
    return {**os.environ, "PYTHONPATH": path, "CGFRAME_CACHE_DIR": f"{folder}/cache"}


@pytest.mark.parametrize(
    "name", [n for n in ("SIGHUP", "SIGTERM", "SIGKILL") if hasattr(signal, n)]
)
def test_a_worker_ends_with_compare(spawn, write, name):
    solver = write("deaf.py", DEAF) + ":Deaf"
    process = spawn("compare", "kalah", "--start", "--solver", solver, "--time-limit", 600)
    worker = psutil.Process(int(process.stderr.readline()))
    process.send_signal(getattr(signal, name))
    assert ends(worker)


@pytest.mark.parametrize("ending", ["os._exit(3)", "raise SystemExit(3)"])
def test_a_compiler_ends_with_its_parent_and_caches_nothing(write, tmp_path, ending):
    command = [sys.executable, write("impatient.py", IMPATIENT.format(ending=ending))]
    environment = with_sitecustomize(write, SLOW_COMPILER)
    subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, timeout=300)
    marks = [*tmp_path.glob("*.compiler")]
    assert marks
    for mark in marks:
        with suppress(psutil.NoSuchProcess):
            assert ends(psutil.Process(int(mark.stem)))
    assert not [*tmp_path.glob("site/cache/*")]


def test_a_child_may_print_as_it_starts(spawn, write):
    environment = with_sitecustomize(write, "print('hello', end='', flush=True)")
    solvers = "--solver", "memo", "--solver", "bottom-up"
    ran = finish(spawn("compare", f"{GAMES}:CoinRow", "--start", *solvers, env=environment))
    assert ran.status == 0 and "agree on 1 case" in ran.out
