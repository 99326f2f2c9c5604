"""Hints from what needs no search: wins in one, forced moves, and stones that cannot matter."""

from cgframe_connect_four.grid import Grid

_MIRRORED_UP_TO = 14  # stones; a fuller board seldom meets its own image


def win_score(grid: Grid, played: int) -> int:
    """Return what winning with the next stone is worth, after so many have been played."""
    return (grid.size + 1 - played) // 2


def safe_cells(grid: Grid, theirs: int, taken: int) -> int:
    """Return the cells after which the opponent cannot win at once."""
    playable, threats = grid.playable(taken), grid.threats(theirs, taken)
    forced = playable & threats
    if forced & forced - 1:
        return 0
    return (forced or playable) & ~(threats >> 1)


def value_bounds(grid: Grid, mine: int, theirs: int) -> tuple[int, int]:
    taken = mine | theirs
    played, playable = taken.bit_count(), grid.playable(taken)
    if grid.threats(mine, taken) & playable:
        return win_score(grid, played), win_score(grid, played)
    if not safe_cells(grid, theirs, taken):
        return -win_score(grid, played + 1), -win_score(grid, played + 1)
    low, high = min(-win_score(grid, played + 3), 0), win_score(grid, played + 2)

    empty = grid.cells & ~taken
    if (grid.size - played) % 2:
        return (low if grid.has_four(theirs | empty) else 0), high
    # By always playing on top of the mover, or else in another column whose top cell was left
    # over, the opponent can be sure of these cells.
    followers = empty & grid.follow_up_rows & ~playable
    if not grid.has_four(mine | empty & ~followers):
        high = -1 if grid.has_four(theirs | followers) else 0
    return low, high


def candidate_moves(grid: Grid, mine: int, theirs: int) -> list[int]:
    """Return a win, or else the safe moves, with those that make the most threats first."""
    taken = mine | theirs
    playable, own = grid.playable(taken), grid.threats(mine, taken)
    wins = own & playable
    cells = wins & -wins or safe_cells(grid, theirs, taken) or playable & -playable
    columns = [col for col in grid.middle_first if cells & grid.columns[col]]
    if len(columns) > 1:
        spoilt = grid.threats(theirs, taken) << 1  # these are never reached
        # A stone here wastes a threat, or lets the opponent build on it.
        wasting, helping = own >> 1, grid.in_fours(grid.cells & ~mine) >> 1

        def promise(col: int) -> int:
            cell = cells & grid.columns[col]
            threats = grid.threats(mine | cell, taken | cell) & ~spoilt
            then_playable = playable ^ cell | cell << 1
            return (
                20 * (threats.bit_count() + (threats & threats >> 1 != 0))
                + 28 * (threats & then_playable).bit_count()
                + 36 * (threats >> 1 & then_playable).bit_count()
                - 8 * ((cell & wasting != 0) + (cell & helping != 0))
                + grid.merit[cell.bit_length() - 1]
            )

        columns.sort(key=promise, reverse=True)
    return columns


def table_key(grid: Grid, mine: int, theirs: int) -> tuple[int, int]:
    """Return a key that ignores mirroring, and who owns stones that can be in no four."""
    my_live = mine & grid.in_fours(grid.cells & ~theirs)
    their_live = theirs & grid.in_fours(grid.cells & ~mine)
    heights = (mine | theirs) + grid.bottom
    key = heights | my_live, their_live
    if (mine | theirs).bit_count() > _MIRRORED_UP_TO:
        return key
    return min(key, (grid.mirrored(key[0]), grid.mirrored(key[1])))
