"""Build a table of format 2, or resume or repair one."""

import os
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

import attrs

from cgframe.errors import InputError, LimitError
from cgframe.game.cases import Case
from cgframe.game.rules import Rules
from cgframe.runtime.cluster import connected
from cgframe.runtime.limits import Meter
from cgframe.solving.external.analysis import Analysis, Valued
from cgframe.solving.external.frames import narrowest, require_room
from cgframe.solving.external.sorting import Stretch, stretches
from cgframe.solving.external.tasks import Pool, Task
from cgframe.solving.external.threads import ThreadPool
from cgframe.solving.external.workers import Worker
from cgframe.solving.keys.bits import word_count
from cgframe.solving.keys.layouts import MisfitError
from cgframe.tables.arrays import bytes_on_disk
from cgframe.tables.description import Stamp, described, stamp_in
from cgframe.tables.keyed.manifest import Contents, Manifest, code_of, columns_for, index_for
from cgframe.tables.keyed.proof import Prover, provenance_of
from cgframe.tables.keyed.states import StoredStates
from cgframe.tables.keyed.store import Receipt, Store, write_blocks, write_index
from cgframe.tables.keyed.verify import damage_in, verify_keyed
from cgframe.tables.reports import Built

_BLOCK_BITS = 18  # for keys of one word
_SCRATCH = "scratch"
_BYTES_A_STATE = 4  # which few tables exceed


class KeyedBuilder:
    """Builds one table: it values the states in scratch files, and then writes them in order."""

    def __init__(
        self,
        case: Case,
        folder: Path,
        meter: Meter,
        scheduler: str | None,
        announce: Callable[[str], None],
        block_bits: int | None,
    ) -> None:
        self._case, self._folder, self._meter, self._scheduler = case, folder, meter, scheduler
        self._announce, self._block_bits = announce, block_bits
        self._code, block = code_of(case.game), block_bits and 1 << block_bits
        scratch = folder.absolute() / _SCRATCH
        self._analysis = Analysis(case, scratch, meter, announce, block, self._code)

    def check(self, afresh: bool) -> None:
        if afresh:
            return
        (manifest := Manifest.read(self._folder)).require_options(self._case.game, self._folder)
        if manifest.contents:
            with suppress(MisfitError):
                key, _ = self._states(Store(self._folder)).codec.encode(
                    self._case.state, whole=False
                )
                if key == int(manifest.contents["root"], 16):
                    return
            raise InputError(
                f"{self._folder} holds a table from another position, or of other rules"
            )

    def build(self, afresh: bool) -> Built:
        if afresh:
            self._begin()
        old, solved = Manifest.read(self._folder).contents, 0
        if old and self._is_sound():
            self._require_proof()
        else:
            try:
                solved = self._solve(old)
            except LimitError as error:
                error.advice = f"{self._folder} keeps the finished work; run this again to go on"
                raise
        store = Store(self._folder)
        stamp = provenance_of(store, self._code).stamp
        if stamp != stamp_in(self._folder) and os.access(self._folder, os.W_OK):
            store.manifest.write(self._folder, stamp)
        self._analysis.discard()
        return Built(solved, store.blocks - solved, bytes_on_disk(self._folder, store.arrays))

    def _begin(self) -> None:
        Manifest(*described(self._case.game), None).write(self._folder, Stamp(self._code))

    def _states(self, store: Store) -> StoredStates:
        return StoredStates(store, Rules(self._case.game), self._meter, 0)

    def _is_sound(self) -> bool:
        try:
            return not damage_in(Store(self._folder), self._meter)
        except InputError:
            return False

    def _require_proof(self) -> None:
        if not provenance_of(store := Store(self._folder), self._code).vouches_for():
            prover = Prover(self._case.game, store, self._states(store), self._meter)
            if fault := prover.fault():
                raise self._refusal(fault)

    def _refusal(self, fault: str) -> InputError:
        return InputError(
            f"{self._folder}: the table {fault}. It is left as it was; choose a new folder"
        )

    def _solve(self, old: Contents | None) -> int:
        """Write the table, and return its number of blocks."""
        if not old and stamp_in(self._folder).code != self._code:
            self._announce("the rules' code has changed, so the table is begun again")
            self._begin()
        analysis = self._analysis
        with ExitStack() as stack:
            valued = analysis.run(self._pool(analysis, stack))
            blocks = self._write(analysis, valued, old)
        # Rules with no digest may have changed between the runs.
        is_in_doubt = analysis.is_resumed and self._code is None
        if is_in_doubt and verify_keyed(self._case.game, self._folder, 0, self._meter).bad_blocks:
            self._announce("the rules have changed, so the table is begun again")
            analysis.discard()
            self._begin()
            return self._solve(None)
        return blocks

    def _pool(self, analysis: Analysis, stack: ExitStack) -> Pool:
        if not self._scheduler:
            return ThreadPool(analysis.open(self._meter.threads))
        from cgframe.tables.keyed.cluster import ClusterPool

        pool = ClusterPool(cluster := stack.enter_context(connected(self._scheduler)))
        analysis.open(1, memory=self._meter.limits.memory or cluster.memory_a_thread())
        return pool

    def _write(self, analysis: Analysis, valued: Valued, old: Contents | None) -> int:
        worker, frames = analysis.worker, [piece.states.frame for piece in valued.pieces]
        count = sum(frame.rows for frame in frames)
        names = [name for name in frames[0].columns if name not in ("key", "rest")]
        words = word_count(worker.codec.form.bits + worker.codec.form.rest_bits)
        block_bits = self._block_bits or _BLOCK_BITS + 1 - words.bit_length()
        contents = Contents(
            keys=attrs.asdict(worker.codec.form),
            root=f"{valued.pieces[0].states.low:x}",
            positions=count,
            block_bits=min(block_bits, (count - 1).bit_length()),
            dtypes={
                name: narrowest(frame.columns[name] for frame in frames).name for name in names
            },
            moves_digest=f"{valued.digest:016x}",
            index_digest="",
        )
        is_own = self._code is not None and stamp_in(self._folder).code == self._code
        if old and not is_own and old["moves_digest"] != contents["moves_digest"]:
            analysis.discard()
            raise self._refusal("is damaged, and the rules give other moves than they did")
        for array in (*columns_for(contents), *index_for(contents)):
            array.prepare(self._folder)
        size = max(worker.block // 2 >> contents["block_bits"], 1) << contents["block_bits"]
        parts = stretches(worker.scratch, valued.pieces, worker.block, size)
        for attempt in range(2):  # a power cut may have lost a block that a task reported
            tasks = [Task(write_stretch, part, contents, attempt) for part in parts]
            receipts = [each for some in analysis.map(tasks, "writing the table") for each in some]
            digest = write_index(self._folder, contents, receipts)
            manifest = Manifest(*described(self._case.game), {**contents, "index_digest": digest})
            manifest.write(self._folder, stamp_in(self._folder))
            if not analysis.is_resumed or self._is_sound():
                break
        return len(receipts)


def write_stretch(worker: Worker, part: Stretch, contents: Contents, attempt: int) -> list[Receipt]:
    require_room(folder := worker.scratch.folder.parent, _BYTES_A_STATE * (part.stop - part.start))
    first = part.start >> contents["block_bits"]
    return write_blocks(folder, contents, first, part.read(worker.scratch))
