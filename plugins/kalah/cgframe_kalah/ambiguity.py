"""Refuse a file that is valid, but may well have been meant to say something else."""

import re
from collections.abc import Callable, Mapping

from cgframe import Case, InputError, Source

BRACKETS = (
    "Angle brackets hold the number of pits, the mover's store, the opponent's store, "
    "then the mover's pits and the opponent's, each in sowing order"
)

_USUAL_PITS = 6
_ROUND_THE_BOARD = [(1, 8), (0, 7), (1, 7)]  # the numbers of the two players' first pits
_ONE_LIST = re.compile(r"\s*+\[[\d\s,]++\][\s,]*")
_STORE_SET_APART = re.compile(r"\W*+\d++\s*+[|;)\]}]\W*+\d++[\s,]++\d")  # as in 0 | 4 4 4 ...


class AmbiguityChecker:
    """Watches a file's lines, and raises an `InputError` for one that has two likely readings."""

    def __init__(
        self, source: Source, options: Mapping[str, object], opening: Callable[[], Case]
    ) -> None:
        self._source, self._opening = source, opening
        self._unused_options = [name for name in ("seeds", "start") if name in options]
        self._is_layout_open = "pits" not in options
        self._is_opening_set = "pits" in options and bool(self._unused_options)
        self._bare_line = -1  # the last that held a position and no moves
        self._row: list[int] = []  # the last line, if it could be one row of a board
        self._played: Case | None = None  # the last line's case, if it had moves
        self._pending: InputError | None = None  # it waits, as the next line may explain more

    def see_position(self, text: str, counts: list[int]) -> None:
        row, row_line, played = self._row, self._bare_line, self._played
        self._row, self._bare_line, self._played = [], self._source.line, None
        if "<" in text or _is_opening(counts):
            return
        if len(row) == len(counts):
            other = (
                "one row of a board whose other row is the next line. For one board, put both "
                "rows on one line. If the upper row is the mover's, both are in sowing order and "
                f"the stores are empty, that is {_bracketed(0, 0, row + counts)}"
            )
            raise self._ambiguous(row, other, row_line)
        self.raise_pending()
        if played and self._may_go_on(played, counts):
            other = "more moves of the line above. For moves, put them on that line"
            raise self._ambiguous(counts, other, can_set_pits=False)
        if self._is_layout_open:
            if len(counts) in (4, _USUAL_PITS):
                self._row = counts
            if other := _other_layout(text, counts) or self._as_history(text, counts):
                self._pending = self._ambiguous(counts, other)

    def see_opening(self) -> None:
        self.raise_pending()
        self._unused_options = []
        if self._bare_line == self._source.line - 1 and not self._is_opening_set:
            raise self._source.error(
                "these moves could go on from the position above, or be a case of their own from "
                "the opening. To go on, put them on the position's line. For a case of their own, "
                "put a blank line above them"
            )

    def see_moves(self, played: Case) -> None:
        self._row, self._bare_line, self._played = [], -1, played

    def see_end(self) -> None:
        self.raise_pending()
        if names := " and ".join(self._unused_options):
            raise self._source.error(
                f"the opening is set by {names}, but every line is a position with its own seeds. "
                f"For those positions, do not set {names}. For the opening, replace them with "
                "the one word: moves"
            )

    def raise_pending(self) -> None:
        if self._pending:
            raise self._pending

    def _may_go_on(self, case: Case, counts: list[int]) -> bool:
        """Return whether the numbers could be more moves. A whole position's must be legal."""
        pits = len(case.state) // 2
        if len(counts) != 2 * pits + 2:
            return self._is_layout_open and min(counts) >= 1 and max(counts) <= pits
        for number in counts:
            if number - 1 not in case.game.legal_moves(case.state):
                return False
            case = case.after(number - 1)
        return True

    def _as_history(self, text: str, counts: list[int]) -> str:
        """Say which game the numbers are the moves of, as other programs list them; or nothing."""
        if counts[0] > _USUAL_PITS:
            return ""
        if max(counts[1:3]) > _USUAL_PITS:  # the second player has moved by then
            numberings = _ROUND_THE_BOARD
        else:
            numberings = [(1, 1)] if _ONE_LIST.fullmatch(text) else []
        for firsts in numberings:
            if moves := _history(self._opening(), counts, firsts):
                return (
                    f"the moves of a game, with the first player's pits numbered from {firsts[0]} "
                    f"and the second's from {firsts[1]}. For that game, write moves {moves}"
                )
        return ""

    def _ambiguous(
        self, counts: list[int], other: str, line: int | None = None, *, can_set_pits: bool = True
    ) -> InputError:
        pits = len(counts) // 2 - 1
        parts = counts[pits], counts[-1], counts[:pits] + counts[pits + 1 : -1]
        setting = f" or, if every case has that many pits, use --set pits={pits}" * can_set_pits
        return self._source.error(
            f"this could be a position with {pits} pit{'s' * (pits > 1)} a side "
            f"({_in_words(*parts)}), or {other}. For the first reading, write "
            f"{_bracketed(*parts)}{setting}. {BRACKETS}",
            line,
        )


def _history(case: Case, numbers: list[int], firsts: tuple[int, int]) -> str:
    """Return legal moves in our numbering, given each player's first pit's number; or nothing."""
    for number in numbers:
        pit = number - firsts[not case.first_to_move]
        if pit not in case.game.legal_moves(case.state):
            return ""
        case = case.after(pit)
    return " ".join(str(pit + 1) for pit in case.moves)


def _is_opening(counts: list[int]) -> bool:
    return counts == [*counts[:1] * (len(counts) // 2 - 1), 0] * 2


def _other_layout(text: str, counts: list[int]) -> str:
    """Say what else the line is likely to mean, and how to write that; or return nothing."""
    if len(counts) == 4:
        return (
            "four moves, or four pits with no stores. For moves, start the line with the word "
            "moves, and number each player's pits from 1. For four pits and empty stores, write "
            + _bracketed(0, 0, counts)
        )
    if len(counts) == 2 * _USUAL_PITS or counts.count(counts[0]) == len(counts):
        return (
            f"{len(counts) // 2} pits a side with no stores. For those pits and empty stores, "
            f"write {_bracketed(0, 0, counts)}"
        )
    if other := _second_store(text, counts):
        parts = counts[0], counts[other], counts[1:other] + counts[other + 1 :]
        return (
            f"a board with a store written first (such as {_in_words(*parts)}). "
            f"For such a board, write {_bracketed(*parts)}"
        )
    return ""


def _second_store(text: str, counts: list[int]) -> int | None:
    """Return the place of the other store, if the first number looks like a store."""
    half = len(counts) // 2
    if half >= 3 and not 0 < counts[0] <= 4:  # it is empty or large
        for other in (half, 1, len(counts) - 1):  # before each side, both first, or at the ends
            stores, pits = (counts[0], counts[other]), counts[1:other] + counts[other + 1 :]
            if other == half and min(stores) > 2 * max(2, *pits):
                return other
            if stores == (0, 0) and min(pits) and max(pits) - min(pits) <= 2:
                return other
        is_usual = half - 1 == _USUAL_PITS  # where real games pass through such positions
        if not is_usual and counts[0] == counts[half] == 0 and counts[half - 1] and counts[-1]:
            return half
    return half if _STORE_SET_APART.match(text) else None


def _bracketed(own_store: int, other_store: int, pits: list[int]) -> str:
    """Return a position in the one form that has no second reading."""
    return f"<{', '.join(map(str, [len(pits) // 2, own_store, other_store, *pits]))}>"


def _in_words(own_store: int, other_store: int, pits: list[int]) -> str:
    half = len(pits) // 2
    own, other = (" ".join(map(str, side)) for side in (pits[:half], pits[half:]))
    return (
        f"the mover's {own} and store {own_store}, the opponent's {other} and store {other_store}"
    )
