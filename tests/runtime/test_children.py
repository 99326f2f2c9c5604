"""No child outlives its parent, and nothing that it prints is taken for a reply."""

import os
import pickle
import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from helpers import GAMES, ends, finish, not_on_windows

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
    def compiled(*texts, effort):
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


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["os._exit(3)", "raise SystemExit(3)"])
def test_a_compiler_ends_with_its_parent_and_caches_no_code(write, tmp_path, ending):
    command = [sys.executable, write("impatient.py", IMPATIENT.format(ending=ending))]
    environment = with_sitecustomize(write, SLOW_COMPILER)
    subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, timeout=300)
    marks = [*tmp_path.glob("*.compiler")]
    assert marks
    for mark in marks:
        with suppress(psutil.NoSuchProcess):
            assert ends(psutil.Process(int(mark.stem)))
    for file in tmp_path.glob("site/cache/[!.]*"):  # only a translation, or a kernel's text
        assert file.read_bytes()[32:].startswith((pickle.PROTO, b"define"))


FORKING = """
    import glob, os, signal, sys, threading, time
    import psutil
    from cgframe import Limits
    from cgframe.compiler import translation
    from cgframe.runtime import children, llvm_backend
    from cgframe.runtime.limits import Meter
    from cgframe.solvers.compiled.bridge import code_cache
    from cgframe.solvers.sweep import vector_kernel

    build = code_cache.build_of("define i64 @seven() { ret i64 7 }", user=sys).start()
    signal.alarm(120)
    while not (marks := glob.glob("*.compiler")):
        time.sleep(0.01)
    compiler = psutil.Process(int(marks[0].split(".")[0]))
    locks = translation._translating, vector_kernel._loading, llvm_backend.llvm.ffi.lib._lock
    holding, forking = threading.Event(), threading.Event()
    def hold():
        with locks[0], locks[1], locks[2]:
            holding.set()
            forking.wait()
    os.register_at_fork(before=forking.set)
    threading.Thread(target=hold).start()
    holding.wait()
    is_ready, say_ready = os.pipe()
    if os.fork():
        os.read(is_ready, 1)
        print(compiler.status() != psutil.STATUS_ZOMBIE, compiler.pid, flush=True)
        os._exit(0)
    signal.alarm(120)
    try:
        for child in [*children._open]:
            child.end()
        sys.path[:] = [folder for folder in sys.path if not folder.endswith("site")]
        with locks[0], locks[1], locks[2]:
            print(build.code(Meter(Limits(60))).function("seven", 0)(), flush=True)
    finally:
        os.write(say_ready, b"!")
    sys.stdin.read()
"""


@pytest.mark.slow
@not_on_windows("cannot fork")
def test_a_fork_compiles_for_itself_and_leaves_its_parents_compiler_alone(write, tmp_path):
    with subprocess.Popen(
        [sys.executable, write("forking.py", FORKING)],
        cwd=tmp_path,
        env=with_sitecustomize(write, SLOW_COMPILER),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        assert process.stdout.readline() == "7\n"
        is_alive, compiler = process.stdout.readline().split()
        assert is_alive == "True"
        with suppress(psutil.NoSuchProcess):  # the parent has ended, and the fork has not
            assert ends(psutil.Process(int(compiler)))
        assert "error" not in finish(process).err.lower()


def test_a_child_may_print_as_it_starts(spawn, write):
    environment = with_sitecustomize(write, "print('hello', end='', flush=True)")
    solvers = "--solver", "memo", "--solver", "bottom-up"
    ran = finish(spawn("compare", f"{GAMES}:CoinRow", "--start", *solvers, env=environment))
    assert ran.status == 0 and "agree on 1 case" in ran.out
