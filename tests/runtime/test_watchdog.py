"""A rule that never returns, or allocates without end, is stopped in every command."""

import subprocess
import sys
import textwrap
import time

import pytest

from cgframe import LimitError, Limits
from cgframe.runtime import memory_cap, watchdog
from cgframe.runtime.buffers import Buffer
from helpers import finish, not_on_windows

linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps the memory")
# The trouble is on line 11. Only the time that the watchdog gives is shortened.
RULES = """
    import itertools, threading, time
    from cgframe.runtime import watchdog
    from cgframe_dots_and_boxes import DotsAndBoxes
    watchdog._GRACE_SECONDS, kept = 0.05, []
    def quietly(action):
        try: action()
        except BaseException: pass
    class Troubled(DotsAndBoxes):
        subset_points = DotsAndBoxes.subset_points
        def {method}(self, *arguments):
            {trouble}
"""
GROW = "while True: kept.append([0] * 1000)"
MEMORY = "--memory-limit", "200M"


@pytest.fixture
def run(spawn, write):
    def run(command, trouble, *options, method="legal_moves", stdin="", **more):
        write("rules.py", textwrap.dedent(RULES).format(method=method, trouble=trouble))
        process = spawn(*command.split(), "--set", "rows=1", *options, **more)
        return finish(process, stdin)

    return run


@pytest.fixture
def grow(run):
    """Run a command under a ulimit, which stops it even if the watchdog does not."""

    def limit():
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))

    options = {"preexec_fn": limit} if sys.platform == "linux" else {}
    return lambda *arguments, **more: run(*arguments, **options, **more)


@pytest.mark.slow
@pytest.mark.parametrize(
    "hang",
    [
        "while True: pass",
        "time.sleep(1000)",
        "threading.Event().wait()",
        "while True: quietly(lambda: time.sleep(1000))",
        "return quietly(lambda: time.sleep(1000)) or []",
        pytest.param("9 ** 9 ** 10", marks=not_on_windows("has no timer that sends a signal")),
    ],
)
def test_a_rule_that_never_returns_ends_at_the_limit(run, hang):
    ran = run("solve rules.py --start", hang, "--time-limit", 0.1)
    assert (ran.status, ran.out) == (3, "")
    assert "the time limit of 0.1 s ran out" in ran.err


@pytest.mark.slow
def test_a_rule_that_never_returns_stops_no_comparison_or_table(cli, run):
    assert cli("table", "build", "dots-and-boxes", "sound", "--set", "rows=1").status == 0
    hang = "time.sleep(1000)", "--time-limit", 0.1
    assert run("table build rules.py new", *hang).status == 3
    assert run("table verify rules.py sound", *hang).status == 3
    assert "memo: out of time" in run("compare rules.py --start --solver memo", *hang).out


@pytest.mark.parametrize(
    ("method", "side", "typed"),
    [
        ("legal_moves", "first", ""),
        pytest.param("play", "second", "y\n", marks=pytest.mark.slow),
        pytest.param("play", "first", "hint\n", marks=pytest.mark.slow),
    ],
)
def test_play_stops_a_rule_that_hangs(run, method, side, typed):
    options = "--time-limit", 0.1, "--solver", "memo", "--as", side
    ran = run("play rules.py", "time.sleep(1000)", *options, method=method, stdin=typed)
    assert ran.status == 3 and "rules.py, line 11, the time limit of 0.1 s ran out" in ran.err


@pytest.mark.parametrize(
    "command",
    [
        "solve rules.py --start",
        *(
            pytest.param(f"{name} rules.py --start", marks=pytest.mark.slow)
            for name in ("analyze", "values", "tree", "play")
        ),
        "compare rules.py --start --solver memo",
        pytest.param("table build rules.py new", marks=pytest.mark.slow),
    ],
)
def test_a_rule_that_grows_for_ever_is_named_in_every_command(grow, command):
    ran = grow(command, GROW, *MEMORY)
    assert ran.status == 3 and "rules.py, line 11, the memory limit of 200 MB" in ran.err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "trouble"),
    [
        ("initial_state", GROW),
        ("legal_moves", "while True: quietly(lambda: kept.append([0] * 1000))"),
        ("legal_moves", "return quietly(lambda: [[0] * 999 for _ in itertools.count()]) or []"),
        pytest.param("legal_moves", "return list(itertools.count())", marks=linux),
        pytest.param("play", "return [1] * 60_000_000", marks=linux),
    ],
)
def test_other_ways_to_grow(grow, method, trouble):
    ran = grow("solve rules.py --start --solver memo --threads 1", trouble, *MEMORY, method=method)
    assert (ran.status, ran.out) == (3, "")
    assert "rules.py, line" in ran.err and "the memory limit of 200 MB" in ran.err


def test_a_rule_that_grows_in_another_thread(grow):
    trouble = f"while threading.current_thread().name != 'MainThread': {GROW[12:]}\n"
    trouble += "        return super().subset_points(*arguments)"
    command = "solve rules.py --start --solver sweep --threads 2 --set cols=7"
    ran = grow(command, trouble, *MEMORY, method="subset_points")
    assert ran.status == 3 and "rules.py, line 11, the memory limit of 200 MB" in ran.err


@pytest.mark.slow
@linux
@pytest.mark.parametrize("command", ["solve rules.py --start", "check rules.py"])
def test_the_default_limit_holds_too(grow, command):
    ran = grow(command, GROW)
    assert ran.status == 3 and "rules.py, line 11, the memory limit of" in ran.err


@pytest.mark.parametrize("has_timer", {False, watchdog._HAS_TIMER})
def test_it_leaves_nothing_behind_with_a_timer_or_a_thread(monkeypatch, has_timer):
    monkeypatch.setattr(watchdog, "_HAS_TIMER", has_timer)
    monkeypatch.setattr(watchdog, "_GRACE_SECONDS", 0.05)
    monkeypatch.setattr(watchdog, "_MOST_BREAK_INS", 10_000)
    threads, ulimit = set(sys._current_frames()), memory_cap.users_limits()
    with watchdog.Watchdog(Limits()):
        assert set(sys._current_frames()) <= threads or not has_timer  # so it may fork
        late = watchdog.Watchdog(Limits(), lambda: LimitError("too late"))
        with pytest.raises(LimitError, match="too late"), late:
            while True:
                time.sleep(0.001)
        watchdog.check()
    assert set(sys._current_frames()) <= threads and memory_cap.users_limits() == ulimit


@linux
def test_the_cap_spares_sparse_buffers_and_our_own_children(tmp_path, monkeypatch):
    import resource

    from cgframe.runtime.children import start_python

    (tmp_path / "asked.py").write_text(
        "import resource\n"
        "def main(parent): parent.receive(); parent.send(resource.getrlimit(resource.RLIMIT_DATA))"
    )
    monkeypatch.syspath_prepend(tmp_path)
    before = resource.getrlimit(resource.RLIMIT_DATA)
    with watchdog.Watchdog(Limits(memory="50M", threads=1)):
        Buffer(1 << 29).grow(1 << 30)
        assert resource.getrlimit(resource.RLIMIT_DATA) != before
        child = start_python("asked")
        child.send(None)
        assert child.receive() == before
        child.close()
    assert resource.getrlimit(resource.RLIMIT_DATA) == before


@not_on_windows("has no timer that sends a signal")
def test_a_signal_that_outlasts_a_wait_for_the_kernel_does_not_prolong_it():
    program = """if True:
        import signal, time
        from cgframe.solvers.compiled.bridge.threads import ThreadGroup
        signal.signal(signal.SIGALRM, lambda *_: time.sleep(0.1))
        run = ThreadGroup(0)
        signal.setitimer(signal.ITIMER_REAL, 0.02)
        run._wait(0.05)
    """
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120)


@pytest.mark.slow
@linux
def test_compare_names_a_rule_that_grows_inside_one_operation(grow):
    command = "compare rules.py --start --solver memo --threads 1"
    ran = grow(command, "return list(itertools.count())", *MEMORY)
    assert ran.status == 3 and "rules.py, line 11, the memory limit of 200 MB" in ran.err
