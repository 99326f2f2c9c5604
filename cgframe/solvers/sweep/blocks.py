"""A claim game's table as blocks: their points, their integer type, and the order to solve them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from cgframe.game.claims import bits_of, points_of, subset_points
from cgframe.game.rules import Rules
from cgframe.solvers.sweep import numpy_kernel
from cgframe.solvers.sweep.numpy_kernel import Block

TYPES = ("int8", "int16", "int32", "int64", "object")
SETS_BEFORE_VECTORS = 1 << 20  # less work does not repay loading the vector kernel


class TooNarrowError(Exception):
    """A number did not fit the table's type, so the table must be made again with a wider one."""


@attrs.frozen
class Layout:
    """The sets that add some of `items` to `taken`. Bit j of a set's index stands for `items[j]`.

    Values must keep within half of the type's range, and points within a quarter of it around
    `centre`. Then no move's worth can overflow, so the first value that is too large is still
    right, and is seen. Points are stored wrapped, as only their differences matter.
    """

    taken: int
    items: tuple[int, ...]
    block_bits: int
    dtype: str
    centre: int

    @classmethod
    def plan(cls, rules: Rules, taken: int, items: Sequence[int], block_bits: int) -> "Layout":
        """The layout with the narrowest type that holds the total of the points."""
        first = points_of(rules, taken)
        last = points_of(rules, taken + sum(1 << item for item in items))
        dtype = next(t for t in TYPES if t == "object" or abs(last - first) <= np.iinfo(t).max // 2)
        return cls(taken, tuple(items), min(block_bits, len(items)), dtype, (first + last) // 2)

    def widened(self) -> "Layout":
        return attrs.evolve(self, dtype=TYPES[TYPES.index(self.dtype) + 1])

    @property
    def blocks(self) -> int:
        return 1 << len(self.items) - self.block_bits

    @property
    def block_size(self) -> int:
        return 1 << self.block_bits

    @property
    def bytes_per_set(self) -> int:
        """The memory for one set's value and points."""
        return 2 * (64 if self.dtype == "object" else np.dtype(self.dtype).itemsize)

    @property
    def scratch_bytes(self) -> int:
        """An allowance for the temporary arrays of one thread, the game's included."""
        return self.block_size * (16 + 2 * self.bytes_per_set)

    def state_at(self, index: int) -> int:
        return self.taken + sum(1 << self.items[bit] for bit in bits_of(index))

    def above(self, block: int) -> list[int]:
        """The blocks that one more high item leads to."""
        return with_one_more_bit(block, self.blocks)

    def points(self, rules: Rules, block: int) -> NDArray[Any]:
        first = self.state_at(block << self.block_bits)
        points = subset_points(rules, first, self.items[: self.block_bits])
        if self.dtype == "object":
            return points.astype(int if points.dtype == bool else points.dtype).astype(object)
        self._require_within(points, self.centre, np.iinfo(self.dtype).max // 4 + 1)
        if points.dtype == object:
            points = (points % (1 << 64)).astype(np.uint64)
        return np.ascontiguousarray(points, self.dtype)

    def settle(self, block: Block, above: Sequence[Block], *, vectors: bool) -> None:
        """Fill in a block's values; with the vector kernel, if asked and if it takes the block."""
        if vectors and self.dtype != "object" and self.block_bits >= 5:
            from cgframe.solvers.sweep import vector_kernel

            vector_kernel.settle(block, above)
        else:
            numpy_kernel.settle(block, above)
        if self.dtype != "object":
            self._require_within(block.values, 0, np.iinfo(self.dtype).max // 2)

    @staticmethod
    def _require_within(array: NDArray[Any], centre: int, reach: int) -> None:
        if int(array.min()) < centre - reach or int(array.max()) > centre + reach:
            raise TooNarrowError


def with_one_more_bit(number: int, count: int) -> list[int]:
    """The numbers below a power of two that `number` depends on."""
    return [number | 1 << bit for bit in bits_of(number ^ count - 1)]


def waves(count: int) -> list[list[int]]:
    """The numbers below a power of two, in groups that depend only on earlier groups."""
    groups: list[list[int]] = [[] for _ in range(count.bit_length())]
    for number in reversed(range(count)):
        groups[-1 - number.bit_count()].append(number)
    return groups


def run_waves(
    job: Callable[[int], None], groups: Iterable[list[int]], threads: int
) -> Iterator[None]:
    """Run a job for each number, a group at a time. Yields as each one ends."""
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(threads)
    try:
        for group in groups:
            yield from pool.map(job, group)
    finally:
        pool.shutdown(cancel_futures=True)
