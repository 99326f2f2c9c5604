"""Cram: an impartial game that falls apart into independent regions."""

from functools import cached_property, lru_cache

import attrs
from attrs.validators import ge

from cgframe import Step


@attrs.frozen
class Cram:
    """Cover two empty cells, side by side or one above the other. A player who cannot loses.

    A state is the empty cells and a move is the two that are covered, as bits. A spare bit after
    each row keeps a shift from wrapping into the next.
    """

    rows: int = attrs.field(default=3, validator=ge(1))
    cols: int = attrs.field(default=6, validator=ge(1))

    @cached_property
    def stride(self) -> int:
        return self.cols + 1

    def initial_state(self) -> int:
        full_row = (1 << self.cols) - 1
        return sum(full_row << row * self.stride for row in range(self.rows))

    def legal_moves(self, state: int) -> list[int]:
        dominoes = []
        for step in (1, self.stride):
            starts = state & state >> step
            while starts:
                cell = starts & -starts
                dominoes.append(cell | cell << step)
                starts ^= cell
        return dominoes

    def play(self, state: int, domino: int) -> Step[int]:
        return Step(state ^ domino)

    def final_gain(self, state: int) -> int:
        return -1

    def independent_parts(self, state: int) -> list[int]:
        """The regions with room for a domino, each in a form that its mirror images share."""
        stride = self.stride
        left = state & (state << 1 | state >> 1 | state << stride | state >> stride)
        parts = []
        while left:
            region, grown = 0, left & -left
            while grown != region:
                region = grown
                # The carry of the sum runs along a whole row in one step.
                along = (left + region) ^ left | region >> 1
                grown = left & (region | along | region << stride | region >> stride)
            parts.append(least_image(region, stride))
            left ^= region
        return parts


@lru_cache(maxsize=1 << 18)  # the same regions are cut off again and again
def least_image(region: int, stride: int) -> int:
    """The least of a connected region's four mirror images, each shifted to the corner."""
    full_row = (1 << stride) - 1
    region >>= ((region & -region).bit_length() - 1) // stride * stride
    flipped = columns = 0
    rest = region
    while rest:
        row = rest & full_row
        flipped = flipped << stride | row
        columns |= row
        rest >>= stride
    margin = (columns & -columns).bit_length() - 1
    region, flipped = region >> margin, flipped >> margin
    # Reversing all the bits from corner to corner turns a shape by half a turn.
    span = (region.bit_length() - 1) // stride * stride + columns.bit_length() - margin
    return min(region, flipped, reversed_bits(region, span), reversed_bits(flipped, span))


def reversed_bits(bits: int, span: int) -> int:
    return int(bin(bits)[:1:-1], 2) << span - bits.bit_length()
