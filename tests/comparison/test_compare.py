import json
import os
import sys
import time

import attrs
import pytest

from cgframe import Case, GameError, compare, load_game
from cgframe.comparison import supervision, worker
from cgframe.runtime import budget
from cgframe.solvers.memo import Memo
from games import Alternating, CoinRow, Endless, Noughts
from helpers import GAMES

TWO = ("--solver", "memo", "--solver", "alpha-beta")


def records(ran):
    return [json.loads(line) for line in ran.out.splitlines()]


@pytest.mark.slow
def test_the_table(cli):
    ran = cli("compare", f"{GAMES}:CoinRow", "--start")
    rows = {line.split()[0]: line.split()[1:] for line in ran.out.splitlines() if line}
    assert rows["memo"][:3] == ["-3", "14", "14"] and rows["sweep"] == ["declined"]
    assert rows["compiled"][0] == "-3"
    assert ran.status == 0 and ran.out.endswith("The solvers agree on 1 case.\n")


def test_json_and_cold_starts(cli):
    found = records(cli("compare", "dots-and-boxes", *TWO, "--json", stdin="1x2\n1x2\n"))
    assert [(r["case"], r["solver"], r["status"], r["margin"]) for r in found] == [
        (case, solver, "solved", 0) for case in (1, 2) for solver in ("memo", "alpha-beta")
    ]
    assert found[0]["positions"] == found[2]["positions"] == 128
    assert found[0]["best_move"] == "b1-b2"
    shared = records(
        cli("compare", "dots-and-boxes", *TWO, "--json", "--share", stdin="1x2\n1x2\n")
    )
    assert shared[2]["positions"] == 0


@pytest.mark.slow
def test_the_compiled_solver_forgets_between_cases(cli):
    arguments = ("compare", "dots-and-boxes", "--solver", "compiled", "--threads", "1", "--json")
    first, second = records(cli(*arguments, stdin="2x2\n2x2\n"))
    assert first["positions"] == second["positions"] > 1
    assert records(cli(*arguments, "--share", stdin="2x2\n2x2\n"))[1]["positions"] < 10


def test_a_disagreement_exits_1_and_shows_where(cli):
    ran = cli(
        "compare",
        f"{GAMES}:CoinRow",
        "--start",
        "--set",
        "coins=2,1,5",
        *TWO,
        "--solver",
        f"{GAMES}:Alternating",
    )
    assert (
        ran.status == 1 and "DISAGREE. In case 1, the solvers part at the state (1, 3)" in ran.out
    )


class Late(Endless):
    """Any move of a large game uses up the time, by the worker's clock."""

    def play(self, state, move):
        if self.depth > 3:
            budget.monotonic = worker.monotonic = lambda: time.perf_counter() + 1000
        return super().play(state, move)


def test_running_out_of_time_leaves_the_status_alone(cli):
    options = *TWO, "--json", "--time-limit", 100
    ran = cli("compare", f"{__file__}:Late", *options, stdin='{"depth": 3}\n{}\n{}')
    assert [r["status"] for r in records(ran)] == ["solved"] * 2 + ["limit"] * 4
    assert records(ran)[2]["margin"] is None
    assert ran.status == 0 and "2 cases not cross-checked" in ran.err


class Deaf(Memo):
    def search(self, state):
        time.sleep(1000)


class Dying(Memo):
    def search(self, state):
        os._exit(9)


class Hungry(Memo):
    def search(self, state):
        b"x" * (state[1] * 20 << 20)  # 20 MB a coin, freed at once
        return super().search(state)


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS does not give the peak")
def test_memory_is_the_peak_of_each_case(cli):
    arguments = (f"{GAMES}:CoinRow", "--solver", f"{__file__}:Hungry", "--json")
    found = records(cli("compare", *arguments, stdin='{}\n{"coins": [1]}'))
    larger, smaller = (record["peak_bytes"] >> 20 for record in found)
    assert larger == pytest.approx(80, abs=5)
    assert smaller == pytest.approx(20, abs=5) if sys.platform == "linux" else smaller < 25


class Greedy(Memo):
    def search(self, state):
        self.hoard = b"x" * (300 << 20)
        time.sleep(1000)


def test_a_solver_that_ignores_the_memory_limit_is_ended():
    (run,) = compare(CoinRow(), solvers=[Greedy], memory_limit="100M", time_limit=60).runs
    assert (run.status, run.reason) == ("limit", "out of memory")


def test_the_table_is_ascii_and_has_figures_for_an_instant_run():
    found = compare(CoinRow(), solvers=["memo"])
    (run,) = found.runs
    text = str(attrs.evolve(found, runs=(attrs.evolve(run, seconds=0.0),)))
    assert run.seconds > 0 and text.isascii() and "0.0 ms" in text


@pytest.mark.slow
def test_a_solver_that_hangs_or_dies_harms_no_other(monkeypatch):
    def impatient_with_deaf(order, progress):
        seconds = 0.2 if order.solver is Deaf else order.seconds
        return supervision.supervise(attrs.evolve(order, seconds=seconds), progress)

    monkeypatch.setattr("cgframe.comparison.run.supervise", impatient_with_deaf)
    monkeypatch.setattr(supervision, "_GRACE_SECONDS", 0)
    found = compare(CoinRow(), solvers=[Deaf, Dying, "memo"], time_limit=100)
    assert [run.status for run in found.runs] == ["limit", "failed", "solved"]
    assert found.unchecked == [1] and "Dying failed: its process died (9)" in found.disagreement


class Crashing(Memo):
    def search(self, state):
        return 1 // 0


def test_a_solver_that_crashes_fails_the_comparison(cli):
    ran = cli("compare", f"{GAMES}:CoinRow", "--start", *TWO, "--solver", f"{__file__}:Crashing")
    assert ran.status == 1 and ran.out.count("ZeroDivisionError") == 1
    assert "A solver FAILED. In case 1" in ran.out


def test_a_run_names_its_best_move():
    game = load_game("dots-and-boxes", rows=1, cols=2)
    cases = [Case.opening(game), Case(game, game.board.all_lines)]
    opening, finished = compare(cases, solvers=["memo"]).runs
    assert opening.best_move_name == opening.solution.best_move == "b1-b2"
    assert finished.best_move_name is finished.solution.best_move is None


@pytest.mark.parametrize("count", [9, pytest.param(1000, marks=pytest.mark.slow)])
def test_many_cases_give_one_summary(count):
    cases = [Case.opening(CoinRow((n, 2, 3))) for n in range(count)]
    text = str(compare(cases, solvers=["memo", "bottom-up"], time_limit=100))
    assert len(text.splitlines()) < 10 and f"agree on {count:,} cases" in text


def test_faulty_rules_are_reported():
    with pytest.raises(GameError, match=r"games.py, line"):
        compare(Endless("deep"), solvers=["memo"])


@pytest.mark.slow
def test_ablation_climbs_from_minimax(cli):
    options = "--start", "--set", "pits=4", "--set", "seeds=1"
    found = records(cli("compare", "kalah", *options, "--ablate", "--json"))
    steps, (whole, *ablated) = found[:5], found[5:]
    counts = [step["positions"] for step in steps]
    assert steps[0]["solver"] == "memo:table=false" and counts == sorted(set(counts), reverse=True)
    assert whole["solver"] == "alpha-beta"
    assert len(ablated) == 3 and all(whole["positions"] < row["positions"] for row in ablated)


@pytest.mark.slow
def test_ablation_leaves_out_a_step_that_changes_nothing():
    comparison = compare(Noughts(0o001, 0o020), ablate=True)
    assert list(comparison.steps.values()) == ["minimax", "+ pruning", "+ table"]
    assert len(comparison.solvers) == 7 and "\n+ table  " in str(comparison)


@pytest.mark.slow
def test_vary_and_plots(cli, tmp_path):
    ran = cli("compare", "triangle-war", "--vary", "rows=2..3", *TWO, "--plot", "growth.svg")
    assert "rows=2" in ran.out and "rows=3" in ran.out
    assert "Peak memory" in (tmp_path / "growth.svg").read_text()
    found = compare(
        load_game("kalah", pits=2), solvers=["memo", Alternating, "sweep"], vary={"seeds": [1]}
    )
    assert found.settings == (1,) and found.disagreement
    compare(CoinRow(), solvers=["memo", "sweep"]).plot(tmp_path / "bars.png")
    assert (tmp_path / "bars.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments",
    [
        ("--vary", "rows=5..2"),
        ("--vary", "rows=2..9999"),
        ("--vary", "row=2..3"),
        ("--vary", "rows=2..3", "--vary", "rows=2"),
        ("--start", "--plot", "x.doc"),
        ("--start", "--solver", "meno"),
    ],
)
def test_bad_usage(cli, arguments):
    assert cli("compare", "triangle-war", *arguments)[:2] == (2, "")
