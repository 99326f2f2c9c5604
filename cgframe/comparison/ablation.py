"""The lesson's solvers, which climb from minimax to the full search an idea at a time."""

from collections.abc import Sequence

from cgframe.comparison.measurements import Run
from cgframe.game.cases import Case
from cgframe.game.optional import has_candidate_moves, has_table_key, has_value_bounds, may_repeat
from cgframe.loading.registry import plain_solvers
from cgframe.solvers.support.base import titles_of

USUAL_PAIR = {"left": "memo", "right": "alpha-beta:null_window=false"}  # as the page opens
LEGEND = "alpha-beta adds the null window. Each row after it lacks one idea."

_FULL = "alpha-beta"
_LEFT_OUT = tuple(f"{_FULL}:{idea}=false" for idea in ("table", "ordering", "hints"))


def tree_solvers(case: Case) -> dict[str, str]:
    """Return the solvers whose trees the page offers for a case, each with its title."""
    return {
        f"{name}:{settings}" if settings else name: title
        for name, cls in plain_solvers().items()
        if getattr(cls, "allows_repetition", False) or not may_repeat(case.game)
        for settings, title in titles_of(cls)
    }


def steps_for(cases: Sequence[Case]) -> dict[str, str]:
    """Return each solver, with the idea that it adds to the one before."""
    games = {id(case.game): case.game for case in cases}.values()
    has_hints = any(
        has_value_bounds(g) or has_table_key(g) or has_candidate_moves(g) for g in games
    )
    to_come = ["table", "ordering", *["hints"] * has_hints, "null_window"]
    steps = {"memo:table=false": "minimax"}
    for count, idea in enumerate(["pruning", *to_come[:-1]]):
        steps[f"{_FULL}:" + ",".join(f"{later}=false" for later in to_come[count:])] = f"+ {idea}"
    return steps


def solvers_for(steps: dict[str, str]) -> list[str]:
    """Return the steps, the full search, and then that search without each of its parts."""
    return [*steps, _FULL, *_LEFT_OUT]


def idle_steps(runs: Sequence[Run], steps: dict[str, str]) -> set[str]:
    """Return the steps that searched just as many positions as the one before."""
    counts: dict[str, list[object]] = {solver: [] for solver in steps}
    for run in runs:
        if run.solver in steps:
            counts[run.solver].append(run.positions if run.solution else run)
    before = [None, *counts.values()]
    return {step for step, last in zip(steps, before, strict=False) if counts[step] == last}
