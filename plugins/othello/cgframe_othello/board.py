"""Sets of squares as the bits of an integer, row by row from a1, and the runs that a move flips.

One step along a row, a column or a diagonal is a shift: left to go onwards, and right to go back.
"""

from collections.abc import Callable, Iterator

PASS = -1  # any other move is the number of a square

Discs = tuple[int, int]  # the mover's and the opponent's


def squares_in(squares: int) -> Iterator[int]:
    while squares:
        square = squares.bit_length() - 1
        yield square
        squares ^= 1 << square


class Board:
    """The masks and shifts of a bitboard of one size."""

    def __init__(self, rows: int, cols: int) -> None:
        self.rows, self.cols, self.size = rows, cols, rows * cols
        self.all = (1 << self.size) - 1
        # A run can cross only these along a row, or it would wrap into the next.
        inner = self.where(lambda _, col: 0 < col < cols - 1)
        self.axes = (1, inner), (cols - 1, inner), (cols, self.all), (cols + 1, inner)
        self.doublings = range((max(rows, cols) - 3) // 2)

    def where(self, test: Callable[[int, int], bool]) -> int:
        """Return the squares whose row and column pass a test."""
        return sum(1 << at for at in range(self.size) if test(*divmod(at, self.cols)))

    def runs(self, starts: int, discs: int, step: int) -> tuple[int, int]:
        """Return the unbroken runs of discs from the starts: those onwards, and those back."""
        onwards, back = discs & starts << step, discs & starts >> step
        onwards, back = onwards | discs & onwards << step, back | discs & back >> step
        pairs = discs & discs >> step
        for _ in self.doublings:  # each two discs further
            onwards |= pairs << step & onwards << 2 * step
            back |= pairs & back >> 2 * step
        return onwards, back

    def moves(self, mine: int, theirs: int) -> int:
        ends = 0
        for step, crossable in self.axes:
            onwards, back = self.runs(mine, theirs & crossable, step)
            ends |= onwards << step | back >> step
        return ends & self.all & ~(mine | theirs)

    def after(self, mine: int, theirs: int, square: int) -> tuple[int, int]:
        """Return the opponent's discs and the mover's, once the mover has taken a square."""
        disc, flips = 1 << square & self.all, 0
        for step, crossable in self.axes:
            onwards, back = self.runs(disc, theirs & crossable, step)
            flips |= onwards * (onwards & mine >> step != 0) | back * (back >> step & mine != 0)
        return theirs ^ flips, mine | flips | disc
