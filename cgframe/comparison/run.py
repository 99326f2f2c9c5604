"""Plan a comparison, run it, and judge it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, groupby
from typing import Any

from cgframe.comparison.ablation import idle_steps, solvers_for, steps_for
from cgframe.comparison.results import Comparison, Run
from cgframe.comparison.supervision import supervise
from cgframe.comparison.worker import WorkOrder
from cgframe.errors import DisagreementError, InputError, LimitError
from cgframe.game.cases import Case
from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.loading import options
from cgframe.loading.registry import SolverSpec, independent_solvers, load_solver, solver_label
from cgframe.runtime.limits import Limits
from cgframe.validation import CrossChecker

DEFAULT_SECONDS = 10.0


def compare(
    game: ExtraTurnGame[State, Move] | Iterable[Case[State, Move]],
    *,
    solvers: Iterable[SolverSpec] | None = None,
    vary: Mapping[str, Iterable[Any]] | None = None,
    share: bool = False,
    ablate: bool = False,
    time_limit: float = DEFAULT_SECONDS,
    memory_limit: int | str | None = None,
    threads: int | None = None,
) -> Comparison[State, Move]:
    """Run solvers on a game's opening, or on cases, and measure them.

    Args:
        game: A game, or cases.
        solvers: Names or classes; by default every installed solver but `auto`.
        vary: One of the game's options with the values to try, as in `{"rows": range(2, 5)}`.
        share: Whether cases of one game share what a solver has learned. Otherwise each is cold.
        ablate: Whether to climb from minimax to the full search, an idea at a time.
        time_limit: Each solver's seconds for all the cases, or for each value of `vary`.
        memory_limit: The most memory for each solver's process.
        threads: How many threads a solver may run; by default one a core.
    """
    limits = Limits(time_limit, memory_limit, threads)
    is_cases = isinstance(game, Iterable) and not hasattr(game, "play")
    if not vary:
        cases = list(game) if is_cases else [Case.opening(game)]  # type: ignore[arg-type]
        return compare_groups([(None, cases)], None, solvers, limits, share, ablate)
    if is_cases or len(vary) != 1:
        raise InputError("vary takes one option, and a game rather than cases")
    ((option, values),) = vary.items()
    cls, fixed = type(game), options.options_of(game)
    groups = [
        (value, [Case.opening(options.build(cls, fixed | options.convert(cls, {option: value})))])
        for value in values
    ]
    return compare_groups(groups, option, solvers, limits, share, ablate)


def compare_groups(
    groups: Sequence[tuple[Any, Sequence[Case[State, Move]]]],
    option: str | None,
    solvers: Iterable[SolverSpec] | None,
    limits: Limits,
    share: bool,
    ablate: bool,
    progress: Callable[[str], None] = lambda _: None,
) -> Comparison[State, Move]:
    """Compare solvers on groups of cases: one for each setting, with its own time limit."""
    asked = [] if solvers is None else (solvers := list(solvers))
    steps = steps_for([case for _, group in groups for case in group]) if ablate else {}
    if ablate:
        solvers = [*asked, *solvers_for(steps)]
    named = {solver_label(s): s for s in (independent_solvers() if solvers is None else solvers)}
    for solver in () if solvers is None else named.values():
        load_solver(solver)
    seconds = DEFAULT_SECONDS if limits.seconds is None else limits.seconds
    cases: list[Case[State, Move]] = []
    runs: list[Run] = []
    for _, group in groups:
        numbered = list(enumerate(group, len(cases) + 1))
        cases += group
        for label, solver in named.items():
            order = WorkOrder(
                solver, label, numbered, seconds, limits.memory, limits.threads, share
            )
            runs += supervise(order, progress)
    runs.sort(key=lambda run: run.case)
    failures = (
        f"In case {run.case}, {run.solver} failed: {run.reason}"
        for run in runs
        if run.status == "failed"
    )
    findings = (
        _disagreement(number, cases[number - 1], [*own], named, seconds)
        for number, own in groupby(runs, key=lambda run: run.case)
    )
    settings = tuple(setting for setting, group in groups for _ in group) if option else ()
    disagreement = next(chain(failures, filter(None, findings)), None)
    idle = {step for step in idle_steps(runs, steps) if step not in asked}
    kept = tuple(run for run in runs if run.solver not in idle)
    steps = {solver: idea for solver, idea in steps.items() if solver not in idle}
    return Comparison(tuple(cases), kept, disagreement, option, settings, steps)


def _disagreement(
    number: int, case: Case, runs: list[Run], named: Mapping[str, SolverSpec], seconds: float
) -> str | None:
    # The quickest solver for each value is enough to find the fault.
    slowest_first = sorted(runs, key=lambda run: -run.seconds)
    witnesses = {run.solution.value: run.solver for run in slowest_first if run.solution}
    if len(witnesses) < 2:
        return None
    try:
        limits = Limits(3 * seconds).started()
        CrossChecker(case.game, [named[name] for name in witnesses.values()], limits).examine(
            case.state
        )
    except DisagreementError as error:
        return f"In case {number}, {error}"
    except LimitError:
        remark = "there was no time to find where they part"
    else:
        remark = "they agree when run again, so one of them is not repeatable"
    said = ", ".join(f"{name} says {value}" for value, name in witnesses.items())
    return f"In case {number}, {said}; {remark}."
