"""Build a table, or resume or repair one."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from random import Random

import attrs

from cgframe.display.notation import duration
from cgframe.errors import GameError, InputError, LimitError
from cgframe.game.claims import compare_forms, require_claim_game
from cgframe.game.model import Game
from cgframe.game.rules import Rules
from cgframe.loading.code_digest import code_digest
from cgframe.runtime.clock import monotonic
from cgframe.runtime.files import is_out_of_room, names_in
from cgframe.runtime.limits import Limits, Meter
from cgframe.runtime.locking import locked
from cgframe.solvers.hint_checks.claims import by_points, check_random_games
from cgframe.solvers.sweep.blocks import Layout, TooNarrowError
from cgframe.tables import store
from cgframe.tables.manifest import Manifest, item_count
from cgframe.tables.planning import estimate, plan_slabs, require_disk
from cgframe.tables.proof import Prover
from cgframe.tables.provenance import Provenance
from cgframe.tables.slabs import SlabPlan
from cgframe.tables.store import Stamp, Store

_BLOCK_BITS = range(20, 23)  # large blocks build faster, and small ones are looked up faster
_BLOCK_COUNT_BITS = 8
_MOVES_TESTED = 2000  # in random games, before any work is done
_MOST_ITEMS_PROVED = 24  # the proof takes many times as long as the build
_LOCK_NAME = "build.lock"


@attrs.frozen
class Built:
    """The outcome of building a table.

    Attributes:
        solved: How many blocks it solved.
        kept: How many it found already sound.
        bytes_on_disk: The table's size.
    """

    solved: int
    kept: int
    bytes_on_disk: int


def build_table(
    game: Game,
    folder: str | os.PathLike[str],
    *,
    scheduler: str | None = None,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
) -> Built:
    """Solve every set of a claim game into a folder. Running it again resumes or repairs.

    Args:
        game: A claim game.
        folder: A new or empty folder, or this game's table.
        scheduler: The address of a Dask scheduler whose workers share the folder.
        time_limit: Seconds before a `LimitError`; finished blocks are kept.
        memory_limit: The memory to stay within; on a cluster, for each worker thread.
        threads: How many slabs to solve at once on this machine; by default one a core.
    """
    return TableBuilder(
        game, Path(folder), Limits(time_limit, memory_limit, threads), scheduler
    ).run()


class TableBuilder:
    """Builds one table: it checks the folder, solves the missing blocks, and proves them."""

    def __init__(
        self,
        game: Game,
        folder: Path,
        limits: Limits,
        scheduler: str | None = None,
        announce: Callable[[str], None] = lambda _: None,
        block_bits: int | None = None,
    ) -> None:
        self._rules, self._folder, self._scheduler = Rules(game), folder, scheduler
        self._meter, self._announce, self._block_bits = Meter(limits), announce, block_bits
        self._solved = self._kept = 0
        self._code = code_digest(game)

    def run(self) -> Built:
        self._checked_plan(*self._inspect_folder())  # so that a refusal leaves nothing behind
        try:
            with locked(self._folder / _LOCK_NAME, "build", self._meter, self._announce):
                return self._build(*self._inspect_folder())  # another build may have come first
        except OSError as error:
            if not is_out_of_room(error):
                raise
            raise LimitError(
                f"{self._folder}: the disk is full or at a limit ({error.strerror}). "
                "Make room and run this again to resume"
            ) from None

    def _inspect_folder(self) -> tuple[Manifest, Layout, bool]:
        """Return the table to build, its layout, and whether the folder has none of it yet."""
        require_claim_game(rules := self._rules)
        if afresh := _is_vacant(folder := self._folder):
            bits = min(max(item_count(rules) - _BLOCK_COUNT_BITS, _BLOCK_BITS[0]), _BLOCK_BITS[-1])
            manifest = Manifest.of(rules, self._block_bits or bits)
            check_random_games(rules, 0, by_points(rules), _MOVES_TESTED, Meter(self._meter.limits))
        else:
            try:
                manifest = store.read_manifest(folder)
                manifest.require_game(rules, str(folder))
            except InputError as error:
                raise InputError(f"{error}. Nothing was written; choose a new folder") from None
        random = Random(0)
        sampled = (random.getrandbits(manifest.items) for _ in range(20))
        for state in (0, (1 << manifest.items) - 1, *sampled):
            compare_forms(rules, state, random)
        layout = Layout.plan(rules, 0, range(manifest.items), manifest.block_bits)
        return manifest, layout if afresh else attrs.evolve(layout, dtype=manifest.dtype), afresh

    def _build(self, manifest: Manifest, layout: Layout, afresh: bool) -> Built:
        while True:
            try:
                self._complete(attrs.evolve(manifest, dtype=layout.dtype), layout, afresh)
            except TooNarrowError:
                layout, afresh = layout.widened(), True
            else:
                return Built(self._solved, self._kept, store.bytes_on_disk(self._folder))

    def _complete(self, manifest: Manifest, layout: Layout, afresh: bool) -> None:
        """Solve the blocks that are missing. Those that other code left must be proved."""
        plan, workers = self._checked_plan(manifest, layout, afresh)
        self._announce(estimate(plan))
        for file in list(store.partial_files(self._folder)):
            file.unlink(missing_ok=True)
        store.prepare(self._folder, manifest, afresh=afresh)
        table, begun = Store(self._folder, "r+"), Stamp(self._code)
        is_own = afresh or (self._code is not None and table.stamp == begun)
        if table.stamp.seals is None:  # other code must not take our blocks for its own
            table.stamp = begun if is_own else Stamp()
        missing = [] if is_own else [b for b in range(layout.blocks) if not table.is_sound(b)]
        self._fill(plan, workers)
        provenance, prover = Provenance(table, self._code), Prover(self._rules, table, self._meter)
        if is_own:
            needs_proof = manifest.items <= _MOST_ITEMS_PROVED and prover.is_affordable()
        else:
            needs_proof = not provenance.vouches_for(0)
        if needs_proof and (fault := prover.fault_from(0)):
            if is_own:
                store.clear(self._folder)
                raise GameError(
                    f"the table that subset_points gives {fault}, so it was not kept. In a claim "
                    "game every untaken item is a move, which gains what it adds to the points"
                )
            table.discard(missing)
            raise InputError(
                f"{self._folder}: the table {fault}. It is left as it was; choose a new folder"
            )
        table.stamp = provenance.stamp

    def _fill(self, plan: SlabPlan, workers: int) -> None:
        from cgframe.tables import scheduling

        self._solved = self._kept = 0
        layout, began = plan.layout, monotonic()

        def advance(solved: int, kept: int) -> None:
            self._solved, self._kept = self._solved + solved, self._kept + kept
            done = self._solved + self._kept
            self._meter.note = f"{done:,} of {layout.blocks:,} blocks"
            if self._solved:
                left = (monotonic() - began) / self._solved * (layout.blocks - done)
                self._meter.note += f", about {duration(left)} left"
            self._meter.tick((solved + kept) * layout.block_size)

        if self._scheduler:
            scheduling.run_on_cluster(self._rules.game, plan, self._scheduler, advance)
        else:
            scheduling.run_locally(self._rules.game, plan, workers, advance)

    def _checked_plan(
        self, manifest: Manifest, layout: Layout, afresh: bool
    ) -> tuple[SlabPlan, int]:
        on_cluster = bool(self._scheduler)
        planned = plan_slabs(self._folder, manifest, layout, self._meter, on_cluster=on_cluster)
        if afresh:
            require_disk(self._folder, layout)
        return planned


def _is_vacant(folder: Path) -> bool:
    """Return whether a folder is absent, empty, or holds only a first write that was cut short."""
    if not folder.exists():
        return True
    return folder.is_dir() and all(
        name == _LOCK_NAME or re.fullmatch(r"zarr\.\w+\.partial", name) for name in names_in(folder)
    )
