"""Build the table of a claim game, or resume or repair one."""

from collections.abc import Callable
from pathlib import Path
from random import Random

import attrs

from cgframe.display.notation import duration
from cgframe.errors import GameError, InputError
from cgframe.game.cases import Case
from cgframe.game.claims import compare_forms, require_claim_game
from cgframe.game.rules import Rules
from cgframe.loading.code_digest import code_digest
from cgframe.runtime.clock import monotonic
from cgframe.runtime.limits import Meter
from cgframe.solvers.hint_checks.claims import by_points, check_random_games
from cgframe.solvers.sweep.blocks import Layout, TooNarrowError
from cgframe.tables.arrays import bytes_on_disk
from cgframe.tables.claims import store
from cgframe.tables.claims.manifest import Manifest, item_count
from cgframe.tables.claims.planning import estimate, plan_slabs, require_disk
from cgframe.tables.claims.proof import Prover
from cgframe.tables.claims.slabs import SlabPlan
from cgframe.tables.claims.store import Store
from cgframe.tables.description import Stamp
from cgframe.tables.reports import Built

_BLOCK_BITS = range(20, 23)  # large blocks build faster, and small ones are looked up faster
_BLOCK_COUNT_BITS = 8
_MOVES_TESTED = 2000  # in random games, before any work is done
_MOST_ITEMS_PROVED = 24  # the proof takes many times as long as the build


class ClaimBuilder:
    """Builds one table: it checks the folder, solves the missing blocks, and proves them."""

    def __init__(
        self,
        case: Case,
        folder: Path,
        meter: Meter,
        scheduler: str | None,
        announce: Callable[[str], None],
        block_bits: int | None,
    ) -> None:
        self._rules, self._folder, self._scheduler = Rules(case.game), folder, scheduler
        self._meter, self._announce, self._block_bits = meter, announce, block_bits
        self._solved = self._kept = 0
        self._code = code_digest(case.game)

    def check(self, afresh: bool) -> None:
        require_claim_game(rules := self._rules)
        if afresh:
            bits = min(max(item_count(rules) - _BLOCK_COUNT_BITS, _BLOCK_BITS[0]), _BLOCK_BITS[-1])
            manifest = Manifest.of(rules, self._block_bits or bits)
            check_random_games(rules, 0, by_points(rules), _MOVES_TESTED, Meter(self._meter.limits))
        else:
            (manifest := Manifest.read(self._folder)).require_game(rules, self._folder)
        random = Random(0)
        sampled = (random.getrandbits(manifest.items) for _ in range(20))
        for state in (0, (1 << manifest.items) - 1, *sampled):
            compare_forms(rules, state, random)
        layout = Layout.plan(rules, 0, range(manifest.items), manifest.block_bits)
        self._manifest = manifest
        self._layout = layout if afresh else attrs.evolve(layout, dtype=manifest.dtype)
        self._checked_plan(manifest, self._layout, afresh)

    def build(self, afresh: bool) -> Built:
        layout = self._layout
        while True:
            try:
                self._complete(
                    manifest := attrs.evolve(self._manifest, dtype=layout.dtype), layout, afresh
                )
            except TooNarrowError:
                layout, afresh = layout.widened(), True
            else:
                return Built(self._solved, self._kept, bytes_on_disk(self._folder, manifest.arrays))

    def _complete(self, manifest: Manifest, layout: Layout, afresh: bool) -> None:
        """Solve the blocks that are missing. Those that other code left must be proved."""
        plan, workers = self._checked_plan(manifest, layout, afresh)
        self._announce(estimate(plan))
        store.prepare(self._folder, manifest, afresh=afresh)
        table, begun = Store(self._folder), Stamp(self._code)
        is_own = afresh or (self._code is not None and table.stamp == begun)
        if table.stamp.seals is None:  # other code must not take our blocks for its own
            table.stamp = begun if is_own else Stamp()
        missing = [] if is_own else [b for b in range(layout.blocks) if not table.is_sound(b)]
        self._fill(plan, workers)
        provenance, prover = table.provenance(self._code), Prover(self._rules, table, self._meter)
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
        from cgframe.tables.claims import scheduling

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
