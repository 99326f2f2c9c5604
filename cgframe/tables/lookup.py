"""Answer from a stored table, reading only the blocks that are needed."""

import os
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import override

from cgframe.errors import InputError, brief
from cgframe.game.model import Game
from cgframe.game.rules import Rules, best_edge
from cgframe.loading.code_digest import code_digest
from cgframe.loading.registry import SolverFactory
from cgframe.runtime.limits import Limits, Meter
from cgframe.solvers.support.base import Solver
from cgframe.tables.proof import Prover
from cgframe.tables.provenance import Provenance
from cgframe.tables.store import Store

_SETS_KEPT = 1 << 26
_MOST_CHECKED = 4  # of the states in one look-up, against their children


class Table:
    """A claim game's stored values. Get one from `open_table`.

    Attributes:
        items: The number of items; the states are 0 to `2**items - 1`.
    """

    def __init__(self, store: Store) -> None:
        self.items, self._bits = store.manifest.items, store.manifest.block_bits
        self._block = lru_cache(_SETS_KEPT >> self._bits)(store.read)

    def value(self, state: int) -> int:
        """Return the value of a state for the player to move."""
        return int(self.values(state))

    def values(self, states: ArrayLike) -> NDArray[np.int64]:
        """Return the values of an array of states, in its shape."""
        given = np.asarray(states)
        if given.size and (
            given.dtype.kind not in "iu" or given.min() < 0 or int(given.max()) >> self.items
        ):
            raise InputError(
                f"states must be integers from 0 to 2^{self.items} - 1: {brief(states)}"
            )
        return self._look_up(given.astype(np.int64).reshape(-1)).reshape(given.shape)

    def _look_up(self, flat: NDArray[np.int64]) -> NDArray[np.int64]:
        order = np.argsort(flat)
        blocks, starts = np.unique(flat[order] >> self._bits, return_index=True)
        values = np.empty_like(flat)
        for block, places in zip(blocks.tolist(), np.split(order, starts[1:]), strict=False):
            values[places] = self._block(block)[flat[places] & (1 << self._bits) - 1]
        return values


class _ProvedTable(Table):
    """A table that gives a value only once it is known to fit the rules."""

    def __init__(self, rules: Rules, folder: Path, meter: Meter) -> None:
        code, store = code_digest(rules.game), Store(folder)
        store.manifest.require_game(rules, str(folder))
        super().__init__(store)
        self._folder, self._provenance = folder, Provenance(store, code)
        self._prover, self._trusted = Prover(rules, store, meter), set[int]()

    @override
    def _look_up(self, flat: NDArray[np.int64]) -> NDArray[np.int64]:
        for block in [] if 0 in self._trusted else np.unique(flat >> self._bits).tolist():
            self._require_proof(block)
        for state in flat[:: len(flat) // _MOST_CHECKED + 1].tolist():
            self._refuse_for(self._prover.fault_at(state, self._stored))
        return super()._look_up(flat)

    def _stored(self, state: int) -> int:
        return int(self._block(state >> self._bits)[state & (1 << self._bits) - 1])

    def _require_proof(self, block: int) -> None:
        provenance = self._provenance
        if not self._trusted.isdisjoint((0, block)):  # play reaches every block from the first
            return
        if provenance.vouches_for(0):
            block = 0
        elif not provenance.vouches_for(block):
            if provenance.is_traceable and not self._prover.is_affordable():
                raise InputError(
                    f"{self._folder}: the table is not known to fit the rules as they are now "
                    "written, and a proof is slow since they do not compile. Prove it once with "
                    "`cgframe table verify`, or build it again in a new folder"
                )
            self._refuse_for(self._prover.fault_from(block))
            provenance.note_proof(block)
        self._trusted.add(block)

    def _refuse_for(self, fault: str | None) -> None:
        if fault:
            raise InputError(
                f"{self._folder}: the table {fault}. If they have changed, build it again in a "
                "new folder"
            )


def open_table(game: Game, folder: str | os.PathLike[str]) -> Table:
    """Open a table, or raise `InputError` if it is not this game's.

    If other code built the table, a look-up first proves it from the game's rules, and raises
    `InputError` if it does not fit them.
    """
    return _ProvedTable(Rules(game), Path(folder), Meter(Limits()))


class _TableSolver(Solver):
    """A solver that looks its answers up in a stored table."""

    name = "table"
    _hints_used = ("subset_points",)

    def __init__(self, folder: str, game: Game, limits: Limits | None = None) -> None:
        super().__init__(game, limits)
        self._table = _ProvedTable(self.rules, Path(folder), self.meter)

    @override
    def search(self, state: Any) -> tuple[int, Any]:
        self._table.value(state)  # which checks it against its children
        self.meter.tick(0)
        return best_edge(self.rules.edges(state), self._table._stored)


def solver_for(folder: str) -> SolverFactory:
    return partial(_TableSolver, folder)
