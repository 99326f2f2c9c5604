"""`solve --checkpoint`: stopping and going on, other work, damage, false hints and clusters."""

import json
import random
import re
import shutil
import signal
from functools import partial

import pytest

from cgframe import InputError, LimitError, Limits, load_game, solve
from cgframe.errors import HintWarning
from cgframe.runtime.limits import Meter
from cgframe.runtime.locking import locked
from cgframe.solvers.support.splittable import Entries
from cgframe.solving.checkpoints import coordinator, entry_log
from clocks import WorkClock
from games import Line
from helpers import TESTS, finish, not_on_windows, wait_for
from hints.mistaken.bounds import LastCounter
from loopy import LoopyGraph

FOUR = "connect-four", "--start", "--set", "rows=4", "--set", "cols=4", "--solver", "alpha-beta"
RULES = """
    import os, time
    from cgframe import Step

    RARE = 0

    class Heaps:
        may_compile = False

        def __init__(self, heaps=(3, 4, 5), pause=0.0):
            self.heaps, self.pause = heaps, pause

        def initial_state(self):
            return list(self.heaps)

        def legal_moves(self, heaps):
            return [(at, take) for at, heap in enumerate(heaps) for take in (1, 2) if take <= heap]

        def play(self, heaps, move):
            after = [heap - move[1] * (at == move[0]) for at, heap in enumerate(heaps)]
            PAUSE
            gain = move[1] * (move[0] + 1) + RARE * (after == [40, 0, 0])
            return Step(after, gain, move == (0, 1))
"""
READABLE, UNREADABLE = (RULES.replace("PAUSE", line) for line in ("", "time.sleep(self.pause)"))


@pytest.fixture
def short_jobs(monkeypatch):
    import cgframe.solving.checkpoints.run  # noqa: F401 (so that it gets the clock)

    WorkClock(monkeypatch)
    monkeypatch.setattr(coordinator, "JOB_SECONDS", 0.1)


def lines(folder):
    return (folder / "journal.txt").read_bytes().splitlines(keepends=True)


def test_short_runs_add_up(cli, short_jobs):
    runs = [cli("solve", *FOUR, "--checkpoint", "saved", "--time-limit", 0.5)]
    while runs[-1].status == 3 and len(runs) < 100:
        runs.append(cli("solve", *FOUR, "--checkpoint", "saved", "--time-limit", 0.5))
    assert len(runs) > 2 and runs[-1][:2] == (0, "0\n")
    assert re.search(r"value .* is from -?\d+ to \d+.*holds \d+ jobs, done in", runs[1].err)
    assert "going on from saved" in runs[1].err


def test_a_limit_mentions_the_option(cli, short_jobs):
    assert "--checkpoint DIR" in cli("solve", *FOUR, "--time-limit", 0.1).err


def test_finished_cases_are_answered_with_no_search(cli, short_jobs, tmp_path, monkeypatch):
    arguments = "solve", "kalah", "--set=pits=3", "--solver=alpha-beta", "--json", "--ties=quickest"
    text = "2 2 2 0 2 2 2 0\n3 3 3 0 3 3 3 0\n1 0 2 4 1 1 2 0"

    def answers(*more):
        ran = cli(*arguments, *more, stdin=text)
        assert ran.status == 0, ran.err
        keys = "margin", "best_move", "distance"
        return [[json.loads(line)[key] for key in keys] for line in ran.out.splitlines()]

    assert answers("--checkpoint", "saved") == (plain := answers())
    assert any(b'"splits":[[' in line for line in lines(tmp_path / "saved"))
    monkeypatch.setattr("cgframe.solving.checkpoints.worker.Worker.do", pytest.fail)
    assert answers("--checkpoint", "saved") == plain


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        (("--set", "first_column=0"), "first_column is the default, but here it is 0"),
        (("--moves", "1"), "other positions"),
        (("--ties", "first"), "--ties"),
    ],
)
def test_other_work_is_refused(cli, short_jobs, tmp_path, changes, said):
    cli("solve", *FOUR, "--checkpoint", "saved", "--time-limit", 0.5)
    before = lines(tmp_path / "saved")
    for arguments, words in [((*FOUR, *changes), said), (("kalah", "--start"), "not of kalah")]:
        ran = cli("solve", *arguments, "--checkpoint", "saved")
        assert (ran.status, ran.out) == (2, "") and words in ran.err
    assert lines(tmp_path / "saved") == before


@pytest.mark.slow
@pytest.mark.parametrize("source", [READABLE, UNREADABLE], ids=["readable", "unreadable"])
def test_an_edit_that_no_sample_meets_is_refused(spawn, write, source):
    def run(text):
        return finish(spawn("solve", write("rules.py", text), "--start", "--checkpoint", "saved"))

    assert (first := run(source)).status == 0 and run(source) == first
    ran = run(source.replace("RARE = 0", "RARE = 10"))
    assert (ran.status, ran.out) == (2, "") and "other rules" in ran.err
    if source is READABLE:
        assert run(source + "    # a comment\n") == first


def test_damage_never_changes_the_value(short_jobs, tmp_path):
    game, chance = load_game("kalah", pits=3, seeds=3), random.Random(0)
    value = solve(game, solver="alpha-beta", checkpoint=tmp_path).value
    assert value == solve(game, solver="memo").value
    header, *records = lines(tmp_path)
    assert len(records) > 5
    for _ in range(8):
        data = bytearray(b"".join(records))
        for digit in chance.sample([*re.finditer(rb"(?<=[-:\[,])\d", data)], 12):
            data[digit.start()] = ord("0") + chance.randrange(10)
        (tmp_path / "journal.txt").write_bytes(header + data[: -chance.randrange(2, 300)])
        assert solve(game, solver="alpha-beta", checkpoint=tmp_path).value == value
    (tmp_path / "journal.txt").write_bytes(header.replace(b"kalah", b"kalax") + b"".join(records))
    with pytest.raises(InputError, match="line 1: the checkpoint is damaged"):
        solve(game, solver="alpha-beta", checkpoint=tmp_path)


def test_damaged_entries_are_left_out_and_the_log_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr(entry_log, "_MOST_BYTES", 500)
    log, batches = (
        entry_log.EntryLog(tmp_path),
        [Entries("c" * 64, bytes([n]) * 80) for n in range(9)],
    )
    for batch in batches[:8]:
        log.add(batch)
    assert log.read(1 << 30) == batches[3:8] and log.read(1000) == []
    whole = (newer := tmp_path / "entries.new").read_bytes()
    for at in range(len(whole) // 2, len(whole)):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 64]) + whole[at + 1 :]):
            newer.write_bytes(damaged)
            assert log.read(1 << 30) == batches[3:7]
    log.add(batches[8])
    assert log.read(1 << 30) == [*batches[3:7], batches[8]]


@pytest.mark.slow
def test_a_later_run_starts_with_the_costliest_entries(tmp_path, monkeypatch):
    game = load_game("kalah", seeds=3, capture="empty")
    monkeypatch.setattr(coordinator, "JOB_SECONDS", 0.01)
    run = partial(solve, game, solver="compiled", threads=1, checkpoint=tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(entry_log.EntryLog, "remove", lambda _: None)
        first = run()
    (tmp_path / "journal.txt").write_bytes(b"".join(lines(tmp_path)[:2]))
    assert (second := run()).value == first.value == 2
    assert second.stats.positions < first.stats.positions / 2
    assert [*tmp_path.glob("entries*")] == []


def test_another_checkpoints_records_do_not_count(tmp_path):
    for length in (1, 3):
        solve(Line(length), checkpoint=tmp_path / str(length))
    (tmp_path / "3/journal.txt").write_bytes(lines(tmp_path / "3")[0] + lines(tmp_path / "1")[1])
    assert solve(Line(3), checkpoint=tmp_path / "3").value == solve(Line(3)).value
    assert solve(Line(3), checkpoint=tmp_path / "3").best_move == 1


def test_a_checkpoint_of_format_1_goes_on(cli, tmp_path):
    shutil.copytree(TESTS / "checkpoint_v1", tmp_path / "saved")
    ran = cli("solve", *FOUR, "--checkpoint", "saved")
    assert ran[:2] == (0, "0\n") and re.fullmatch(r".*holds \d\d jobs.*\n", ran.err)


def test_a_second_run_waits(cli, short_jobs, tmp_path, monkeypatch):
    monkeypatch.setattr("cgframe.runtime.locking.sleep", lambda _: None)
    with locked(tmp_path / "saved/run.lock", "run", Meter(Limits()), pytest.fail):
        ran = cli("solve", *FOUR, "--checkpoint", "saved", "--time-limit", 0.5)
    assert ran.status == 3 and "waiting for another run" in ran.err


def test_a_game_that_repeats_is_kept_case_by_case(short_jobs, tmp_path):
    edges = [((n + 1, 0, False), (0, 0, False)) for n in range(900)]
    game = LoopyGraph((*edges, ()), (-1,) * 901)
    assert solve(game, solver="retrograde", checkpoint=tmp_path).value == 0
    assert len(lines(tmp_path)) == 2


class NeverFour(LastCounter):
    may_compile, value_bounds = False, None

    def candidate_moves(self, heaps):
        return [move for move in self.legal_moves(heaps) if move[1] != 4]


def test_a_false_hint_is_dropped_with_all_that_it_taught(short_jobs, tmp_path, monkeypatch):
    game = NeverFour((6, 7, 9))
    truth = solve(game, solver="memo").value
    assert solve(game, solver="alpha-beta").value != truth
    with monkeypatch.context() as patch, pytest.raises(LimitError):
        patch.setattr("cgframe.solvers.hint_checks.allowance.Allowance.grant", lambda *_: 0)
        solve(game, checkpoint=tmp_path, time_limit=0.3)
    header, *taught = lines(tmp_path)
    assert any(b'"bounds"' in line for line in taught)
    with pytest.warns(HintWarning, match="candidate_moves"):
        assert solve(game, checkpoint=tmp_path).value == truth
    assert b'"without":["candidate_moves"]' in lines(tmp_path)[0]
    assert not {header, *taught} & {*lines(tmp_path)}


def test_a_solver_without_hints_gets_jobs_that_are_chosen_without_them(short_jobs, tmp_path):
    game = NeverFour((6, 7, 9))
    found = solve(game, solver="alpha-beta:hints=false", checkpoint=tmp_path)
    assert found.value == solve(game, solver="memo").value
    assert any(b'"splits":[[' in line for line in lines(tmp_path))


def test_an_option_that_only_a_closure_holds_is_compared(cli, write):
    source = UNREADABLE.replace("pause=0.0)", "pause=0.0, rare=0)").replace(
        "RARE *", "self.rare() *"
    )
    rules = write(
        "rules.py", source.replace("heaps, pause\n", "heaps, pause; self.rare = lambda: rare\n")
    )
    assert cli("solve", rules, "--start", "--checkpoint", "saved").status == 0
    assert cli("solve", rules, "--start", "--checkpoint", "saved").status == 0
    assert cli("solve", rules, "--start", "--checkpoint", "saved", "--set", "rare=5").status == 2


def test_a_scheduler_needs_a_checkpoint(cli):
    ran = cli("solve", "kalah", "--start", "--scheduler", "tcp://127.0.0.1:1")
    assert ran.status == 2 and "--checkpoint" in ran.err


@pytest.fixture
def slow_search(spawn, write, tmp_path):
    """Start a search of many jobs. It is for two cases, and its rules do not compile."""
    shorten = "    from cgframe.solving.checkpoints import coordinator\n"
    rules = write("rules.py", f"{UNREADABLE}\n{shorten}    coordinator.JOB_SECONDS = 0.05\n")
    cases = write("cases", '{"heaps": [5, 6, 6]}\n{"heaps": [2, 7, 6]}')
    truth = finish(spawn("solve", rules, cases)).out

    def start(*more, jobs=0):
        arguments = "--set", "pause=0.0005", "--checkpoint", "saved", *more
        process, journal = spawn("solve", rules, cases, *arguments), tmp_path / "saved/journal.txt"
        wait_for(lambda: journal.exists() and len(lines(journal.parent)) > jobs)
        return process

    return start, truth


@pytest.mark.slow
@not_on_windows("cannot be sent these signals")
def test_a_search_that_is_killed_goes_on(slow_search, tmp_path):
    start, truth = slow_search
    for jobs, number in (4, signal.SIGKILL), (10, signal.SIGINT), (16, signal.SIGKILL):
        (process := start(jobs=jobs)).send_signal(number)
        assert "Traceback" not in finish(process).err
    kept = lines(tmp_path / "saved")[:16]
    both = [start(), start()]
    assert [finish(process)[:2] for process in both] == [(0, truth)] * 2
    assert lines(tmp_path / "saved")[:16] == kept


@pytest.mark.slow
def test_workers_may_be_lost_and_join(slow_search, dask, cluster):
    (start, truth), (_, address) = slow_search, cluster
    doomed = dask("worker", address, "--no-nanny", "--nthreads", 1)
    process = start("--scheduler", address, jobs=4)
    doomed.kill()
    for _ in range(2):
        dask("worker", address, "--no-nanny", "--nthreads", 1)
    assert finish(process)[:2] == (0, truth)
