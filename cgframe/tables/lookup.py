"""Open a stored table, and answer from it as a solver."""

import os
from collections.abc import Hashable, Iterator
from functools import cached_property, partial
from math import inf
from pathlib import Path
from typing import Any

from typing_extensions import override

from cgframe.game.model import Game
from cgframe.game.optional import may_repeat
from cgframe.game.rules import best_edge
from cgframe.loading.registry import DEFAULT_SOLVER, SolverFactory
from cgframe.runtime.limits import Limits, Meter
from cgframe.solvers.support.base import DirectSolver
from cgframe.solvers.support.playouts import nearest_states
from cgframe.solvers.support.strong_solver import StrongSolver, Verdict, strong_solver_of
from cgframe.solving.checked_solver import CheckedSolver
from cgframe.solving.listings import Listing
from cgframe.tables.description import is_of_a_claim_game
from cgframe.tables.table import Table


def open_table(game: Game, folder: str | os.PathLike[str]) -> Table:
    """Open a table, or raise `InputError` if it is not this game's.

    If other code built the table, a look-up first proves it from the game's rules, and raises
    `InputError` if it does not fit them.
    """
    return opened(game, Path(folder), Meter(Limits()))


def opened(game: Game, folder: Path, meter: Meter) -> Table:
    if is_of_a_claim_game(folder):
        from cgframe.tables.claims.lookup import ClaimTable

        return ClaimTable(game, folder, meter)
    from cgframe.tables.keyed.lookup import KeyedTable

    return KeyedTable(game, folder, meter)


class TableSolver(DirectSolver):
    """Looks its answers up in a stored table, and searches any state that the table lacks."""

    name = "table"
    allows_repetition = True

    def __init__(self, folder: str, game: Game, limits: Limits | None = None) -> None:
        super().__init__(game, limits)
        self.stored = opened(game, Path(folder), self.meter)

    @cached_property
    def searcher(self) -> CheckedSolver:
        return CheckedSolver(DEFAULT_SOLVER, self.rules.game, self.meter.limits)

    @override
    def search(self, state: Any) -> tuple[int, Any]:
        if state not in self.stored:
            found = self.searcher.solve(state)
            self.name, self.meter.positions = found.stats.solver, found.stats.positions
            return found.value, found.best_move
        self.name = TableSolver.name
        if may_repeat(self.rules.game):
            return _Verdicts(self).search(state)
        return best_edge(self.rules.edges(state), lambda child: _verdict(self.stored, child).value)

    @override
    def value_of(self, state: Any) -> int:
        entry = self.stored._entry(state)
        return entry.value if entry else self.searcher.value_of(state)

    def stored_distance(self, state: Any, hurries: bool) -> float | None:
        entry = self.stored._entry(state)
        return entry and (entry.hurried if hurries else entry.delayed)

    def listing_from(self, state: Any) -> Listing | None:
        return self.stored._listing() if self.stored._is_root(state) else None

    def strong_solver(self) -> StrongSolver | None:
        return _Verdicts(self) if may_repeat(self.rules.game) else None


class _Verdicts(StrongSolver):
    """A table's verdicts, by which play makes progress where positions repeat."""

    steps_reach_the_end = False

    def __init__(self, solver: TableSolver) -> None:
        super().__init__(solver.rules.game, solver.meter)
        self._solver = solver

    @override
    def verdict(self, state: Any) -> Verdict:
        if entry := self._solver.stored._entry(state, checks=False):
            return Verdict(entry.value, entry.steps)
        searcher = strong_solver_of(self._solver.searcher.solver)
        assert searcher
        return searcher.verdict(state)

    @override
    def component_of(self, state: Any) -> Hashable:
        return None  # they are not stored, so any move might be undone

    @override
    def verdicts_from(self, state: Any) -> Iterator[tuple[Any, Verdict]]:
        reached, _ = nearest_states(self.rules, state, inf, self.meter)
        return ((each, self.verdict(each)) for each in reached)


def _verdict(table: Table, state: Any) -> Verdict:
    entry = table._entry(state, checks=False)
    assert entry  # its parent was checked
    return Verdict(entry.value, entry.steps)


def solver_for(folder: str) -> SolverFactory:
    return partial(TableSolver, folder)
