"""The table of bounds that the search's threads share.

    bucket:  version | facts | facts | ... | entry | entry | ...       whole cache lines
    entry:   key ... | bounds ...                   the bounds only if they outgrow the facts
    facts:   bits 0-7 low, 8-15 high, 16-21 move, 22-23 searches, 24-27 pass, 28-31 size

The version and the facts are half words, so a line holds five keys of one word, or three of two.
A key is the whole state or `table_key`, packed without loss. A writer makes the version odd while
it writes, and a reader discards what it read if the version moved, so no entry is ever seen torn.
`move` counts from 1 in the list of moves. `size` is a logarithm; the least is replaced first.
"""

from cgframe.compiler.front.registry import machine, shared
from cgframe.compiler.library.raw_memory import (
    high_product,
    load,
    load_acquire,
    load_half,
    prefetch,
    store,
    store_half,
    store_release,
    swap_half_if,
    unsigned_shift,
)
from cgframe.solvers.compiled.bridge import abi
from cgframe.solvers.compiled.bridge.abi import INFINITY, SPLIT_AT_ONCE, Job, Node, Plan, Table
from cgframe.solvers.compiled.bridge.rule_calls import ask, halt, plan_of

MOVES_TOLD_APART = 63
_MIXERS = 0x9E3779B97F4A7C15 - (1 << 64), 0xD6E8FEB86659FD93 - (1 << 64)
_IN_FACTS, _IN_A_WORD = (1 << 7) - 1, (1 << 31) - 1  # bounds of this size stand for infinity
_FREE_MISFITS = 1000


@machine
def digest_of(address: int, count: int) -> int:
    digest = 1
    for at in range(count):
        digest ^= load(address, at)
        digest = (digest ^ unsigned_shift(digest, 32)) * _MIXERS[0]
    digest ^= unsigned_shift(digest, 29)
    return int(digest * _MIXERS[1]) | 3


@machine
def _bucket(plan: Plan, table: Table, digest: int) -> int:
    return table.address + plan.bucket_bytes * int(high_product(digest, table.buckets))


@machine
def fetch(job: Job, node: Node) -> None:
    prefetch(_bucket(plan_of(job), job.table, node.hash))


@machine
def _facts_at(bucket: int, way: int) -> int:
    return bucket + 4 + 4 * way


@machine
def _entry(plan: Plan, bucket: int, way: int) -> int:
    return bucket + plan.bucket_bytes - 8 * (plan.key_words + plan.value_words) * (way + 1)


@machine
@shared
def make_key(job: Job, node: Node) -> None:
    """Put a node's key on the stack."""
    plan = plan_of(job)
    ask(job, plan.write_key, node, node)
    end = node.key + 8 * plan.key_words
    if node.hash and job.top <= end:
        while job.top < end:
            store(job.top, 0, 0)
            job.top += 8
        node.hash = digest_of(node.key, plan.key_words)
    else:
        node.hash = digest_of(node.key, job.top - node.key >> 3) ^ 1
        job.misfits += 1
        if job.misfits > _FREE_MISFITS + (job.positions >> 6):
            halt(job, abi.WIDEN_KEYS, node)


@machine
def _find(plan: Plan, bucket: int, key: int) -> int:
    """The way that holds a key, or -1. It looks at all, since a branch would be mispredicted."""
    found = -1
    for way in range(plan.ways):
        entry, difference = _entry(plan, bucket, plan.ways - 1 - way), 0
        for at in range(plan.key_words):
            difference |= load_acquire(entry + 8 * at) ^ load(key, at)
        found = found if difference else plan.ways - 1 - way
    return found


@machine
def _bounds(plan: Plan, entry: int, facts: int) -> tuple[int, int]:
    place = entry + 8 * plan.key_words
    if plan.value_words == 2:
        return load_acquire(place), load_acquire(place + 8)
    if plan.value_words:
        both = load_acquire(place)
        low, high, most = both & 0xFFFFFFFF, unsigned_shift(both, 32), _IN_A_WORD
    else:
        low, high, most = facts & 0xFF, facts >> 8 & 0xFF, _IN_FACTS
    return low - most if low else -INFINITY, INFINITY if high == 2 * most else high - most


@machine
def move_in(facts: int) -> int:
    """The index of the remembered move, or -1."""
    return (facts >> 16 & 63) - 1


@machine
def searches_in(job: Job, facts: int) -> int:
    """How often the state has been searched in this pass."""
    return facts >> 22 & 3 if facts >> 24 & 15 == job.pass_number & 15 else 0


@machine
def size_in(facts: int) -> int:
    return 1 << (facts >> 28) >> 1


@machine
@shared
def probe(job: Job, node: Node) -> None:
    """Tighten a node's bounds from the table."""
    if not node.hash & 1:
        return
    plan, bucket = plan_of(job), _bucket(plan_of(job), job.table, node.hash)
    version = load_half(bucket)
    if (way := _find(plan, bucket, node.key)) < 0:
        return
    facts = load_half(_facts_at(bucket, way))
    low, high = _bounds(plan, _entry(plan, bucket, way), facts)
    if facts and not version & 1 and load_half(bucket) == version:
        node.facts, node.low, node.high = facts, max(node.low, low), min(node.high, high)


@machine
def remember(job: Job, node: Node, low: int, high: int) -> None:
    """Add the bounds that a node's search found."""
    plan, bucket = plan_of(job), _bucket(plan_of(job), job.table, node.hash)
    most = _IN_A_WORD if plan.value_words else _IN_FACTS
    if plan.value_words < 2 and not -most < node.best < most:
        halt(job, abi.WIDEN_VALUES, node)
    version = load_half(bucket)
    if job.table.claims and (version & 1 or not swap_half_if(bucket, version, version + 1)):
        return
    move = node.best_index % MOVES_TOLD_APART + 1 if low > -INFINITY else 0
    searches, size = 1, min(node.size.bit_length(), 15)
    way = _find(plan, bucket, node.key)
    if way >= 0 and (facts := load_half(_facts_at(bucket, way))):
        old_low, old_high = _bounds(plan, _entry(plan, bucket, way), facts)
        is_news = low > old_low or high < old_high  # unless another thread did the same search
        searches, size = min(searches_in(job, facts) + is_news, 3), max(size, facts >> 28)
        low, high, move = max(low, old_low), min(high, old_high), move or move_in(facts) + 1
    else:
        way = _least_valuable(plan, bucket)
        lost = size_in(load_half(_facts_at(bucket, way)))
        job.table.filled, job.table.lost = job.table.filled + (not lost), job.table.lost + lost
        for at in range(plan.key_words):
            store_release(_entry(plan, bucket, way) + 8 * at, load(node.key, at))
    facts = move << 16 | searches << 22 | (job.pass_number & 15) << 24 | size << 28
    place = _entry(plan, bucket, way) + 8 * plan.key_words
    if plan.value_words == 2:
        store_release(place, low)
        store_release(place + 8, high)
    elif plan.value_words:
        store_release(place, max(low, -most) + most | min(high, most) + most << 32)
    else:
        facts |= max(low, -most) + most | min(high, most) + most << 8
    store_half(_facts_at(bucket, way), facts)
    store_half(bucket, version + 2)


@machine
def _least_valuable(plan: Plan, bucket: int) -> int:
    """The first empty way, if there is one."""
    least = INFINITY
    for way in range(plan.ways):
        least = min(least, load_half(_facts_at(bucket, way)) << 8 | way)
    return least & 0xFF


@machine
def split(job_address: int, stop: int) -> None:
    """Move the entries of the buckets just below one to their places in a larger table.

    None moves down, so the buckets are taken from the top. No search may be running.
    """
    job = Job(job_address)
    plan, table = plan_of(job), job.shared_table
    for number in range(stop - 1, max(stop - SPLIT_AT_ONCE, 0) - 1, -1):
        bucket = table.address + plan.bucket_bytes * number
        for way in range(plan.ways):
            if facts := load_half(_facts_at(bucket, way)):
                store_half(_facts_at(bucket, way), 0)
                entry = _entry(plan, bucket, way)
                goal = _bucket(plan, table, digest_of(entry, plan.key_words))
                free = _least_valuable(plan, goal)
                for at in range(plan.key_words + plan.value_words):
                    store(_entry(plan, goal, free), at, load(entry, at))
                store_half(_facts_at(goal, free), facts)
