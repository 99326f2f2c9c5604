"""How much to spend on a node, going by how large those at its depth have lately been.

A node's size counts the positions that the table spared it, or else a table that works well would
make itself look needless.
"""

from cgframe.compiler.front.registry import machine
from cgframe.compiler.library.raw_memory import load, store
from cgframe.solvers.compiled.bridge.abi import SHALLOW, Context, Node

_POSITION = 16  # the unit of a mean size
_ALWAYS = 1 << 16  # the unit of a share
_LARGEST_SIZE = 1 << 14
_WORTH_EXPANDING = _POSITION * 12
_SMALL = _POSITION * 64
_ALWAYS_KEYED = _POSITION * 32


@machine
def _mean_size(ctx: Context, depth: int) -> int:
    """Return the mean size at a depth. It is stored less an offset, so a new depth seems large."""
    return _SMALL + int(load(ctx.sizes, depth)) if depth < SHALLOW else _ALWAYS_KEYED


@machine
def note_size(ctx: Context, node: Node) -> None:
    node.size = min(node.size, _LARGEST_SIZE)
    if node.depth < SHALLOW:
        mean = _mean_size(ctx, node.depth)
        store(ctx.sizes, node.depth, mean + (_POSITION * node.size - mean >> 3) - _SMALL)


@machine
def note_probe(ctx: Context, depth: int, is_hit: bool) -> None:
    if _mean_size(ctx, depth) < _SMALL:
        ctx.misses += (not is_hit) * _ALWAYS - ctx.misses >> 10


@machine
def is_worth_a_key(ctx: Context, depth: int) -> bool:
    """Return whether the positions that a look in the table may spare outweigh its cost."""
    size = _mean_size(ctx, depth)
    return size >= _ALWAYS_KEYED or size * (_ALWAYS - ctx.misses) >= _cost_of_a_probe(ctx)


@machine
def most_without_a_key(ctx: Context) -> int:
    """Return the positions after which a node that seemed small is to be looked up after all."""
    least_keyed = min(_cost_of_a_probe(ctx) // (_ALWAYS + 1 - ctx.misses), _ALWAYS_KEYED)
    return 2 + (least_keyed // _POSITION) ** 2 // 2


@machine
def _cost_of_a_probe(ctx: Context) -> int:
    """Return the cost: 0.4 positions in the first table, and a tenth more each time it doubles."""
    return _POSITION * _ALWAYS // 10 * max(ctx.shared_table.buckets.bit_length() - 12, 4)


@machine
def is_worth_expanding(ctx: Context, depth: int) -> bool:
    return _mean_size(ctx, depth) >= _WORTH_EXPANDING
