"""Turn the marks of a board into a state, and refuse a board that no game reaches."""

from collections.abc import Callable, Sequence
from string import ascii_lowercase

from cgframe import InputError
from cgframe_connect_four.grid import Grid, Stones

EMPTY = "._-·0⚪○◯⬜⬛⚫"  # the first of these that a board has is its empty cell
COLOURS = {"red": "r🔴🟥", "yellow": "y🟡🟨", "blue": "b🔵🟦", "black": "b⚫●", "white": "w⚪○"}

_FIRST_AND_SECOND = ("x", "o"), ("x", "0"), ("1", "2"), ("1", "-1"), ("a", "b")
_MOST_STEPS = 20_000  # of a search for an order of moves; a board that outlasts it is accepted


def state_of(cells: Sequence[str], grid: Grid, mover: str = "") -> Stones:
    """Return the state for cells that run row by row from the top, and any mover that is named."""
    stones = _stones_by_mark(cells, grid)
    _require_support(sum(stones.values()), grid)
    usual = next((pair for pair in _FIRST_AND_SECOND if set(pair) >= set(stones)), None)
    first, second = usual or [*stones, ""][:2]
    ones, others = stones.get(first, 0), stones.get(second, 0)
    states = {first: (ones, others), second: (others, ones)}
    lead = ones.bit_count() - others.bit_count()
    counts = f"{first.upper()} has {ones.bit_count()} stones and "
    counts += f"{second.upper() or 'the other player'} has {others.bit_count()}"
    if abs(lead) > 1:
        raise InputError(f"no game reaches this board: {counts}, but the players take turns")

    if mover:
        movers = [mark for mark in states if mark in (mover, *COLOURS.get(mover, ""))]
        if not (movers := movers or [""] * ("" in states)):
            raise InputError(f"the mover must be {first.upper()} or {second.upper()}")
        if lead == (1 if movers == [first] else -1):
            raise InputError(f"{counts}, so it is not {mover.upper()}'s turn")
    elif lead < 0 and usual and second != "-1":  # in programs that use -1, the mover is often 1
        raise InputError(
            f"no game reaches this board: {counts}, but {first.upper()} moves first. "
            + _if_first(second, first)
        )
    else:
        movers = [second] if lead > 0 else [first] if lead or usual else [first, second]

    possible = [mark for mark in movers if not _fault(*states[mark], grid)]
    if len(possible) > 1:
        one, other = first.upper(), second.upper()
        raise InputError(
            f"{counts}, so either could be to move. "
            f"Write '{one} to move' or '{other} to move' on the line below the board"
        )
    if not possible:
        may_swap = not (lead or mover or _fault(others, ones, grid))
        advice = f". {_if_first(second, second)}" * may_swap
        raise InputError(f"no game reaches this board: {_fault(*states[movers[0]], grid)}{advice}")
    return states[possible[0]]


def _if_first(starter: str, mover: str) -> str:
    return f"If {starter.upper()} moved first, write '{mover.upper()} to move' below the board"


def _stones_by_mark(cells: Sequence[str], grid: Grid) -> dict[str, int]:
    found: dict[str, int] = {}
    for at, mark in enumerate(cells):
        row, col = divmod(at, grid.cols)
        found[mark] = found.get(mark, 0) | 1 << col * grid.stride + grid.rows - 1 - row
    marks = " ".join(found).upper()
    if empty := next((mark for mark in EMPTY if mark in found), None):
        del found[empty]
    elif len(found) == 3:
        del found[max(found, key=cells[: grid.cols].count)]
    if len(found) > 2:
        raise InputError(
            f"a board has a mark for each player and one for an empty cell, but this has {marks}"
        )
    return found


def _require_support(taken: int, grid: Grid) -> None:
    if floating := taken & ~(taken << 1 | grid.bottom):
        col, row = divmod((floating & -floating).bit_length() - 1, grid.stride)
        hangs = not taken & ~(taken >> 1 | grid.bottom << grid.rows - 1)
        raise InputError(
            f"no game reaches this board: the stone on {ascii_lowercase[col]}{row + 1} has an "
            "empty cell below it" + ". If the board is upside down, put its top row first" * hangs
        )


def _fault(mine: int, theirs: int, grid: Grid) -> str:
    """Say why no game ends with a move by the opponent in this state; or return nothing."""
    lasts = [1 << at for at in _bits(theirs & _tops(mine | theirs))]
    if grid.has_four(mine) or (
        grid.has_four(theirs) and not (lasts := [s for s in lasts if not grid.has_four(theirs ^ s)])
    ):
        return "a stone was played after the game was won"
    if not theirs or any(_can_unplay(mine, theirs ^ last) for last in lasts):
        return ""
    return "its stones cannot have been played in turns"


def _can_unplay(last: int, other: int) -> bool:
    """Return whether the stones can be taken back in turns. A fault is found soonest at its end."""
    found = _can_alternate(last, other, _tops)
    if found is None:
        first, second = (last, other) if (last | other).bit_count() % 2 else (other, last)
        found = _can_alternate(first, second, _bottoms)
    return found is not False


def _can_alternate(first: int, second: int, ends: Callable[[int], int]) -> bool | None:
    """Return whether two players can take their stones from the columns' ends in turns.

    Return `None` if the search runs out of steps.
    """
    waiting, seen = [(first, second)], set[int]()
    while waiting and len(seen) < _MOST_STEPS:
        mine, theirs = waiting.pop()
        if not (left := mine | theirs):
            return True
        if left not in seen:
            seen.add(left)
            waiting += [(theirs, mine ^ 1 << at) for at in _bits(mine & ends(left))]
    return None if waiting else False


def _tops(stones: int) -> int:
    return stones & ~(stones >> 1)


def _bottoms(stones: int) -> int:
    return stones & ~(stones << 1)


def _bits(cells: int) -> list[int]:
    found = []
    while cells:
        found.append(cells.bit_length() - 1)
        cells ^= 1 << found[-1]
    return found
