"""Sets of cells as the bits of an integer, and the lines of four among them.

6 13 20 27 34 41 48     A spare bit above each column keeps a line from running on into the
5 12 19 26 33 40 47     next. One step up is a shift by 1, one to the right a shift by 7, and
.  .  .  .  .  .  .     the diagonals are shifts by 6 and 8.
0  7 14 21 28 35 42
"""

Stones = tuple[int, int]  # the mover's and the opponent's


class Grid:
    """The masks and shifts of a bitboard of one size."""

    def __init__(self, rows: int, cols: int) -> None:
        self.rows, self.cols = rows, cols
        self.size, self.stride = rows * cols, rows + 1
        self.columns = tuple((1 << rows) - 1 << self.stride * col for col in range(cols))
        self.cells = sum(self.columns)
        self.bottom = sum(1 << self.stride * col for col in range(cols))
        self.slants = self.stride - 1, self.stride, self.stride + 1
        self.steps = 1, *self.slants
        self.middle_first = sorted(range(cols), key=lambda col: abs(2 * col + 1 - cols))
        # The top row, and every second one below it.
        self.follow_up_rows = sum(self.bottom << row for row in range(rows - 1, -1, -2))
        self.merit = [*map(self._merit, range(self.stride * cols))]

    def _merit(self, bit: int) -> int:
        """Score a cell of an empty board by the lines through it, its row and its column."""
        lines = (
            sum(1 << start + step * place for place in range(4))
            for step in self.steps
            for start in range(bit, max(bit - 4 * step, -1), -step)
        )
        from_middle = abs(2 * (bit // self.stride) + 1 - len(self.columns))
        through = sum(line & self.cells == line for line in lines)
        return through + 3 * (self.follow_up_rows >> bit & 1) - from_middle

    def playable(self, taken: int) -> int:
        """Return each column's first empty cell, which adding its lowest bit carries into."""
        return taken + self.bottom & self.cells

    def has_four(self, stones: int) -> bool:
        starts = 0
        for step in self.steps:
            pairs = stones & stones >> step
            starts |= pairs & pairs >> 2 * step
        return starts != 0

    def in_fours(self, cells: int) -> int:
        """Return the cells that lie in a line of four of the given cells."""
        found = 0
        for step in self.steps:
            pairs = cells & cells >> step
            starts = pairs & pairs >> 2 * step
            pairs = starts | starts << 2 * step
            found |= pairs | pairs << step
        return found

    def threats(self, stones: int, taken: int) -> int:
        """Return the empty cells that would give these stones a line of four."""
        found = (stones & stones >> 1 & stones >> 2) << 3
        for step in self.slants:
            pairs = stones & stones >> step
            threes = pairs & stones >> 2 * step
            found |= threes >> step | threes << 3 * step
            found |= (stones & pairs >> 2 * step) << step | (pairs & stones >> 3 * step) << 2 * step
        return found & self.cells & ~taken

    def mirrored(self, bits: int) -> int:
        image = 0
        for _ in self.columns:
            image, bits = image << self.stride | bits & (1 << self.stride) - 1, bits >> self.stride
        return image
