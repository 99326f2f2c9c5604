"""Answer from the table of a claim game, reading only the blocks that are needed."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from typing_extensions import override

from cgframe.errors import InputError, brief
from cgframe.game.model import Game
from cgframe.game.rules import Rules
from cgframe.loading.code_digest import code_digest
from cgframe.runtime.limits import Meter
from cgframe.solving.listings import NO_DISTANCE, Batch, Listing, in_batches
from cgframe.tables.claims.proof import Prover
from cgframe.tables.claims.store import Store
from cgframe.tables.table import Entry, Table

_SETS_KEPT = 1 << 26
_MOST_CHECKED = 4  # of the states in one look-up, against their children


class ClaimTable(Table):
    """A table of format 1. It gives a value only once it is known to fit the rules.

    Attributes:
        items: The number of items; the states are 0 to `2**items - 1`.
    """

    def __init__(self, game: Game, folder: Path, meter: Meter) -> None:
        code, rules, store = code_digest(game), Rules(game), Store(folder)
        store.manifest.require_game(rules, folder)
        super().__init__(store)
        self.items, self._bits = store.manifest.items, store.manifest.block_bits
        self._block = lru_cache(_SETS_KEPT >> self._bits)(store.read)
        self._provenance, self._prover = store.provenance(code), Prover(rules, store, meter)
        self._trusted = set[int]()

    @override
    def __len__(self) -> int:
        return 1 << self.items

    @override
    def values(self, states: Any) -> NDArray[np.int64]:
        given = np.asarray(states)
        if given.size and (
            given.dtype.kind not in "iu" or given.min() < 0 or int(given.max()) >> self.items
        ):
            raise self._lacking(states)
        flat = given.astype(np.int64).reshape(-1)
        order = np.argsort(flat)
        blocks, starts = np.unique(flat[order] >> self._bits, return_index=True)
        for block in blocks.tolist():
            self._require_proof(block)
        for state in flat[:: len(flat) // _MOST_CHECKED + 1].tolist():
            self._refuse_for(self._prover.fault_at(state, self._stored))
        values = np.empty_like(flat)
        for block, places in zip(blocks.tolist(), np.split(order, starts[1:]), strict=False):
            values[places] = self._block(block)[flat[places] & (1 << self._bits) - 1]
        return values.reshape(given.shape)

    @override
    def _lacking(self, state: object) -> InputError:
        return InputError(f"states must be integers from 0 to 2^{self.items} - 1: {brief(state)}")

    @override
    def _entry(self, state: Any, *, checks: bool = True) -> Entry | None:
        if not (hasattr(state, "__index__") and 0 <= (state := int(state)) < len(self)):
            return None
        value = int(self.values(state)) if checks else self._stored(state)
        return Entry(value, left := self.items - state.bit_count(), left, left)

    @override
    def _is_root(self, state: Any) -> bool:
        return bool(state == 0)

    @override
    def _listing(self) -> Listing:
        return _Sets(self)

    @override
    def _outcomes(self) -> Iterator[tuple[NDArray[Any], ...]]:
        self._require_proof(0)
        for block in range(len(self) >> self._bits):
            left = _moves_left(self, np.arange(block << self._bits, block + 1 << self._bits))
            yield left == 0, self._block(block), left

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
                raise self._unproved("they do not compile")
            self._refuse_for(self._prover.fault_from(block))
            provenance.note_proof(block)
        self._trusted.add(block)


class _Sets:
    """The listing of a claim game's table."""

    def __init__(self, table: ClaimTable) -> None:
        self._table, self.count = table, len(table)

    def batches(self, places: Sequence[int] | None = None) -> Iterator[Batch]:
        for some in in_batches(range(self.count) if places is None else places):
            values = self._table.values(states := np.array(some))
            left = np.where(values == 0, NO_DISTANCE, _moves_left(self._table, states))
            yield Batch([*some], values.tolist(), left.tolist)

    def values_of(self, states: Sequence[Any]) -> list[int]:
        return list(self._table.values(states).tolist())


def _moves_left(table: ClaimTable, states: NDArray[np.int64]) -> NDArray[np.int64]:
    return table.items - np.bitwise_count(states).astype(np.int64)
