"""The rules of Kalah."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal

import attrs
from attrs.validators import ge, in_, le

from cgframe import Case, Example, Source, Step
from cgframe_kalah import notation
from cgframe_kalah.notation import MOST_PITS, MOST_SEEDS

if TYPE_CHECKING:
    from cgframe import Picture

Pits = tuple[int, ...]


@attrs.frozen
class Kalah:
    """Sow seeds around the board; ending in your own store earns another turn.

    A state is the mover's pits in sowing order, then the opponent's. A move is a pit's index.
    """

    pits: int = attrs.field(default=6, validator=[ge(1), le(MOST_PITS)])
    seeds: int = attrs.field(default=4, validator=[ge(0), le(MOST_SEEDS)])
    capture: Literal["standard", "empty"] = attrs.field(
        default="standard", validator=in_(("standard", "empty"))
    )
    # An opening other than the even one, so that moves from a position can be reviewed.
    start: Pits = attrs.field(default=(), kw_only=True, repr=False)

    examples = (
        Example("2 2 0  2 2 0\n2 2 2 2 0  2 2 2 2 0\n", "-2\n6\n"),
        Example("1 1 0  1 1 0\n2 2 2 0  2 2 2 0\n", "2\n4\n", {"capture": "empty"}),
    )

    @start.validator
    def _check_start(self, _: object, start: Pits) -> None:
        if start and (len(start) != 2 * self.pits or min(start) < 0 or max(start) > MOST_SEEDS):
            raise ValueError(f"start must be {2 * self.pits} counts from 0 to {MOST_SEEDS:,}")

    def initial_state(self) -> Pits:
        return self.start or (self.seeds,) * (2 * self.pits)

    def legal_moves(self, state: Pits) -> list[int]:
        side = len(state) // 2
        if not sum(state[side:]):
            return []
        return [pit for pit in range(side) if state[pit]]

    def play(self, state: Pits, move: int) -> Step[Pits]:
        side = len(state) // 2
        ring = [*state[:side], 0, *state[side:]]  # with the mover's store, but not the opponent's
        laps, rest = divmod(ring[move], len(ring))
        ring[move] = 0
        if laps:
            for place in range(len(ring)):
                ring[place] += laps
        last = move + rest - len(ring) * (move + rest >= len(ring))
        for place in range(last - rest + 1, last + 1):  # a negative place counts from the end
            ring[place] += 1

        opposite = 2 * side - last
        if last < side and ring[last] == 1 and (ring[opposite] or self.capture == "empty"):
            ring[side] += 1 + ring[opposite]
            ring[last] = ring[opposite] = 0
        own, store, other = ring[:side], ring[side], ring[side + 1 :]
        if last == side:
            return Step((*own, *other), store, extra_turn=True)
        return Step((*other, *own), store)

    def final_gain(self, state: Pits) -> int:
        side = len(state) // 2
        return sum(state[:side]) - sum(state[side:])

    def value_bounds(self, state: Pits) -> tuple[int, int]:
        return -sum(state), sum(state)

    def candidate_moves(self, state: Pits) -> list[int]:
        moves = [pit for pit in reversed(range(len(state) // 2)) if state[pit]]
        sown = worth_of_sowing(state)
        moves.sort(key=lambda pit: promise(state, pit, sown), reverse=True)
        return moves

    @classmethod
    def read_cases(cls, source: Source, /, **options: Any) -> Iterator[Case]:
        return notation.read(source, cls, options)

    def format_move(self, state: Pits, move: int) -> str:
        return str(move + 1)

    def draw_text(self, case: Case) -> str:
        from cgframe_kalah.drawing import as_text

        return as_text(case)

    def draw_picture(self, case: Case) -> Picture:
        from cgframe_kalah.drawing import as_picture

        return as_picture(case)


def worth_of_sowing(state: Pits) -> list[int]:
    """Return what it is worth to drop a seed in each place, summed from the first pit onwards.

    It is best to leave the opponent's empty pits empty, and to spoil only their extra turns.
    """
    side, total = len(state) // 2, 0
    totals = [0] * (2 * side + 1)
    for pit in range(side):
        seeds = state[pit]
        total += 2 * (seeds == 0) + 3 * (seeds + 1 == side - pit) - 3 * (seeds == side - pit)
        totals[pit] = total
    totals[side] = total = total + 27
    for pit in range(side):
        seeds = state[side + pit]
        total += 4 * (seeds == side - pit) - 4 * (seeds + 1 == side - pit) - 15 * (seeds == 0)
        totals[side + 1 + pit] = total
    return totals


def promise(state: Pits, pit: int, sown: list[int]) -> int:
    """Rank a move: extra turns nearest the store first, then captures and short sowings."""
    side, seeds = len(state) // 2, state[pit]
    laps, last = divmod(pit + seeds, 2 * side + 1)
    if last == side:
        return MOST_SEEDS * 1000
    worth = sown[last] - sown[pit] + laps * sown[-1] + 2 * pit - seeds
    last = min(last, side)
    is_capture = (last < side) & (seeds <= 2 * side + 1) & ((last == pit) | (state[last] == 0))
    captured = laps + state[2 * side - 1 - last]
    return worth + is_capture * (8 + 7 * captured + 15 * (captured > 0))
