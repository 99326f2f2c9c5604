"""One task of a build: a slab of consecutive blocks, solved in memory with the sweep's kernel.

A larger slab reads fewer blocks back from the store. Its size is no part of the format, so a
build may resume with another memory limit, or on another cluster.
"""

from collections.abc import Callable
from pathlib import Path

import attrs
import numpy as np

from cgframe.errors import InputError
from cgframe.game.model import Game
from cgframe.game.rules import Rules
from cgframe.loading.pickling import unpickled
from cgframe.solvers.sweep.blocks import SETS_BEFORE_VECTORS, Layout, with_one_more_bit
from cgframe.solvers.sweep.numpy_kernel import Block
from cgframe.tables.arrays import BadBlockError
from cgframe.tables.claims.manifest import Manifest
from cgframe.tables.claims.store import Store


@attrs.frozen
class SlabPlan:
    """The division of a table into slabs, and the folder that they are written to."""

    folder: Path
    identity: str
    layout: Layout
    slab_bits: int  # a slab holds 2 ** slab_bits blocks

    @property
    def slabs(self) -> int:
        return self.layout.blocks >> self.slab_bits

    def above(self, slab: int) -> list[int]:
        return with_one_more_bit(slab, self.slabs)

    @property
    def worker_bytes(self) -> int:
        layout = self.layout
        held = (1 << self.slab_bits) + self.slabs.bit_length() + 4
        return held * layout.block_size * layout.bytes_per_set + layout.scratch_bytes


def solve_slab(game: Game, plan: SlabPlan, slab: int, tick: Callable[[bool], None]) -> int:
    """Make every block of a slab sound, and return how many had to be solved.

    It can be run again, or twice at once, since it only ever writes the same bytes.
    """
    layout, rules, store = plan.layout, Rules(game), Store(plan.folder)
    if store.manifest.identity() != plan.identity:  # or our blocks would get its checksums
        raise InputError(f"{plan.folder}: another build has put a different table there")
    first, count = slab << plan.slab_bits, 1 << plan.slab_bits
    values, points = np.empty((2, count, layout.block_size), layout.dtype)
    vectors = 1 << len(layout.items) > SETS_BEFORE_VECTORS
    loaded: set[int] = set()

    def block_at(number: int) -> Block:
        place = number - first
        if place >= count:
            return Block(store.read(number), layout.points(rules, number))
        if number not in loaded:  # a sound block's points are wanted only if another is not
            points[place] = layout.points(rules, number)
            loaded.add(number)
        return Block(values[place], points[place])

    solved = 0
    for number in reversed(range(first, first + count)):
        try:
            values[number - first] = store.read(number)
        except BadBlockError:
            above = [block_at(other) for other in layout.above(number)]
            layout.settle(block_at(number), above, vectors=vectors)
            store.write(number, values[number - first])
            solved += 1
            tick(True)
        else:
            tick(False)
    return solved


def solve_slab_on_worker(slab: int, payload: bytes) -> int:
    game, plan = unpickled(payload)
    try:
        is_shared = Manifest.read(plan.folder).identity() == plan.identity
    except InputError:
        is_shared = False
    if not is_shared:
        raise InputError(f"a worker does not see the table at {plan.folder}; all must share it")
    return solve_slab(game, plan, slab, lambda _: None)
