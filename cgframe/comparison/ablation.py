"""The solvers that climb from minimax to the full search, an idea at a time."""

from collections.abc import Sequence

import attrs

from cgframe.comparison.results import Comparison
from cgframe.game.cases import Case
from cgframe.game.optional import has_candidate_moves, has_table_key, has_value_bounds

_FULL = "alpha-beta"
_LEFT_OUT = tuple(f"{_FULL}:{idea}=false" for idea in ("table", "ordering", "hints"))


def steps_for(cases: Sequence[Case]) -> dict[str, str]:
    """Each solver, with the idea that it adds to the one before."""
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
    """The steps, the full search, and then that without each of its parts."""
    return [*steps, _FULL, *_LEFT_OUT]


def labelled(comparison: Comparison, steps: dict[str, str], named: Sequence[object]) -> Comparison:
    """Without any step that searched just as the one before it did, unless it was named."""
    counts: dict[str, list[object]] = {solver: [] for solver in steps}
    for run in comparison.runs:
        if run.solver in steps:
            counts[run.solver].append(run.positions if run.solution else run)
    before = [None, *counts.values()]
    idle = {
        s for s, last in zip(steps, before, strict=False) if counts[s] == last and s not in named
    }
    return attrs.evolve(
        comparison,
        runs=tuple(run for run in comparison.runs if run.solver not in idle),
        steps={solver: idea for solver, idea in steps.items() if solver not in idle},
    )
