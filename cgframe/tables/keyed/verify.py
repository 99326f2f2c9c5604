"""Check a table of format 2: every block's seals, its moves, and its values."""

from pathlib import Path
from random import Random

from cgframe.game.model import Game
from cgframe.game.rules import Rules
from cgframe.runtime.limits import Meter
from cgframe.solving.external.expansion import Expander
from cgframe.solving.external.frames import stacked
from cgframe.tables.arrays import BadBlockError
from cgframe.tables.keyed.manifest import code_of
from cgframe.tables.keyed.proof import Prover, provenance_of, value_fault, with_moves
from cgframe.tables.keyed.states import StoredStates
from cgframe.tables.keyed.store import Store
from cgframe.tables.reports import Verification

SAMPLES = 100_000


def damage_in(store: Store, meter: Meter) -> dict[int, str]:
    """Return what is wrong with each damaged block. Damage to anything else is an `InputError`."""
    for array in store.arrays:
        array.require_metadata(store.folder)
    bad = {}
    for block in range(store.blocks):
        meter.note = f"reading the table: {block:,} of {store.blocks:,} blocks"
        meter.tick(0)
        try:
            store.read(block)
        except BadBlockError as error:
            bad[block] = error.problem
    return bad


def verify_keyed(game: Game, folder: Path, seed: int, meter: Meter) -> Verification:
    code, rules, store = code_of(game), Rules(game), Store(folder)
    states = StoredStates(store, rules, meter, meter.spare_bytes() // 3)
    if bad := damage_in(store, meter):
        return Verification(store.blocks, 0, bad, is_mendable=True)
    # Children lie anywhere, so to look up all of them would read a larger table many times over.
    in_full, prover = states.blocks_kept >= store.blocks, Prover(game, store, states, meter)
    findings = prover.findings(checks_values=in_full)
    bad = {block: found.fault for block, found in enumerate(findings) if found.fault}
    if not bad and (fault := prover.fault_among(findings)):
        bad[0] = fault
    checked = states.count if in_full else min(states.count, SAMPLES)
    if not (bad or in_full):
        meter.note, places = "checking a sample", Random(seed).sample(range(states.count), checked)
        expand = Expander(rules, states.codec, lambda: meter.tick(0)).expand
        for some, moves in with_moves(stacked([*states.rows(sorted(places))]), expand):
            if fault := value_fault(states, some, moves):
                bad[0] = fault
    if not bad:
        provenance_of(store, code).note_proof()
    return Verification(store.blocks, checked, bad, is_mendable=not bad)
