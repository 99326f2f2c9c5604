"""The memory of the transposition table, whose format is in `kernel/transposition_table.py`."""

from collections.abc import Callable

from cgframe.errors import MemoryLimitError
from cgframe.runtime.buffers import Buffer
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled.bridge import abi
from cgframe.solvers.compiled.bridge.abi import INFINITY, Context, Table, TableLayout

_FIRST_BYTES = 2 << 20
_WORTH_HELPERS = 32 << 20  # bytes
_HEADROOM = 8 << 20
_SHARE_OF_SPARE = 0.85


class TableMemory:
    """A table that starts small and doubles in place, until a last step takes what is left.

    So until then a search is the same, position for position, whatever memory is free.
    """

    def __init__(self, key_words: int, value_words: int, meter: Meter) -> None:
        self._meter, self.filled, self.lost = meter, 0, 0
        self.layout = TableLayout.holding(key_words, value_words)
        self._claims = Buffer(8 * abi.CLAIM_SLOTS)
        self._buckets, self._may_grow = max(_FIRST_BYTES // self.layout.bucket_bytes, 1), True
        first = self._buckets * self.layout.bucket_bytes
        meter.reserve(2 * first, "the smallest table")
        self.memory = Buffer(first, huge_pages=True)

    def describe_in(self, view: Table) -> None:
        """Fill in a thread's view of the table, with its share of the limits."""
        threads, (filled, lost) = self._meter.threads, self._limits()
        view.address, view.buckets = self.memory.address, self._buckets
        view.claims, view.is_shared = self._claims.address, threads > 1
        view.most_filled = (filled - self.filled) // threads
        view.most_lost = (lost - self.lost) // threads + self._buckets // 16

    def take_counts(self, view: Table) -> None:
        self.filled, self.lost = self.filled + view.filled, self.lost + view.lost
        view.filled = view.lost = 0

    def discount_losses(self) -> None:
        """Count earlier evictions for less, as a search ends: the next may not need its entries."""
        self.lost -= self.lost >> 3

    def drop(self) -> None:
        """Free the memory, so that another table can have it."""
        self.memory = Buffer(self.layout.bucket_bytes)
        self._buckets, self._may_grow = 1, False

    def _limits(self) -> tuple[int, int]:
        """Return the fill and eviction counts past which the table doubles.

        Small entries are hardly missed, and a smaller table is quicker to read and to get.
        """
        if not self._may_grow:
            return INFINITY, INFINITY
        entries = self.layout.ways * self._buckets
        return entries * 3 // 4, 2 * entries

    def grow_if_due(self, split: Callable[..., int], ctx: Context) -> None:
        """Enlarge the table if it is past its limits. An interrupt only loses some entries."""
        filled, lost = self._limits()
        if self.filled <= filled or self.lost <= lost:
            return
        old, bucket_bytes = self._buckets, self.layout.bucket_bytes
        room = int(_SHARE_OF_SPARE * self._meter.spare_bytes()) - _HEADROOM
        room -= self.memory.cost_of_growing(self.memory.size)
        new = old + min(old, room // bucket_bytes)
        self._may_grow = new == 2 * old
        if new < old + old // 8:
            return
        try:
            self.memory.grow(new * bucket_bytes)
        except MemoryLimitError:
            self._may_grow = False
            return
        self._buckets, self.lost = new, 0
        if old * bucket_bytes >= _WORTH_HELPERS:  # clearing pages takes longer than the split
            self.memory.populate(old * bucket_bytes & -_FIRST_BYTES, self._meter.threads - 1)
        self.describe_in(ctx.shared_table)
        for stop in range(old, 0, -abi.SPLIT_AT_ONCE):
            split(0, int(ctx), stop)
            self._meter.check_limits()
