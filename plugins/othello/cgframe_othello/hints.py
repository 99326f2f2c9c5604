"""Move order by the opponent's replies and by parity, and bounds from discs that cannot flip."""

from cgframe_othello.board import PASS, Board, squares_in

# Empty squares. With fewer, searching is quicker than weighing the moves or finding stable discs.
_WEIGHED_FROM, _STABLE_FROM = 5, 5


class Hints:
    """Orders the moves and bounds the values on a board of one size."""

    def __init__(self, board: Board) -> None:
        self.board, rows, cols = board, board.rows, board.cols

        def from_corner(row: int, col: int) -> tuple[int, int]:
            return min(row, rows - 1 - row), min(col, cols - 1 - col)

        self.corners = board.where(lambda *at: from_corner(*at) == (0, 0))
        self.x_squares = board.where(lambda *at: from_corner(*at) == (1, 1))
        self.quarters = tuple(
            board.where(lambda row, col: (2 * row < rows, 2 * col < cols) == half)  # noqa: B023
            for half in ((False, False), (False, True), (True, False), (True, True))
        )
        sides = board.where(lambda _, col: col in (0, cols - 1))
        ends = board.where(lambda row, _: row in (0, rows - 1))
        # For each axis: its step, and the squares that have no neighbour on one side along it.
        self.rims = (1, sides), (cols - 1, sides | ends), (cols, ends), (cols + 1, sides | ends)

    def candidate_moves(self, mine: int, theirs: int) -> list[int]:
        moves, empty = self.board.moves(mine, theirs), self.board.all & ~(mine | theirs)
        if not moves & moves - 1:
            return [moves.bit_length() - 1 if moves else PASS]
        odd = 0  # the last move in a region tends to keep what it flips
        for quarter in self.quarters:
            odd |= quarter * ((quarter & empty).bit_count() & 1)
        if empty.bit_count() < _WEIGHED_FROM:
            return [*squares_in(moves & odd), *squares_in(moves & ~odd)]
        return sorted(squares_in(moves), key=lambda square: self.cost(mine, theirs, square, odd))

    def cost(self, mine: int, theirs: int, square: int, odd: int) -> int:
        theirs, mine = self.board.after(mine, theirs, square)
        replies = self.board.moves(theirs, mine)
        beside = 0
        for step, crossable in self.board.axes:
            beside |= (mine & crossable) << step | (mine & crossable) >> step
        beside &= self.board.all & ~(mine | theirs)
        return (
            8 * replies.bit_count()
            + 8 * (replies & self.corners).bit_count()
            + beside.bit_count()
            - 8 * (self.corners >> square & 1)
            - 2 * (odd >> square & 1)
            + 4 * (self.x_squares >> square & 1)
        )

    def value_bounds(self, mine: int, theirs: int) -> tuple[int, int]:
        size = self.board.size
        empty = self.board.all & ~(mine | theirs)
        if not empty & empty - 1:
            value = self.last_square(mine, theirs, empty.bit_length() - 1)
            return value, value
        if empty.bit_count() < _STABLE_FROM:
            return -size, size
        return 2 * self.stable(mine).bit_count() - size, size - 2 * self.stable(theirs).bit_count()

    def last_square(self, mine: int, theirs: int, square: int) -> int:
        """Return the value with one square left, which one of the players can take."""
        lead = mine.bit_count() - theirs.bit_count()
        if flips := self.board.flips(mine, theirs, square):
            return lead + 2 * flips.bit_count() + 1
        return lead - 2 * self.board.flips(theirs, mine, square).bit_count() - 1

    def stable(self, discs: int) -> int:
        """Return the discs with the rim or a stable disc of their own beside them on each axis."""
        stable, more = 0, discs & self.corners
        while more != stable:
            stable, more = more, discs
            for step, rim in self.rims:
                more &= rim | stable << step | stable >> step
        return stable
