"""The size and format of the kernel's table; `table.py` has its layout."""

from collections.abc import Callable

from cgframe.runtime import machine
from cgframe.runtime.buffers import Buffer
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled.layout import Job
from cgframe.solvers.compiled.table import SPLIT_AT_ONCE

_FIRST_BYTES = 2 << 20
_CACHE_LINE_BYTES = 64
_HEADROOM = 8 << 20


class SharedTable:
    """It starts small, and doubles in place until it fills its share of the memory."""

    def __init__(self, key_words: int, meter: Meter, *, wide_values: bool = False) -> None:
        self._meter, self.wide_values, self.filled = meter, wide_values, 0
        self._entry_bytes = entry = 8 * (1 + key_words + 2 * wide_values)
        self._bucket_bytes = -(-(8 + 2 * entry) // _CACHE_LINE_BYTES) * _CACHE_LINE_BYTES
        self._ways = (self._bucket_bytes - 8) // entry
        first = max(_FIRST_BYTES, self._bucket_bytes)
        meter.reserve(first + _HEADROOM, "the smallest table")
        # Untouched memory is free, except under a limit on the address space.
        room = min(0.9 * meter.spare_bytes(), 0.75 * machine.available_bytes())
        most = max(int(room) - _HEADROOM, first)
        doublings = (most // first).bit_length() - 1
        self._buckets = most // self._bucket_bytes >> doublings
        self._most_buckets = self._buckets << doublings
        self.memory = Buffer(self._most_buckets * self._bucket_bytes, huge_pages=True)

    def describe_in(self, job: Job) -> None:
        job.table, job.buckets, job.ways = self.memory.address, self._buckets, self._ways
        job.bucket_bytes, job.entry_bytes = self._bucket_bytes, self._entry_bytes
        job.wide_values = self.wide_values

    def drop(self) -> None:
        """Free the memory, so that another table can have it."""
        self.memory = Buffer(self._bucket_bytes)
        self._buckets = self._most_buckets = 1

    def wants_to_grow(self, unreported: int) -> bool:
        return (
            self._buckets < self._most_buckets
            and 5 * (self.filled + unreported) > 3 * self._ways * self._buckets
        )

    def grow(self, split: Callable[..., int], job: Job) -> None:
        """If this is interrupted, some entries are not found again; all stay true."""
        old = self._buckets
        if not self._meter.fits(self._bucket_bytes * old):  # something else took the memory
            self._most_buckets = old
            return
        self._buckets *= 2
        self.describe_in(job)
        for stop in range(old, 0, -SPLIT_AT_ONCE):
            split(0, int(job), stop)
            self._meter.tick(0)
