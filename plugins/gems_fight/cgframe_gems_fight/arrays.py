"""Count the stones made by every subset of some bags, as one array."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cgframe import subset_sums

_ROW_BITS = 13


def stones_of_subsets(
    start: list[int], added: list[list[int]], bags: int, gems_per_stone: int
) -> NDArray[Any]:
    """Count each subset's stones. Colour c has `start[c]` gems cooking, `added[c][j]` in bag j.

    The bags are split into low and high. A colour's stones are those of each half alone, and
    one more if the two remainders together make one.
    """
    most = sum(
        (first + sum(more)) // gems_per_stone for first, more in zip(start, added, strict=True)
    )
    stones = np.zeros(
        (1 << max(bags - _ROW_BITS, 0), 1 << min(bags, _ROW_BITS)), np.min_scalar_type(most)
    )
    by_row, by_column = np.zeros_like(stones[:, 0]), np.zeros_like(stones[0])
    carry = np.empty(stones.shape, bool)
    for first, more in zip(start, added, strict=True):
        narrow = np.min_scalar_type(first + sum(more) + gems_per_stone)
        low = subset_sums(more[:_ROW_BITS], first).astype(narrow)
        high = subset_sums(more[_ROW_BITS:]).astype(narrow)
        low_stones, high_stones = low // gems_per_stone, high // gems_per_stone
        by_column += low_stones.astype(stones.dtype)
        by_row += high_stones.astype(stones.dtype)
        lacking = gems_per_stone - high % gems_per_stone
        np.greater_equal(low - low_stones * gems_per_stone, lacking[:, None], out=carry)
        stones += carry.view(np.uint8)
    stones += by_column
    stones += by_row[:, None]
    return stones.reshape(-1)
