"""The table of bounds that the search's threads share.

    bucket:  version | meta | meta | ... | entry | entry | ...         whole cache lines
    entry:   key ... | bounds ...                   the bounds only if they outgrow the meta
    meta:    bits 0-10 low, 11-21 high, 22-23 searches, 24-27 pass, 28-31 size

The version and the metadata are half words: a line holds five one-word keys, or three of two.
A key is the whole state or `table_key`, packed without loss. A writer makes the version odd while
it writes, and a reader discards what it read if the version moved, so no entry is ever seen torn.
`size` is a logarithm; the least is replaced first. No best move is kept: the moves that failed
before it have their own entries, and one that was enough for an easy target misleads a harder test.
"""

from cgframe.compiler.front.registry import machine, shared
from cgframe.compiler.library import raw_memory
from cgframe.compiler.library.raw_memory import load, load_acquire, load_half, store_release
from cgframe.solvers.compiled.alpha_beta.kernel import lanes
from cgframe.solvers.compiled.bridge import abi
from cgframe.solvers.compiled.bridge.abi import INFINITY, Context, Node, Plan, Table
from cgframe.solvers.compiled.bridge.keys import hash_of, pack_key
from cgframe.solvers.compiled.bridge.rule_calls import halt, plan_of

_IN_META, _IN_A_WORD = (1 << 10) - 1, (1 << 31) - 1  # bounds of this size stand for infinity
_FREE_KEY_OVERFLOWS = 1000


@machine
def _bucket(plan: Plan, table: Table, digest: int) -> int:
    return table.address + plan.bucket_bytes * int(raw_memory.high_product(digest, table.buckets))


@machine
def fetch(ctx: Context, node: Node) -> None:
    bucket = _bucket(plan_of(ctx), ctx.table, node.hash)
    for line in range(0, plan_of(ctx).bucket_bytes, 64):
        raw_memory.prefetch(bucket + line)


@machine
def _meta_at(bucket: int, way: int) -> int:
    return bucket + 4 + 4 * way


@machine
def _entry(plan: Plan, bucket: int, way: int) -> int:
    return bucket + plan.bucket_bytes - 8 * (plan.key_words + plan.value_words) * (way + 1)


@machine
@shared
def make_key(ctx: Context, node: Node) -> None:
    """Give a node its key and hash. A key that overflows gets an even hash, and no entry."""
    if pack_key(ctx, node):
        node.hash = hash_of(node.key, plan_of(ctx).key_words)
    else:
        node.hash = hash_of(node.key, ctx.top - node.key >> 3) ^ 1
        ctx.key_overflows += 1
        if ctx.key_overflows > _FREE_KEY_OVERFLOWS + (ctx.positions >> 6):
            halt(ctx, abi.WIDEN_KEYS, node)


@machine
def _find(plan: Plan, bucket: int, key: int) -> int:
    """Return the way that holds a key, or -1. It tries all, as a branch would be mispredicted."""
    found = -1
    for way in range(plan.ways):
        entry, difference = _entry(plan, bucket, plan.ways - 1 - way), 0
        for at in range(plan.key_words):
            difference |= load_acquire(entry + 8 * at) ^ load(key, at)
        found = found if difference else plan.ways - 1 - way
    return found


@machine
def _bounds(plan: Plan, entry: int, meta: int) -> tuple[int, int]:
    """Decode an entry's lower and upper bounds."""
    place = entry + 8 * plan.key_words
    if plan.value_words == 2:
        return load_acquire(place), load_acquire(place + 8)
    if plan.value_words:
        both = load_acquire(place)
        low, high, most = both & 0xFFFFFFFF, raw_memory.unsigned_shift(both, 32), _IN_A_WORD
    else:
        low, high, most = meta & 0x7FF, meta >> 11 & 0x7FF, _IN_META
    return low - most if low else -INFINITY, INFINITY if high == 2 * most else high - most


@machine
def searches_in(ctx: Context, meta: int) -> int:
    """Return how often the state has been searched in this pass."""
    return meta >> 22 & 3 if meta >> 24 & 15 == ctx.pass_number & 15 else 0


@machine
def size_in(meta: int) -> int:
    return 1 << (meta >> 28) >> 1


@machine
@shared
def probe(ctx: Context, node: Node) -> None:
    """Tighten a node's bounds from the table."""
    if not node.hash & 1:
        return
    plan, bucket = plan_of(ctx), _bucket(plan_of(ctx), ctx.table, node.hash)
    version = load_half(bucket)
    if (way := _find(plan, bucket, node.key)) < 0:
        return
    meta = load_half(_meta_at(bucket, way))
    low, high = _bounds(plan, _entry(plan, bucket, way), meta)
    if meta and not version & 1 and load_half(bucket) == version:
        node.meta, node.low, node.high = meta, max(node.low, low), min(node.high, high)


@machine
@shared
def save(ctx: Context, node: Node, low: int, high: int) -> None:
    """Store the bounds that a node's search found, unless another thread is writing its bucket."""
    plan, bucket = plan_of(ctx), _bucket(plan_of(ctx), ctx.table, node.hash)
    most = _IN_A_WORD if plan.value_words else _IN_META
    if plan.value_words < 2 and not -most < node.best < most:
        halt(ctx, abi.WIDEN_VALUES, node)
    version = load_half(bucket)
    is_shared = ctx.table.is_shared
    if is_shared and (version & 1 or not raw_memory.swap_half_if(bucket, version, version + 1)):
        return
    searches, size = 1, min(node.size.bit_length(), 15)
    way = _find(plan, bucket, node.key)
    if way >= 0 and (meta := load_half(_meta_at(bucket, way))):
        old_low, old_high = _bounds(plan, _entry(plan, bucket, way), meta)
        is_tighter = low > old_low or high < old_high  # unless another did the same search
        if not is_tighter:
            lanes.note_repeat(ctx)
        searches, size = min(searches_in(ctx, meta) + is_tighter, 3), max(size, meta >> 28)
        low, high = max(low, old_low), min(high, old_high)
    else:
        way = _least_valuable(plan, bucket)
        lost = size_in(load_half(_meta_at(bucket, way)))
        ctx.table.filled, ctx.table.lost = ctx.table.filled + (not lost), ctx.table.lost + lost
        for at in range(plan.key_words):
            store_release(_entry(plan, bucket, way) + 8 * at, load(node.key, at))
    meta = searches << 22 | (ctx.pass_number & 15) << 24 | size << 28
    place = _entry(plan, bucket, way) + 8 * plan.key_words
    if plan.value_words == 2:
        store_release(place, low)
        store_release(place + 8, high)
    elif plan.value_words:
        store_release(place, max(low, -most) + most | min(high, most) + most << 32)
    else:
        meta |= max(low, -most) + most | min(high, most) + most << 11
    raw_memory.store_half(_meta_at(bucket, way), meta)
    raw_memory.store_half(bucket, version + 2)


@machine
def _least_valuable(plan: Plan, bucket: int) -> int:
    """Return the way to replace: the first empty one, or else that of the smallest search."""
    least = INFINITY
    for way in range(plan.ways):
        least = min(least, load_half(_meta_at(bucket, way)) << 8 | way)
    return least & 0xFF


@machine
def split(ctx_address: int, stop: int) -> None:
    """Move the entries of the buckets just below one to their places in a larger table.

    None moves down, so the buckets are taken from the top. No search may be running.
    """
    ctx = Context(ctx_address)
    plan, table = plan_of(ctx), ctx.shared_table
    for number in range(stop - 1, max(stop - abi.SPLIT_AT_ONCE, 0) - 1, -1):
        bucket = table.address + plan.bucket_bytes * number
        for way in range(plan.ways):
            if meta := load_half(_meta_at(bucket, way)):
                raw_memory.store_half(_meta_at(bucket, way), 0)
                entry = _entry(plan, bucket, way)
                goal = _bucket(plan, table, hash_of(entry, plan.key_words))
                free = _least_valuable(plan, goal)
                for at in range(plan.key_words + plan.value_words):
                    raw_memory.store(_entry(plan, goal, free), at, load(entry, at))
                raw_memory.store_half(_meta_at(goal, free), meta)
