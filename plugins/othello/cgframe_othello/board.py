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
        self.rays = tuple(
            (self.rays_towards(down, right), self.rays_towards(-down, -right))
            for down, right in ((0, 1), (1, -1), (1, 0), (1, 1))
        )

    def rays_towards(self, down: int, right: int) -> tuple[int, ...]:
        """Return for each square those that lie beyond it in one direction."""
        rays = [0] * self.size
        for at in sorted(range(self.size), reverse=(down, right) > (0, 0)):
            row, col = at // self.cols + down, at % self.cols + right
            if 0 <= row < self.rows and 0 <= col < self.cols:
                rays[at] = 1 << (beside := row * self.cols + col) | rays[beside]
        return tuple(rays)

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

    def flips(self, mine: int, theirs: int, square: int) -> int:
        """Return the discs that the mover would flip by taking a square."""
        flips, empty = 0, self.all & ~(mine | theirs)
        for onwards, back in self.rays:
            ray = onwards[square] & self.all
            stop = ray & ~theirs
            stop &= -stop  # the nearest
            flips |= (ray & stop - 1) * (stop & mine != 0)
            ray = back[square] & self.all
            flips |= (ray & -1 << (ray & mine).bit_length()) * (ray & mine > ray & empty)
        return flips

    def after(self, mine: int, theirs: int, square: int) -> tuple[int, int]:
        """Return the opponent's discs and the mover's, once the mover has taken a square."""
        flips = self.flips(mine, theirs, square)
        return theirs ^ flips, mine | flips | 1 << square & self.all
