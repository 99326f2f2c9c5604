"""Solve cases with a checkpoint: claim its folder, check that it fits, and go on from it."""

import os
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing
from functools import cache
from pathlib import Path

import attrs

from cgframe.errors import InputError
from cgframe.game.cases import Case, Result
from cgframe.game.model import SEARCH_HINTS
from cgframe.game.optional import Ties
from cgframe.loading.registry import SolverSpec, load_solver, runs_other_solvers
from cgframe.runtime.cluster import connected
from cgframe.runtime.limits import Limits, Meter
from cgframe.runtime.locking import locked
from cgframe.solvers.support.base import hints_used_by
from cgframe.solvers.support.splittable import SplittableSolver
from cgframe.solving.batch.holding import held_back, may_drop_hints
from cgframe.solving.checked_solver import CheckedSolver
from cgframe.solving.checkpoints.coordinator import Coordinator
from cgframe.solving.checkpoints.fingerprint import fingerprint, require_same
from cgframe.solving.checkpoints.journal import Journal
from cgframe.solving.checkpoints.pools import ClusterPool, LocalPool, Pool
from cgframe.solving.checkpoints.worker import Worker


def solve_with_checkpoint(
    cases: Sequence[Case],
    solver: SolverSpec,
    limits: Limits,
    ties: Ties | None,
    on_case: Callable[[int], object] = lambda _: None,
    *,
    folder: str | os.PathLike[str],
    scheduler: str | None = None,
    announce: Callable[[str], None] = lambda _: None,
) -> Generator[Result, None, None]:
    """Yield each case's result in order, as `solve_cases` does."""
    if not cases:
        return
    if (folder := Path(folder)).exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, but a checkpoint is a folder")
    found = fingerprint(cases, solver, ties)
    with ExitStack() as stack:
        stack.enter_context(locked(folder / "run.lock", "run", Meter(limits), announce))
        journal = stack.enter_context(closing(Journal(folder)))
        drops_hints = runs_other_solvers(load_solver(solver))
        if is_resumed := bool(journal.header):
            require_same(journal.header, found, folder)
        else:
            journal.begin(found | {"without": [] if drops_hints else _unused(cases[0], solver)})
        coordinator = Coordinator(cases, ties, journal, limits, announce, drops_hints=drops_hints)
        if is_resumed and not all(map(coordinator.is_answered, range(1, len(cases) + 1))):
            announce(f"going on from {folder}, which holds {coordinator.work_done()}")

        @cache
        def pool() -> Pool:
            kept = journal.entries.read(Meter(limits).spare_bytes())
            if scheduler is None:
                watched = attrs.evolve(limits, progress=coordinator.show_progress)
                return LocalPool(Worker(cases, solver, ties, watched), kept)
            cluster = stack.enter_context(connected(scheduler))
            workers = ClusterPool(cluster, cases, solver, ties, limits, kept)
            return stack.enter_context(closing(workers))

        def in_order() -> Generator[Result, None, None]:
            for number, case in enumerate(cases, 1):
                on_case(number)
                solution = coordinator.solution(number, pool)
                if number == len(cases):
                    journal.entries.remove()
                yield Result(number, case.margin(solution.value), solution)

        holds = len(cases) > 1 and may_drop_hints(cases, solver)
        yield from held_back(in_order, lambda: coordinator.restarts) if holds else in_order()


def _unused(case: Case, solver: SolverSpec) -> list[str]:
    """Return the hints that a named search does without, so that choosing its jobs does too."""
    search = CheckedSolver(solver, case.game, Limits()).solver
    if not isinstance(search, SplittableSolver):
        return []
    return sorted({*filter(search.rules.has, SEARCH_HINTS)} - {*hints_used_by(search)})
