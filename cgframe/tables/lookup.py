"""Answers from a stored table, reading only the blocks that they need."""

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
from cgframe.loading.registry import SolverFactory
from cgframe.runtime.limits import Limits
from cgframe.solvers.base import Solver
from cgframe.tables.store import Store

_SETS_KEPT = 1 << 26


class Table:
    """A claim game's stored values. Get one from `open_table`.

    Attributes:
        items: The number of items; the states are 0 to `2**items - 1`.
    """

    def __init__(self, store: Store) -> None:
        self.items, self._bits = store.manifest.items, store.manifest.block_bits
        self._block = lru_cache(_SETS_KEPT >> self._bits)(store.read)

    def value(self, state: int) -> int:
        """The value of a state for the player to move."""
        return int(self.values(state))

    def values(self, states: ArrayLike) -> NDArray[np.int64]:
        """The values of an array of states, in its shape. Each block is read once."""
        given = np.asarray(states)
        if given.size and (
            given.dtype.kind not in "iu" or given.min() < 0 or int(given.max()) >> self.items
        ):
            raise InputError(
                f"states must be integers from 0 to 2^{self.items} - 1: {brief(states)}"
            )
        flat = given.astype(np.int64).reshape(-1)
        order = np.argsort(flat)
        blocks, starts = np.unique(flat[order] >> self._bits, return_index=True)
        values = np.empty_like(flat)
        for block, places in zip(blocks.tolist(), np.split(order, starts[1:]), strict=False):
            values[places] = self._block(block)[flat[places] & (1 << self._bits) - 1]
        return values.reshape(given.shape)


def open_table(game: Game, folder: str | os.PathLike[str]) -> Table:
    """Open a table, or raise `InputError` if it is not this game's."""
    store = Store(Path(folder))
    store.manifest.require_game(Rules(game), os.fspath(folder))
    return Table(store)


class _TableSolver(Solver):
    name = "table"

    def __init__(self, folder: str, game: Game, limits: Limits | None = None) -> None:
        super().__init__(game, limits)
        self._folder, self._stored = folder, open_table(game, folder)

    @override
    def search(self, state: Any) -> tuple[int, Any]:
        edges = self.rules.edges(state)
        states = [state, *(edge[1] for edge in edges)]
        values = dict(zip(states, self._stored.values(states).tolist(), strict=True))
        self.meter.tick(0)
        value, move = best_edge(edges, values.__getitem__)
        if value != values[state]:
            raise InputError(
                f"{self._folder}: the table disagrees with the rules at the state {state}"
            )
        return value, move


def solver_for(folder: str) -> SolverFactory:
    return partial(_TableSolver, folder)
