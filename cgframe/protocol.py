"""What a game provides: three required methods, and optional ones found by their names."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from cgframe.game.model import Move, State
from cgframe.game.optional import (
    HasCandidateMoves,
    HasFinalGain,
    HasIndependentParts,
    HasSubsetPoints,
    HasTableKey,
    HasValueBounds,
    Ties,
)

if TYPE_CHECKING:
    from cgframe.display.picture import Picture
    from cgframe.game.cases import Case, Example, Result
    from cgframe.loading.source import Source

__all__ = [
    "HasCandidateMoves",
    "HasFinalGain",
    "HasIndependentParts",
    "HasSubsetPoints",
    "HasTableKey",
    "HasValueBounds",
    "OptionalMethods",
]


class OptionalMethods(
    HasFinalGain[State],
    HasValueBounds[State],
    HasTableKey[State],
    HasCandidateMoves[State, Move],
    HasIndependentParts[State],
    HasSubsetPoints,
    Protocol[State, Move],
):
    """The members that a game may add. Each is found by its name, and none needs another.

    One that is set to `None` counts as absent, so a subclass can switch off what it inherits.
    """

    positions_may_repeat: bool
    """Whether play may come back to a state. Play that never ends adds nothing to the score."""

    break_ties: Ties
    """Which best move to give, unless one is asked for: `"any"`, `"first"` or `"quickest"`."""

    may_compile: bool
    """Whether to try compiling the rules. Rules that call another library cannot compile."""

    examples: Sequence[Example]
    """Small files with their answers, which `cgframe check` runs."""

    @classmethod
    def read_cases(cls, source: Source, /, **options: Any) -> Iterable[Case[State, Move]]:
        """Read the cases of a file, given the `--set` options. The default reads JSON objects."""

    def format_answer(self, case: Case[State, Move], result: Result[Move], /) -> str:
        """Return what `cgframe solve` prints for a case. The default is the margin."""

    @classmethod
    def format_answers(
        cls, answers: Iterator[tuple[Case[State, Move], Result[Move]]], /
    ) -> Iterable[str]:
        """Yield the lines to print for a whole file, given its cases and results as they come."""

    @classmethod
    def is_safe_option(cls, name: str, text: str, /) -> bool:
        """Return whether the page may set an option to this text, though it looks like code."""

    def format_move(self, state: State, move: Move, /) -> str:
        """Return a move in the game's notation. The default is `str(move)`."""

    def parse_move(self, state: State, text: str, /) -> Move:
        """Return the move that `text` names, or else raise `InputError` with the reason."""

    def draw_text(self, case: Case[State, Move], /) -> str:
        """Draw the board for a terminal."""

    def draw_picture(self, case: Case[State, Move], /) -> Picture:
        """Draw the board for SVG."""


_OWNERS = (*OptionalMethods.__bases__, OptionalMethods)
OPTIONAL_NAMES = (
    *(name for cls in _OWNERS for name in vars(cls) if name[0] != "_"),
    *OptionalMethods.__annotations__,
)
