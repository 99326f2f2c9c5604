"""Prove a stored table from `legal_moves`, `play` and `final_gain`, at every position.

Each move takes an item, so a table is right if every value follows from its children's.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cgframe.game.model import Game
from cgframe.game.rules import Edge, Rules, move_value
from cgframe.runtime.limits import Meter
from cgframe.solvers.sweep.blocks import with_one_more_bit
from cgframe.tables.claims.store import Store

MOST_ITEMS_IN_PYTHON = 20  # ten million moves; a longer proof has to be asked for
_LEAST_ITEMS_TO_COMPILE = 17
_SETS_KEPT = 1 << 22
_BATCH_BITS = 10  # compiled rules free nothing until a batch ends


class Prover:
    """Checks blocks against the rules, with compiled rules if the table is large."""

    def __init__(self, rules: Rules, store: Store, meter: Meter) -> None:
        self._rules, self._store, self._meter = rules, store, meter
        self._items, self._bits = store.manifest.items, store.manifest.block_bits
        self._read, self._proved = lru_cache(_SETS_KEPT >> self._bits)(store.read), set[int]()

    def is_affordable(self) -> bool:
        return self._items <= MOST_ITEMS_IN_PYTHON or self._compiled is not None

    def fault_from(self, block: int) -> str | None:
        """Describe a fault in a block, or in one that play reaches from it, if there is any."""
        blocks = () if block in self._proved else range(self._store.manifest.blocks)
        wanted = [other for other in blocks if other & block == block and other not in self._proved]
        for done, other in enumerate(reversed(wanted)):
            self._meter.note = f"proving the table: {done:,} of {len(wanted):,} blocks"
            if fault := self.fault_in(other):
                return fault
            self._proved.add(other)
        self._meter.note = ""
        return None

    def fault_in(self, block: int) -> str | None:
        """Describe a value of a block that does not follow from its children, if there is any."""
        bits, items = self._bits, self._items
        above = with_one_more_bit(block, self._store.manifest.blocks)
        stored = {other: self._read(other) for other in (block, *above)}
        places = np.arange(count := 1 << min(bits, _BATCH_BITS))
        rows = np.empty((items + 1, count), np.int64)
        for first in range(block << bits, block + 1 << bits, count):
            for row, added in enumerate([0, *(1 << item for item in range(items))]):
                other, start = divmod(first | added & -count, 1 << bits)
                values = stored[other][start : start + count]
                rows[row] = values[places | added] if added < count else values
            self._meter.tick(0)
            if not self._passes_compiled(first, rows) and (fault := self._fault(first, rows)):
                return fault
        return None

    def fault_at(self, state: int, value_of: Callable[[int], int]) -> str | None:
        """Describe how one state's value fails to follow from its children's, if it does."""
        children = (state | 1 << item for item in range(self._items))
        return self._fault(state, np.array([[value_of(each)] for each in (state, *children)]))

    def _fault(self, first: int, rows: NDArray[np.int64]) -> str | None:
        rules, count, flat = self._rules, rows.shape[1], rows.ravel().tolist()

        def edges(state: int) -> list[Edge[Any, int]]:
            found = rules.edges(state)
            return [(m, int(c) if hasattr(c, "__index__") else -1, g, e) for m, c, g, e in found]

        state = _first_violation(
            edges, rules.final_gain, flat.__getitem__, self._items, first, count
        )
        return None if state < 0 else f"disagrees with the rules at the state {state}"

    def _passes_compiled(self, first: int, rows: NDArray[np.int64]) -> bool:
        """Return whether compiled rules pass a batch, and Python agrees on one state of it."""
        if self._compiled:
            with suppress(Exception):
                if self._compiled(first, rows.shape[1], rows.ctypes.data) < 0:
                    at = hash((first,)) % rows.shape[1]
                    return not self._fault(first + at, rows[:, at : at + 1])
        return False

    @cached_property
    def _compiled(self) -> Callable[[int, int, int], int] | None:
        if self._items >= _LEAST_ITEMS_TO_COMPILE:
            with suppress(Exception):  # whatever stops the compiler, Python can do the work
                return _compile(self._rules, self._items)
        return None


def _first_violation(
    edges: Callable[[int], Sequence[Edge[Any, int]]],
    final_gain: Callable[[int], int],
    stored: Callable[[int], int],
    items: int,
    first: int,
    count: int,
) -> int:
    """Return the first of `count` states that is not a claim game's, or has a wrong value; or -1.

    `stored` indexes rows of `count` values: the states' own, and then theirs with each item taken.
    """
    for at in range(count):
        state, offered, best = first + at, 0, 0
        for _, child, gain, extra_turn in edges(state):
            added = child - state
            if added <= 0 or added & (added - 1) or added & state or added >> items:
                return state
            worth = move_value(gain, extra_turn, stored(added.bit_length() * count + at))
            if not offered or worth > best:
                best = worth
            offered |= added
        if state | offered != (1 << items) - 1:
            return state
        if stored(at) != (best if offered else final_gain(state)):
            return state
    return -1


def _compile(rules: Rules, items: int) -> Callable[[int, int, int], int]:
    from cgframe.compiler.functions import compile_function
    from cgframe.compiler.library.raw_memory import load

    game: Game = rules.game
    ending = rules.final_gain((1 << items) - 1)

    def edge(state: int, move: object) -> Edge[Any, int]:
        step = game.play(state, move)
        return 0, step.state, step.gain, bool(step.extra_turn)

    def check(first: int, count: int, address: int) -> int:
        return _first_violation(
            lambda state: [edge(state, move) for move in game.legal_moves(state)],
            lambda _: ending,
            lambda index: load(address, index),
            items,
            first,
            count,
        )

    return compile_function(check, (0, 0, 0))
