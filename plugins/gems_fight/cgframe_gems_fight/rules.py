"""The rules of Gems Fight."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import attrs

from cgframe import Case, Example, Source, Step
from cgframe_gems_fight import contest

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from cgframe import Picture


@attrs.frozen
class GemsFight:
    """Empty bags of gems into a shared cooker; making a magic stone scores and keeps the turn.

    A state has bit i set once bag i is used, and a move is a bag's index.
    """

    bags: tuple[tuple[int, ...], ...] = attrs.field(default=((2, 3), (1, 3), (1, 2), (2, 3, 1)))
    gems_per_stone: int = attrs.field(default=3, validator=attrs.validators.ge(1))

    examples = (Example(contest.SAMPLE_INPUT, contest.SAMPLE_OUTPUT),)

    @bags.validator
    def _check_bags(self, _: object, bags: Sequence[Sequence[int]]) -> None:
        if len(bags) > contest.MOST_BAGS:
            raise ValueError(f"there may be at most {contest.MOST_BAGS} bags, not {len(bags)}")
        if any(colour < 1 for bag in bags for colour in bag):
            raise ValueError("colours are numbered from 1")

    @cached_property
    def colours(self) -> tuple[tuple[tuple[int, int], ...], ...]:
        """List, for each colour that can make a stone, its counts and the masks of their bags."""
        masks: dict[int, Counter[int]] = {}
        for index, bag in enumerate(self.bags):
            for colour, count in Counter(bag).items():
                masks.setdefault(colour, Counter())[count] += 1 << index
        holders = (tuple(counts.items()) for counts in masks.values())
        return tuple(colour for colour in holders if gems(colour, -1) >= self.gems_per_stone)

    @cached_property
    def all_stones(self) -> int:
        return self.stones(-1)

    def stones(self, state: int) -> int:
        """Return how many stones the used bags have made."""
        return sum([gems(colour, state) // self.gems_per_stone for colour in self.colours])

    def initial_state(self) -> int:
        return 0

    def legal_moves(self, state: int) -> list[int]:
        return [bag for bag in range(len(self.bags)) if not state >> bag & 1]

    def play(self, state: int, move: int) -> Step[int]:
        used = state | 1 << move
        made = self.stones(used) - self.stones(state)
        return Step(used, made, made > 0)

    def value_bounds(self, state: int) -> tuple[int, int]:
        left = self.all_stones - self.stones(state)
        return -left, left

    def subset_points(self, taken: int, items: Sequence[int]) -> NDArray[Any]:
        from cgframe_gems_fight.arrays import stones_of_subsets

        start = [gems(colour, taken) for colour in self.colours]
        added = [[gems(colour, 1 << bag) for bag in items] for colour in self.colours]
        return stones_of_subsets(start, added, len(items), self.gems_per_stone)

    @classmethod
    def read_cases(cls, source: Source, /, **options: Any) -> Iterator[Case]:
        for bags, gems_per_stone in contest.read(source):
            yield Case.opening(cls(bags, gems_per_stone))

    def format_move(self, state: int, move: int) -> str:
        return str(move + 1)

    def draw_text(self, case: Case) -> str:
        from cgframe_gems_fight.drawing import as_text

        return as_text(self.bags, self.gems_per_stone, case.state)

    def draw_picture(self, case: Case) -> Picture:
        from cgframe_gems_fight.drawing import as_picture

        return as_picture(self.bags, self.gems_per_stone, case.state)


def gems(colour: tuple[tuple[int, int], ...], bags: int) -> int:
    """Return how many gems of a colour a mask of bags holds."""
    total = 0
    for count, holders in colour:
        total += count * (bags & holders).bit_count()
    return total
