"""What a game provides: three required methods, and optional ones found by their names."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from cgframe.game.model import (
    REQUIRED_METHODS,
    ExtraTurnGame,
    Game,
    Move,
    State,
    Step,
    replace_item,
)

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from cgframe.display.picture import Picture
    from cgframe.game.cases import Case, Example, Result
    from cgframe.loading.input_text import Source

__all__ = [
    "OPTIONAL_NAMES",
    "REQUIRED_METHODS",
    "ExtraTurnGame",
    "Game",
    "Move",
    "OptionalMethods",
    "State",
    "Step",
    "replace_item",
]


class OptionalMethods(Protocol):
    """What else a game may define. Each is found by its name, and none needs another."""

    examples: Sequence[Example]
    """Small files with their answers, which `cgframe check` runs."""

    def final_gain(self, state: Any, /) -> int:
        """What the player to move gains when no move is left. The default is 0."""

    def value_bounds(self, state: Any, /) -> tuple[int, int]:
        """Hint: inclusive `(low, high)` around the value."""

    def table_key(self, state: Any, /) -> Hashable:
        """Hint: a key that only states of equal value share, as under symmetry."""

    def candidate_moves(self, state: Any, /) -> Iterable[Any]:
        """Hint: legal moves, most promising first. It may drop moves but keeps an optimal one."""

    def subset_points(self, taken: int, items: Sequence[int], /) -> NDArray[Any]:
        """Declares a claim game: the points of `taken` plus each subset of `items`.

        Entry k of the integer array is for the set that adds `items[j]` for each bit j of k.
        """

    @classmethod
    def read_cases(cls, source: Source, /, **options: Any) -> Iterable[Case]:
        """The cases of a file, given the `--set` options. The default reads JSON Lines."""

    def format_answer(self, case: Case, result: Result, /) -> str:
        """What `cgframe solve` prints for a case. The default is the margin."""

    def format_move(self, state: Any, move: Any, /) -> str:
        """A move in the game's notation. The default is `str(move)`."""

    def parse_move(self, state: Any, text: str, /) -> Any:
        """The move that `text` names, or else raise `InputError` with the reason."""

    def draw_text(self, case: Case, /) -> str:
        """The board, for a terminal."""

    def draw_picture(self, case: Case, /) -> Picture:
        """The board, for SVG."""


OPTIONAL_NAMES = (*(name for name in vars(OptionalMethods) if name[0] != "_"), "examples")
