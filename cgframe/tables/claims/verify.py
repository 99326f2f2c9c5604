"""Check the table of a claim game: every block's checksum, and its values against the rules."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from random import Random

from cgframe.game.model import Game
from cgframe.game.rules import Rules
from cgframe.loading.code_digest import code_digest
from cgframe.runtime.limits import Meter
from cgframe.tables.arrays import BadBlockError
from cgframe.tables.claims.proof import Prover
from cgframe.tables.claims.store import Store
from cgframe.tables.reports import Verification

SAMPLES = 2000


def verify_claims(game: Game, folder: Path, seed: int, meter: Meter) -> Verification:
    code, rules, store, random = code_digest(game), Rules(game), Store(folder), Random(seed)
    store.manifest.require_game(rules, folder)
    for array in store.manifest.arrays:
        array.require_metadata(folder)
    provenance, prover = store.provenance(code), Prover(rules, store, meter)
    in_full = prover.is_affordable() or not provenance.vouches_for(0)
    blocks, size = store.manifest.blocks, 1 << store.manifest.block_bits
    count = size if in_full else min(size, SAMPLES // blocks + 1)
    read = lru_cache(store.manifest.items + 1)(store.read)

    def stored(state: int) -> int:
        return int(read(state // size)[state % size])

    def fault_in(block: int) -> str | None:
        if in_full:
            return prover.fault_in(block)
        states = random.sample(range(block * size, (block + 1) * size), count)
        return next(filter(None, (prover.fault_at(state, stored) for state in states)), None)

    bad: dict[int, str] = {}
    checked, is_mendable = 0, True
    for block in range(blocks):
        meter.note = f"{block:,} of {blocks:,} blocks"
        meter.tick(0)
        try:
            read(block)
        except BadBlockError as error:
            bad[block] = error.problem
            continue
        with suppress(BadBlockError):  # a child's block is named in its own turn
            if fault := fault_in(block):
                bad[block], is_mendable = fault, False
            checked += count
    if in_full and not bad:
        provenance.note_proof(0)
    return Verification(blocks, checked, bad, is_mendable)
