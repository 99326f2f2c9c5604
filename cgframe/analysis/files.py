"""Analyse a file of cases: first every position, and only then the moves that led to them."""

from collections.abc import Callable, Generator, Mapping
from contextlib import suppress

import attrs

from cgframe.analysis import analyst
from cgframe.analysis.analyst import Analysis, Analyst
from cgframe.errors import LimitError
from cgframe.game.cases import Case
from cgframe.game.optional import Ties
from cgframe.loading.registry import SolverSpec
from cgframe.runtime.clock import monotonic
from cgframe.runtime.limits import Limits

_SECONDS_A_REVIEW = 0.1  # besides those that a file's reviews share


def analyze_cases(
    cases: Mapping[int, Case],
    solver: SolverSpec,
    limits: Limits,
    ties: Ties | None,
    on_case: Callable[[int], object],
    *,
    review: bool,
) -> Generator[tuple[int, Analysis], None, None]:
    """Yield each numbered case's analysis. Then yield those with past moves again, reviewed."""
    current: list[Analyst] = []

    def analyst_of(number: int) -> Analyst:
        on_case(number)
        if not current or current[0].game is not cases[number].game:
            current.clear()  # frees its tables
            current.append(Analyst(cases[number].game, solver, limits, ties))
        return current[0]

    waiting = {}
    for number, case in cases.items():
        analysis = analyst_of(number).analyze(case, review=False)
        if review and case.moves:
            waiting[number] = analysis
        yield number, analysis
    end = limits.deadline or monotonic() + analyst.REVIEW_SECONDS + _SECONDS_A_REVIEW * len(waiting)
    for done, (number, analysis) in enumerate(waiting.items()):
        analysis = attrs.evolve(analysis, is_reviewed=True)
        if (share := (end - monotonic()) / (len(waiting) - done)) > 0:
            with suppress(LimitError):
                played = analyst_of(number).review(analysis.case, share)
                analysis = attrs.evolve(analysis, review=played)
        yield number, analysis
