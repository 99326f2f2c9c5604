"""The table of bounds that the search's threads share.

    bucket:  version | entry | entry | ...         whole cache lines
    entry:   facts | key ... | (low | high)        the last two only with wide values
    facts:   bits 0-19 low, 20-39 high, 40-47 tag, 48-49 searches, 50-55 pass, 56-62 work

The key is the whole state or `table_key`, packed without loss. A writer makes the version odd
while it writes, and a reader discards what it read if the version moved, so no entry is ever
seen torn. `tag` is a few bits of the best child's hash, which survives symmetry where a move
would not. `work` is the logarithm of the search's size; the least is replaced first.
"""

from cgframe.compiler.front.registry import machine
from cgframe.compiler.library.words import (
    high_product,
    load,
    load_acquire,
    prefetch,
    store,
    store_release,
    swap_if,
    unsigned_shift,
)
from cgframe.solvers.compiled.layout import INFINITY, UNKEYED, Job, Record

_NARROW = (1 << 19) - 1
_MIXERS = 0x9E3779B97F4A7C15 - (1 << 64), 0xD6E8FEB86659FD93 - (1 << 64)


@machine
def digest_of(address: int, count: int) -> int:
    digest = 1
    for at in range(count):
        digest ^= load(address, at)
        digest = (digest ^ unsigned_shift(digest, 32)) * _MIXERS[0]
        digest = (digest ^ unsigned_shift(digest, 32)) * _MIXERS[1]
        digest ^= unsigned_shift(digest, 32)
    return digest | 1


@machine
def _bucket(job: Job, digest: int) -> int:
    return job.table + job.bucket_bytes * int(high_product(digest, job.buckets))


@machine
def fetch(job: Job, first: int, end: int) -> None:
    """Ask for some records' buckets. Only requests made back to back overlap their page walks."""
    record = Record(first)
    while int(record) < end:
        prefetch(_bucket(job, record.hash))
        record = Record(record.end)


@machine
def _find(job: Job, bucket: int, key: int) -> int:
    """The address of a key's entry, or 0."""
    entry, size, count, first = bucket + 8, job.entry_bytes, job.key_words, load(key, 0)
    for _ in range(job.ways):
        if load_acquire(entry + 8) == first and load_acquire(entry):
            at = 1
            while at < count and load_acquire(entry + 8 + 8 * at) == load(key, at):
                at += 1
            if at == count:
                return entry
        entry += size
    return 0


@machine
def _bounds(job: Job, entry: int, facts: int) -> tuple[int, int]:
    if job.wide_values:
        end = entry + job.entry_bytes
        return load_acquire(end - 16), load_acquire(end - 8)
    low, high = (facts & 0xFFFFF) - _NARROW, (facts >> 20 & 0xFFFFF) - _NARROW
    return -INFINITY if low == -_NARROW else low, INFINITY if high == _NARROW else high


@machine
def _searches(job: Job, facts: int) -> int:
    """How often the entry's state has been searched in this pass."""
    return facts >> 48 & 3 if facts >> 50 & 63 == job.pass_number & 63 else 0


@machine
def probe(job: Job, record: Record) -> None:
    """Tighten a record's bounds from the table."""
    if record.hash == UNKEYED:
        return
    bucket = _bucket(job, record.hash)
    version = load_acquire(bucket)
    if not (entry := _find(job, bucket, int(record) + Record.SIZE)):
        return
    facts = load_acquire(entry)
    low, high = _bounds(job, entry, facts)
    if version & 1 or load_acquire(bucket) != version:
        return
    record.tag, record.searches = facts >> 40 & 0xFF, _searches(job, facts)
    record.low, record.high = max(record.low, low), min(record.high, high)


@machine
def remember(job: Job, record: Record, low: int, high: int, tag: int, work: int) -> bool:
    """Add what a search found. Returns false if the bounds need wide values."""
    if not job.wide_values and (_NARROW <= abs(low) < INFINITY or _NARROW <= abs(high) < INFINITY):
        return False
    key, bucket = int(record) + Record.SIZE, _bucket(job, record.hash)
    version = load_acquire(bucket)
    if record.hash == UNKEYED:
        return True
    if job.claims and (version & 1 or not swap_if(bucket, version, version + 1)):
        return True
    searches = 1
    if entry := _find(job, bucket, key):
        facts = load(entry, 0)
        old_low, old_high = _bounds(job, entry, facts)
        is_news = low > old_low or high < old_high  # unless another thread did the same search
        searches, work = min(_searches(job, facts) + is_news, 3), max(work, facts >> 56)
        low, high = max(low, old_low), min(high, old_high)
        tag = tag or facts >> 40 & 0xFF
    else:
        entry = bucket + 8
        for way in range(1, job.ways):
            other = bucket + 8 + way * job.entry_bytes
            entry = other if load(other, 0) < load(entry, 0) else entry
        job.filled += load(entry, 0) == 0
        for at in range(job.key_words):
            store_release(entry + 8 + 8 * at, load(key, at))
    facts = tag << 40 | searches << 48 | (job.pass_number & 63) << 50 | work << 56
    if job.wide_values:
        store_release(entry + job.entry_bytes - 16, low)
        store_release(entry + job.entry_bytes - 8, high)
    else:
        facts |= (max(low, -_NARROW) + _NARROW) | (min(high, _NARROW) + _NARROW) << 20
    store_release(entry, facts)
    store_release(bucket, version + 2)
    return True


SPLIT_AT_ONCE = 1 << 18  # buckets


@machine
def split(job_address: int, stop: int) -> None:
    """Move the entries of the buckets just below one to their places in a table twice the size.

    Bucket b parts into 2b and 2b + 1, which are empty by then. No search may be running.
    """
    job = Job(job_address)
    size = job.entry_bytes
    for number in range(stop - 1, max(stop - SPLIT_AT_ONCE, 0) - 1, -1):
        bucket = job.table + job.bucket_bytes * number
        for way in range(job.ways):
            entry = bucket + 8 + way * size
            if (
                load(entry, 0)
                and (goal := _bucket(job, digest_of(entry + 8, job.key_words))) != bucket
            ):
                free, end = goal + 8, goal + 8 + job.ways * size
                while free < end and load(free, 0):
                    free += size
                for at in range(size >> 3 if free < end else 0):
                    store(free, at, load(entry, at))
                store(entry, 0, 0)
