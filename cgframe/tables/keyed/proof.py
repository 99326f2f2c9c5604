"""Prove that a table of format 2 fits some rules, by playing every move of every state.

The table records a digest of all its moves. If the rules give the same digest, they give the same
game, so no value has to be looked up.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cgframe.errors import DisagreementError, brief
from cgframe.game.model import Game
from cgframe.game.optional import may_compile
from cgframe.runtime.limits import Meter
from cgframe.solving.external.expansion import Expansion, OutgrownError, digest_of, gathered
from cgframe.solving.external.frames import Columns, keys_in, length, select
from cgframe.solving.external.threads import ThreadPool
from cgframe.solving.external.workers import Setup, Worker
from cgframe.solving.keys.codecs import Codec, KeyFormat, LayoutCodec
from cgframe.solving.keys.layouts import records_that_ignore
from cgframe.tables.description import Stamp
from cgframe.tables.keyed.states import StoredStates
from cgframe.tables.keyed.store import Store
from cgframe.tables.provenance import Provenance

_MOST_ALWAYS_PROVED = 1000  # states
_LEAST_TO_COMPILE = 30_000
_MOVES_AT_ONCE = 1 << 19
_BYTES_A_THREAD = 120 << 20


class Findings(NamedTuple):
    """The digest of some states' moves, and what is wrong with the first bad value among them."""

    digest: int
    fault: str | None


def provenance_of(store: Store, code: str | None) -> Provenance:
    is_small = store.contents["positions"] <= _MOST_ALWAYS_PROVED
    stamp = Stamp(code, store.contents["index_digest"])
    return Provenance(store.folder, store.manifest, stamp, is_small=is_small)


class Prover:
    """Plays the moves of a table's states, with compiled rules if there are many."""

    def __init__(self, game: Game, store: Store, states: StoredStates, meter: Meter) -> None:
        self._game, self._store, self._states, self._meter = game, store, states, meter

    def fault(self) -> str | None:
        """Describe how the rules differ from those of the table, if they do."""
        return self.fault_among(self.findings(checks_values=False))

    def fault_among(self, findings: list[Findings]) -> str | None:
        if sum(each.digest for each in findings) % (1 << 64) != int(
            self._store.contents["moves_digest"], 16
        ):
            return "disagrees with the rules, which give other moves than they did"
        return None

    def findings(self, *, checks_values: bool) -> list[Findings]:
        """Return what is found in each block."""
        blocks, meter = self._store.blocks, self._meter
        tasks = [partial(self._in_block, block, checks_values) for block in range(blocks)]

        def report(done: int) -> None:
            meter.note = f"proving the table: {done:,} of {blocks:,} blocks"
            meter.tick(0)

        def run(*, compiles: bool) -> list[Findings]:
            form = KeyFormat(**self._store.contents["keys"])
            pool = ThreadPool(
                max(min(meter.threads, meter.spare_bytes() // 2 // _BYTES_A_THREAD), 1)
            )
            return pool.run(Setup(self._game, form, Path(), 0, compiles), tasks, report)

        try:
            return run(compiles=may_compile(self._game) and self._states.count >= _LEAST_TO_COMPILE)
        except DisagreementError:
            return run(compiles=False)
        finally:
            meter.note = ""

    def _in_block(self, block: int, checks_values: bool, worker: Worker) -> Findings:
        digest, fault, rows = 0, None, self._states.read(block)
        try:
            if not _merges_only_equal_states(worker.codec):
                raise OutgrownError
            for some, moves in with_moves(rows, worker.expander.expand):
                digest += digest_of(some["key"], moves)
                if checks_values and not fault:
                    fault = value_fault(self._states, some, moves)
        except (OutgrownError, AttributeError, LookupError, TypeError):
            return Findings(0, "disagrees with the rules, whose states have another form")
        return Findings(digest, fault)


def _merges_only_equal_states(codec: Codec) -> bool:
    """Return whether equality still ignores each attribute that the keys leave out."""
    for record in records_that_ignore(codec.layout) if isinstance(codec, LayoutCodec) else ():
        from cgframe.compiler.objects.equality import key_fields

        if key_fields(codec.classes[record.type], record.ignored, is_whole=False):  # type: ignore[union-attr]
            return False
    return True


def with_moves(
    rows: Columns, expand: Callable[[Columns], Iterator[Expansion]]
) -> Iterator[tuple[Columns, Expansion]]:
    start = 0
    for moves in gathered(expand(keys_in(rows)), _MOVES_AT_ONCE) if length(rows) else ():
        yield select(rows, slice(start, start := start + len(moves.moves))), moves


def value_fault(states: StoredStates, rows: Columns, moves: Expansion) -> str | None:
    if (at := states.first_fault(rows, moves)) is None:
        return None
    (state,) = states.codec.decode(*select(keys_in(rows), slice(at, at + 1)).values())
    return f"disagrees with the rules at the state {brief(state)}"
