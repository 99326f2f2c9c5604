"""The size and format of the kernel's table; `table.py` has its layout."""

from collections.abc import Callable
from typing import NamedTuple

from cgframe.runtime import machine
from cgframe.runtime.buffers import Buffer
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled.layout import CLAIM_SLOTS, INFINITY, SPLIT_AT_ONCE, Job, Table

_FIRST_BYTES = 2 << 20
_CACHE_LINE_BYTES = 64
_HALF_WORD_BYTES = 4
_HEADROOM = 8 << 20


class TableLayout(NamedTuple):
    key_words: int
    value_words: int
    ways: int
    bucket_bytes: int

    @classmethod
    def holding(cls, key_words: int, value_words: int) -> "TableLayout":
        entry = _HALF_WORD_BYTES + 8 * (key_words + value_words)
        bucket = -(-(_HALF_WORD_BYTES + 2 * entry) // _CACHE_LINE_BYTES) * _CACHE_LINE_BYTES
        return cls(key_words, value_words, (bucket - _HALF_WORD_BYTES) // entry, bucket)


class SharedTable:
    """It starts small, and doubles in place until it fills its share of the memory."""

    def __init__(self, key_words: int, value_words: int, meter: Meter) -> None:
        self._meter, self.filled, self.lost = meter, 0, 0
        self.layout = TableLayout.holding(key_words, value_words)
        self._claims = Buffer(8 * CLAIM_SLOTS)
        bucket_bytes = self.layout.bucket_bytes
        first = max(_FIRST_BYTES, bucket_bytes)
        meter.reserve(first + _HEADROOM, "the smallest table")
        # Untouched memory is free, except under a limit on the address space.
        room = min(0.9 * meter.spare_bytes(), 0.75 * machine.available_bytes())
        most = max(int(room) - _HEADROOM, first)
        doublings = (most // first).bit_length() - 1
        self._buckets = most // bucket_bytes >> doublings
        self._most_buckets = self._buckets << doublings
        self.memory = Buffer(self._most_buckets * bucket_bytes, huge_pages=True)

    def describe_in(self, view: Table) -> None:
        threads, (filled, lost) = self._meter.threads, self._limits()
        view.address, view.buckets = self.memory.address, self._buckets
        view.claims = self._claims.address if threads > 1 else 0
        view.most_filled = (filled - self.filled) // threads
        view.most_lost = (lost - self.lost) // threads + self._buckets // 16

    def take_counts(self, view: Table) -> None:
        self.filled, self.lost = self.filled + view.filled, self.lost + view.lost
        view.filled = view.lost = 0

    def drop(self) -> None:
        """Free the memory, so that another table can have it."""
        self.memory = Buffer(self.layout.bucket_bytes)
        self._buckets = self._most_buckets = 1

    def _limits(self) -> tuple[int, int]:
        """It grows once it is this full, and has lost entries of this size in all.

        Small entries are hardly missed, and a smaller table is quicker to read and to get.
        """
        if self._buckets == self._most_buckets:
            return INFINITY, INFINITY
        entries = self.layout.ways * self._buckets
        return entries // 2, 2 * entries

    def wants_to_grow(self) -> bool:
        filled, lost = self._limits()
        return self.filled > filled and self.lost > lost

    def grow(self, split: Callable[..., int], job: Job) -> None:
        """If this is interrupted, some entries are not found again; all stay true."""
        old = self._buckets
        if not self._meter.fits(self.layout.bucket_bytes * old):  # something else took the memory
            self._most_buckets = old
            return
        job.shared_table.buckets = self._buckets = 2 * old
        self.lost = 0
        for stop in range(old, 0, -SPLIT_AT_ONCE):
            split(0, int(job), stop)
            self._meter.tick(0)
