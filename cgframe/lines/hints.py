"""Hints for games of lines and shapes: symmetry, bounds and the chain rules.

A shape is a mask of its lines, and `free` is the mask of the lines not yet drawn. A chain is a
run of shapes that each lack two lines, joined by those lines.
"""

from cgframe.lines.board import CHUNK_BITS, Board


def least_image(board: Board, state: int) -> int:
    """Return a key shared by all states that differ by symmetry or by interchangeable lines."""
    for first, second in board.twins:
        state ^= (first | second) * (state & (first | second) == second)
    least, count = state, len(board.symmetries)
    for symmetry in range(count):
        image = 0
        for chunk in range((len(board.lines) + CHUNK_BITS - 1) // CHUNK_BITS):
            bits = state >> chunk * CHUNK_BITS & (1 << CHUNK_BITS) - 1
            image |= board.images[(chunk << CHUNK_BITS | bits) * count + symmetry]
        least = min(least, image)
    return least


def chain_key(board: Board, state: int) -> tuple[int, int]:
    """Return the key after taking the shapes that lead into no chain, and how many those are."""
    free, taken = board.all_lines & ~state, 0
    while ready := _unclosed_and_ready(board, free)[1]:
        line, beyond = _way_out(board, free, ready)
        if (lacking := (beyond & free).bit_count()) == 2:
            break
        free, taken = free & ~(1 << line), taken + 1 + (lacking == 1)
    return least_image(board, board.all_lines & ~free), taken


def _unclosed_and_ready(board: Board, free: int) -> tuple[int, int]:
    """Return the shapes that lack any lines, and those that lack just one, as masks of shapes."""
    once = twice = 0
    for chunk in range((len(board.lines) + CHUNK_BITS - 1) // CHUNK_BITS):
        bits = free >> chunk * CHUNK_BITS & (1 << CHUNK_BITS) - 1
        some, several = board.shapes_touched[chunk << CHUNK_BITS | bits]
        once, twice = once | some, twice | several | once & some
    return once, once & ~twice


def _way_out(board: Board, free: int, ready: int) -> tuple[int, int]:
    """Return the line that the first ready shape lacks, and the shape beyond it, or 0."""
    shape = board.shapes[_lowest(ready)]
    line = _lowest(shape & free)
    return line, shape ^ board.borders[line]


def value_bounds(board: Board, state: int) -> tuple[int, int]:
    unclosed = _unclosed_and_ready(board, board.all_lines & ~state)[0].bit_count()
    return -unclosed, unclosed


def chain_bounds(board: Board, state: int) -> tuple[int, int]:
    """Return bounds that are tighter than `value_bounds` once a chain has been opened."""
    free = board.all_lines & ~state
    unclosed, ready = _unclosed_and_ready(board, free)
    count = unclosed.bit_count()
    if ready and (lead := _sure_lead(board, free, ready)) >= 0:
        return lead + (lead + count) % 2, count
    return -count, count


def _sure_lead(board: Board, free: int, ready: int) -> int:
    """Count the shapes of an opened chain, less those that keeping control would cost.

    Whoever may take a chain's last two shapes, or a loop's last four, or else leave them, gets
    opposite results from there on, and so at least a draw.
    """
    (line, shape), count = _way_out(board, free, ready), 1
    while (shape & free).bit_count() == 2:
        line = _lowest(shape & free & ~(1 << line))
        shape, count = shape ^ board.borders[line], count + 1
    return count - 3 if (shape & free).bit_count() == 1 else count - 2


def candidate_moves(board: Board, state: int) -> list[int]:
    free = board.all_lines & ~state
    if not board.has_chains:
        closing = 0
        for shape in board.shapes:
            closing |= shape & free if (shape & free).bit_count() == 1 else 0
        return _lines(board, closing) + _lines(board, free & ~closing)
    if ready := _unclosed_and_ready(board, free)[1]:
        return _captures(board, free, ready)
    giving = joining = 0
    for shape in board.shapes:
        lacking = shape & free
        lacking *= lacking.bit_count() == 2
        giving, joining = giving | lacking, joining | giving & lacking
    moves = _lines(board, free & ~giving) if free & ~giving else []
    _add_sacrifices(moves, board, free, giving, joining)
    return moves


def _lines(board: Board, mask: int) -> list[int]:
    return [line for line in board.centre_first if mask >> line & 1]


def _lowest(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


def _captures(board: Board, free: int, ready: int) -> list[int]:
    """List the captures. Only a chain's last two shapes or a loop's last four may be declined."""
    takes, declines = [], []
    while ready:
        line, second = _way_out(board, free, ready)
        ready &= ready - 1
        if (second & free).bit_count() != 2:
            return [line]
        middle = _lowest(second & free & ~(1 << line))
        third = second ^ board.borders[middle]
        lacking = (third & free).bit_count()
        if lacking == 1:
            return [line]
        if lacking == 2:
            fourth = third ^ board.borders[_lowest(third & free & ~(1 << middle))]
            if (fourth & free).bit_count() != 1:
                return [line]
        takes.append(line)
        if middle not in declines:
            declines.append(middle)
    return declines + takes


def _add_sacrifices(moves: list[int], board: Board, free: int, giving: int, joining: int) -> None:
    """Add one way to open each chain, shortest chain first.

    All ways are equal, except that a chain of two is best opened in the middle, where the
    opponent cannot decline it.
    """
    by_length, lone = [], 0
    for shape in board.shapes:  # most chains are one shape, and need not be followed
        lacking = shape & free
        lacking *= (lacking.bit_count() == 2) & (lacking & joining == 0)
        lone, giving = lone | lacking & -lacking, giving & ~lacking
    while giving:
        opening = _lowest(giving & joining or giving)
        chain = 1 << opening
        for shape in board.shapes_at[opening]:
            while (shape & free).bit_count() == 2 and shape & free & ~chain:
                onward = _lowest(shape & free & ~chain)
                chain |= 1 << onward
                shape ^= board.borders[onward]
        giving &= ~chain
        by_length.append(chain.bit_count() * len(board.lines) + opening)
    by_length.sort(key=int)
    while lone:
        moves.append(_lowest(lone))
        lone &= lone - 1
    for entry in by_length:
        moves.append(entry % len(board.lines))
