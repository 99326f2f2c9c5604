"""Notice a file that is valid, but was probably meant to say something else."""

import re
from collections.abc import Mapping
from typing import Any

from cgframe import Source

_USUAL_PITS = 6
_STORE_SET_APART = re.compile(r"\W*+\d++\s*+[|;)\]}]\W*+\d++[\s,]++\d")  # as in 0 | 4 4 4 ...


class Doubts:
    """Watches a file's lines, for one warning at its end."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        self._idle_options = [name for name in ("seeds", "start") if name in options]
        self._is_layout_open = "pits" not in options
        self._first: tuple[int, str] | None = None
        self._row: tuple[int, list[int]] | None = None  # the last line, if it could be a row
        self._bare_line = -1  # the last that held a position and no moves
        self._pits_played = 0  # if the last line had moves

    def see_opening(self, line: int) -> None:
        self._idle_options = []
        if self._bare_line == line - 1 and not self._first:
            reading = "these moves were read as a case of their own, from the opening"
            self._first = line, f"{reading}. To go on from the position above, put them on its line"

    def see_moves(self, pits: int) -> None:
        self._pits_played, self._row, self._bare_line = pits, None, -1

    def see_position(self, line: int, text: str, counts: list[int]) -> None:
        self._bare_line = line if self._is_layout_open else -1
        if self._first or not self._is_layout_open:
            return
        above, self._row = self._row, None
        pits_played, self._pits_played = self._pits_played, 0
        if "<" in text or _is_opening(counts):
            return
        if len(counts) in (4, _USUAL_PITS):
            self._row = line, counts
        if above and len(above[1]) == len(counts):
            self._doubt(*above, "this line and the next look like the two rows of one board")
        elif len(counts) != 2 * pits_played + 2 and 1 <= min(counts) <= max(counts) <= pits_played:
            self._doubt(line, counts, "this looks like more moves of the line above")
        elif len(counts) == 2 * _USUAL_PITS:
            self._doubt(line, counts, "this looks like six pits a side without the stores")
        elif _STORE_SET_APART.match(text) or _has_store_first(counts):
            self._doubt(line, counts, "this looks as if a store is written first")

    def warn(self, source: Source) -> None:
        line, doubts = (self._first[0], [self._first[1]]) if self._first else (1, [])
        if self._idle_options:
            doubts.append(
                f"setting {' and '.join(self._idle_options)} has no effect, "
                "since each line was read as a position with its own seeds"
            )
        if doubts:
            source.warn(". Also, ".join(doubts), line)

    def _doubt(self, line: int, counts: list[int], looks: str) -> None:
        half = len(counts) // 2
        mover, opponent = (
            f"{' '.join(map(str, side[:-1]))} and store {side[-1]}"
            for side in (counts[:half], counts[half:])
        )
        reading = (
            f"{looks}, but it was read as a whole position with pits={half - 1}: the mover's pits "
            f"{mover}, then the opponent's pits {opponent}. If that is right, --set pits={half - 1}"
        )
        self._first = line, reading


def _is_opening(counts: list[int]) -> bool:
    return counts == [*counts[:1] * (len(counts) // 2 - 1), 0] * 2


def _has_store_first(counts: list[int]) -> bool:
    """Whether the first number and one other look more like stores than the usual two do."""
    half = len(counts) // 2
    if half < 3 or 0 < counts[0] <= 4:  # neither empty nor large
        return False
    for other in (half, 1, len(counts) - 1):  # before each side, both first, or at the two ends
        stores, pits = (counts[0], counts[other]), counts[1:other] + counts[other + 1 :]
        if other == half and min(stores) > 2 * max(2, *pits):
            return True
        if stores == (0, 0) and min(pits) and max(pits) - min(pits) <= 2:
            return True
    # On the usual board, real games pass through such positions.
    is_usual = half - 1 == _USUAL_PITS
    return (
        not is_usual and counts[0] == counts[half] == 0 and 0 not in (counts[half - 1], counts[-1])
    )
