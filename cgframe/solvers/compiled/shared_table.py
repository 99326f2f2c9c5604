"""The size and format of the kernel's table; `numba_side/table.py` has its layout."""

from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from cgframe.runtime import machine
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled import layout as at
from cgframe.solvers.compiled.buffers import Buffer

_FIRST_BYTES = 2 << 20
_CACHE_LINE_WORDS = 8
_SPLIT_AT_ONCE = 1 << 18  # buckets
_HEADROOM = 8 << 20


class SharedTable:
    """It starts small and narrow, and doubles in place until it fills its share of the memory."""

    def __init__(self, key_words: int, lowest: int, highest: int, meter: Meter) -> None:
        self._key_words, self._meter = key_words, meter
        self._bias = max(lowest, -at.LARGEST)
        self._wide_values = False
        self._choose_fields((highest - lowest).bit_length())

    def widen_keys(self) -> None:
        self._choose_fields(self._field_bits + 1)

    def widen_values(self) -> None:
        self._wide_values = True
        self._allocate()

    def describe_in(self, job: NDArray[Any]) -> None:
        job[[at.TABLE, at.BUCKETS, at.BUCKET_WORDS, at.WAYS]] = (
            self.memory.address, self._buckets, self._bucket_words, self._ways,
        )  # fmt: skip
        job[[at.PACKED_WORDS, at.FIELD_BITS, at.FIELD_BIAS, at.WIDE_VALUES]] = (
            self._packed_words, self._field_bits, self._bias, self._wide_values,
        )  # fmt: skip

    def wants_to_grow(self, unreported: int) -> bool:
        return (
            self._buckets < self._most_buckets
            and 5 * (self.filled + unreported) > 3 * self._ways * self._buckets
        )

    def grow(self, kernel: Callable[..., int], job: NDArray[Any]) -> None:
        """If this is interrupted, some entries are not found again; all stay true."""
        old = self._buckets
        if not self._meter.fits(8 * self._bucket_words * old):  # something else took the memory
            self._most_buckets = old
            return
        self._buckets *= 2
        self.describe_in(job)
        for stop in range(old, 0, -_SPLIT_AT_ONCE):
            kernel(job.ctypes.data, at.SPLIT, max(stop - _SPLIT_AT_ONCE, 0), stop)
            self._meter.tick(0)

    def _choose_fields(self, least_bits: int) -> None:
        """The fewest words that hold the key, with fields as wide as those words allow."""
        self._packed_words = max(-(-self._key_words // max(64 // max(least_bits, 1), 1)), 1)
        self._field_bits = 64 // max(-(-self._key_words // self._packed_words), 1)
        self._allocate()

    def _allocate(self) -> None:
        self.memory, self.filled = Buffer(8), 0  # frees the old table
        entry_words = 1 + self._packed_words + 2 * self._wide_values
        self._bucket_words = -(-(1 + 2 * entry_words) // _CACHE_LINE_WORDS) * _CACHE_LINE_WORDS
        self._ways = (self._bucket_words - 1) // entry_words
        bucket_bytes = 8 * self._bucket_words
        self._meter.reserve(_FIRST_BYTES + _HEADROOM, "the smallest table")
        # Untouched memory is free, except under a limit on the address space.
        room = min(0.9 * self._meter.spare_bytes(), 0.75 * machine.available_bytes())
        most = max(int(room) - _HEADROOM, _FIRST_BYTES)
        doublings = (most // _FIRST_BYTES).bit_length() - 1
        self._buckets = most // bucket_bytes >> doublings
        self._most_buckets = self._buckets << doublings
        self.memory = Buffer(self._most_buckets * bucket_bytes, huge_pages=True)
