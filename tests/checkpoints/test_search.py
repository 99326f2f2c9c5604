"""The job-level search against plain minimax, with jobs so short that nearly all are split."""

import random
from functools import partial

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from cgframe import Case, GameError, Limits, load_game, load_solver, solve
from cgframe.errors import Proved
from cgframe.game.optional import without_hints
from cgframe.game.rules import Rules
from cgframe.runtime.budget import Budget
from cgframe.solvers.support import splittable
from cgframe.solving.checkpoints import search
from cgframe.solving.checkpoints.nodes import Nodes
from cgframe.solving.checkpoints.records import Job
from cgframe.solving.checkpoints.search import JobSearch
from cgframe.solving.checkpoints.worker import Worker
from games import HUGE, WIDE, Line, graphs, minimax


@pytest.fixture
def short_jobs(monkeypatch):
    """Count a job's seconds as positions, for the solver that `answer` builds."""
    meters = []
    monkeypatch.setattr(
        splittable, "Budget", lambda seconds: Budget(positions=seconds, meter=meters[-1])
    )
    return meters


def answer(meters, game, ties="any", *, workers=1, positions=2, solver="alpha-beta", seed=0):
    """Run jobs on several workers, which finish in a random order. Some records are lost."""
    case, chance = Case.opening(game), random.Random(seed)
    tree, records = JobSearch(1, case, Rules(game), ties), []
    crew = [Worker([case], solver, ties, Limits(threads=1)) for _ in range(workers)]
    for worker in crew:
        worker._build(case, ())
    running, last = {}, {}
    while True:
        for speculates in (False, True):
            for worker in crew:
                offer = partial(tree.job_for, last.get(worker, {}), speculates=speculates)
                if worker not in running and (job := offer([*running.values()], positions)):
                    running[worker], last[worker] = job, {job.moves[:1]: 1}
        job = running.pop(worker := chance.choice([*running]))
        meters.append(worker._solver.meter)
        report = worker.do(job)
        if report.error:
            raise report.error
        if job.kind == "finish":
            return report.record["answer"], records
        records.append(report.record)
        tree.learn(report.record)
        if workers > 1 and chance.random() < 0.03:
            tree = JobSearch(1, case, Rules(game), ties)
            for record in (records := [each for each in records if chance.random() < 0.98]):
                tree.learn(record)


@given(
    game=graphs(HUGE),
    ties=st.sampled_from(["any", "first", "quickest"]),
    workers=st.integers(1, 4),
    positions=st.integers(1, 3),
)
@settings(max_examples=100)
def test_jobs_agree_with_minimax(short_jobs, game, ties, workers, positions):
    found, _ = answer(short_jobs, game, ties, workers=workers, positions=positions)
    assert found["value"] == minimax(game, 0)
    child, gain, extra_turn = game.play(0, int(found["move"]))
    assert found["value"] == gain + minimax(game, child) * (1 if extra_turn else -1)
    if ties != "any":
        plain = solve(game, solver="memo", ties=ties)
        assert (found["move"], found["distance"]) == (str(plain.best_move), plain.distance)


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("connect-four", {"rows": 3, "cols": 4}),
        ("kalah", {"pits": 3, "seeds": 2}),
        ("dots-and-boxes", {"rows": 2, "cols": 2}),
    ],
)
def test_games_with_keys_and_extra_turns(short_jobs, name, options, workers):
    game = load_game(name, **options)
    found, records = answer(short_jobs, game, workers=workers, positions=8)
    assert found["value"] == solve(game).value
    assert any(len(record["moves"]) > 1 for record in records)


def test_a_game_deeper_than_the_splits(short_jobs, monkeypatch):
    monkeypatch.setattr(search, "MOST_DEPTH", 10)
    found, records = answer(short_jobs, Line(100), positions=4)
    assert found["value"] == minimax(Line(100), 0)
    assert max(len(record["moves"]) for record in records) == 10


def test_a_cycle_among_jobs_is_an_error(short_jobs):
    with pytest.raises(GameError, match="cycle"):
        answer(short_jobs, Line(12, loop=10), positions=3)


def test_mirror_images_are_one_job():
    nodes = Nodes(rules := Rules(load_game("connect-four")))
    edges = nodes.split(root := nodes.of(rules.initial_state()))
    assert len(edges) == 7 and sorted(edge.name for edge in root.order) == ["1", "2", "3", "4"]
    root.promote(edges["7"])
    assert [edge.name for edge in root.order] == ["7", "4", "3", "2"]


def test_a_worker_leaves_the_others_as_high_up_as_it_may():
    game = without_hints(load_game("connect-four", rows=4, cols=4), ["table_key"])
    tree = JobSearch(1, Case.opening(game), Rules(game), "any")
    target = tree.job_for({}, [], 1, speculates=False).target
    refuted = {"1": (1 - target, None)}
    record = {"moves": (), "target": target, "bounds": (None, None)}
    tree.learn(record | {"splits": [("2", refuted), ("2", {})]})
    first = tree.job_for({}, [], 1, speculates=False)
    assert first.moves == ("2", "2")
    assert tree.job_for({}, [first], 1, speculates=False).moves in [("3",), ("4",)]
    assert (
        tree.job_for({("2",): 5, ("4",): -5}, [Job("test", 1, ("3",))], 1, speculates=False)
        == first
    )


@pytest.mark.slow
@given(game=graphs(WIDE), data=st.data())
@settings(max_examples=6, phases=[Phase.generate])
def test_the_compiled_test_is_the_plain_ones_twin(game, data):
    unfinished = [state for state, edges in enumerate(game.edges) if edges]
    for solver in (load_solver(name)(game) for name in ("alpha-beta", "compiled")):
        for state in unfinished:
            value = minimax(game, state)
            target = value + data.draw(st.integers(-2, 2))
            low, high, _ = solver.test(state, target)
            assert target <= low <= value if value >= target else value <= high < target
            assert solver.known_bounds([state]) != [Proved()]
        for state, (low, high, _) in zip(unfinished, solver.known_bounds(unfinished), strict=True):
            assert (low is None or low <= minimax(game, state)) and (
                high is None or high >= minimax(game, state)
            )
