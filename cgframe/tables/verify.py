"""Check a stored table: every block's checksum, and a sample of its values against the rules."""

import os
from pathlib import Path
from random import Random

import attrs

from cgframe.game.model import Game
from cgframe.game.rules import Rules
from cgframe.runtime.limits import Limits, Meter
from cgframe.tables.store import BadBlockError, Store

SAMPLES = 2000


@attrs.frozen
class Verification:
    """What `verify_table` found.

    Attributes:
        blocks: How many blocks the table has.
        states: How many sampled values were compared with the rules.
        bad_blocks: What is wrong with each bad block, by its number.
        is_mendable: Whether building again will do. It will not if sound blocks disagree with
            the rules, which have then changed.
    """

    blocks: int
    states: int
    bad_blocks: dict[int, str]
    is_mendable: bool


def verify_table(game: Game, folder: str | os.PathLike[str], *, seed: int = 0) -> Verification:
    """Read every block, and check that sampled values follow from their successors by `play`."""
    return verify(game, Path(folder), seed, Meter(Limits()))


def verify(game: Game, folder: Path, seed: int, meter: Meter) -> Verification:
    """One pass over the blocks, gathering what the sample needs on the way."""
    rules, store, random = Rules(game), Store(folder), Random(seed)
    manifest = store.manifest
    manifest.require_game(rules, str(folder))
    bits = manifest.block_bits
    sample = {
        0,
        (1 << manifest.items) - 1,
        *(random.getrandbits(manifest.items) for _ in range(SAMPLES)),
    }
    for block in random.sample(range(manifest.blocks), min(manifest.blocks, 4 * SAMPLES)):
        sample.add(block << bits | random.getrandbits(bits))
    wanted: dict[int, list[int]] = {}
    for state in sample:
        for other in (state, *(state | 1 << item for item in range(manifest.items))):
            wanted.setdefault(other >> bits, []).append(other)

    values: dict[int, int] = {}
    bad: dict[int, str] = {}
    for block in range(manifest.blocks):
        meter.note = f"{block:,} of {manifest.blocks:,} blocks"
        meter.tick(1 << bits)
        try:
            stored = store.read(block)
        except BadBlockError as error:
            bad[block] = error.problem
        else:
            values |= {
                state: int(stored[state - (block << bits)]) for state in wanted.get(block, ())
            }

    checked, unreadable = 0, len(bad)
    for state in sorted(sample):
        edges = rules.edges(state)
        if state in values and all(edge[1] in values for edge in edges):
            checked += 1
            right = rules.value_from(state, edges, values.__getitem__)
            if right != values[state]:
                bad[state >> bits] = (
                    f"disagrees with the rules at {state}: {values[state]} for {right}"
                )
    return Verification(manifest.blocks, checked, dict(sorted(bad.items())), len(bad) == unreadable)
