"""Answer from a table of format 2, reading only the blocks that are needed."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import inf
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from typing_extensions import override

from cgframe.errors import brief
from cgframe.game.model import Game
from cgframe.game.rules import Rules
from cgframe.game.snapshots import hashable
from cgframe.runtime.limits import Meter
from cgframe.solving.external.expansion import Expander
from cgframe.solving.external.frames import Columns
from cgframe.solving.external.valued import distances_in
from cgframe.solving.keys.bits import as_keys, word_count
from cgframe.solving.keys.layouts import MisfitError
from cgframe.solving.listings import NO_DISTANCE, Listing
from cgframe.tables.keyed.manifest import code_of
from cgframe.tables.keyed.proof import Prover, provenance_of
from cgframe.tables.keyed.states import StoredStates
from cgframe.tables.keyed.store import Store
from cgframe.tables.table import Entry, Table

_BYTES_KEPT = 256 << 20
_MOST_PROVED_UNASKED = 1 << 22  # states
_MOST_CHECKED = 4  # of the states in one look-up, against their children
_RECENT = 1 << 12  # entries


class KeyedTable(Table):
    """A table of format 2. It opens only if it is known to fit the rules, or proves to."""

    def __init__(self, game: Game, folder: Path, meter: Meter) -> None:
        code, rules, self._store = code_of(game), Rules(game), Store(folder)
        super().__init__(store := self._store)
        self._meter, memory = meter, min(_BYTES_KEPT, (meter.limits.memory or 1 << 62) // 4)
        self._states = states = StoredStates(store, rules, meter, memory)
        self._expander = Expander(rules, states.codec, lambda: None)
        self._recent = lru_cache(_RECENT)(self._found)
        if not (provenance := provenance_of(store, code)).vouches_for():
            if provenance.is_traceable and states.count > _MOST_PROVED_UNASKED:
                raise self._unproved("it is large")
            self._refuse_for(Prover(game, store, states, meter).fault())
            provenance.note_proof()

    @override
    def __len__(self) -> int:
        return self._states.count

    @override
    def values(self, states: Sequence[Any]) -> NDArray[np.int64]:
        states = list(states)
        for state in states[:: len(states) // _MOST_CHECKED + 1]:
            self._required(state)
        is_held, found = self._look_up(states)
        if not is_held.all():
            raise self._lacking(states[is_held.argmin()])
        return found["value"]

    @override
    def _entry(self, state: Any, *, checks: bool = True) -> Entry | None:
        return self._recent(hashable(state), checks)

    def _found(self, state: Any, checks: bool) -> Entry | None:
        (is_held,), row = self._look_up([state])
        if not is_held:
            return None
        if checks and not self._follows(state, row):
            self._refuse_for(f"disagrees with the rules at the state {brief(state)}")
        value, steps = int(row["value"][0]), int(row["steps"][0])
        if "hurried" in row:
            both = (int(row[name][0]) for name in ("hurried", "delayed"))
            return Entry(value, steps, *(inf if left == NO_DISTANCE else left for left in both))
        return Entry(value, steps, steps if value > 0 else None, steps if value < 0 else None)

    def _follows(self, state: Any, row: Columns) -> bool:
        try:
            return (
                self._states.first_fault(row, self._expander.expand_states([state], whole=False))
                is None
            )
        except MisfitError:
            return False

    def _look_up(self, states: list[Any]) -> tuple[NDArray[np.bool_], Columns]:
        keys, words = [*map(self._key, states)], word_count(self._states.codec.form.bits)
        is_held, found = self._states.look_up(as_keys([key or 0 for key in keys], words))
        return is_held & np.array([key is not None for key in keys], np.bool_), found

    def _key(self, state: Any) -> int | None:
        try:
            return self._states.codec.encode(state, whole=False)[0]
        except MisfitError:
            return None

    @override
    def _is_root(self, state: Any) -> bool:
        return self._key(state) == int(self._store.contents["root"], 16)

    @override
    def _listing(self) -> Listing:
        return self._states

    @override
    def _outcomes(self) -> Iterator[tuple[NDArray[Any], ...]]:
        for block in range(self._store.blocks):
            rows = self._store.read(block, ["key", "rest"])
            yield rows["steps"] == 0, rows["value"], distances_in(rows)
