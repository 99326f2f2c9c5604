"""Hold a file's answers back, since any case may show a hint to be false that others relied on."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing

from cgframe.game.cases import Case
from cgframe.game.model import Item
from cgframe.loading.registry import SolverSpec, load_solver, runs_other_solvers
from cgframe.solvers.hint_checks.failures import may_fail


def may_drop_hints(cases: Sequence[Case], solver: SolverSpec) -> bool:
    return bool(cases) and runs_other_solvers(load_solver(solver)) and may_fail(cases[0].game)


def held_back(
    answer_all: Callable[[], Generator[Item, None, None]], count_failures: Callable[[], int]
) -> Generator[Item, None, None]:
    """Yield the answers once all are found, or at an error. A hint that fails starts them again."""
    failures = count_failures()
    while True:
        held: list[Item] = []
        try:
            with closing(answer_all()) as answers:
                for answer in answers:
                    if failures != count_failures():
                        break
                    held.append(answer)
        except BaseException:
            yield from held if failures == count_failures() else ()
            raise
        if failures == (failures := count_failures()):
            yield from held
            return
