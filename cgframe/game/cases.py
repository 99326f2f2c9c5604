"""A position with its score so far, and the answer to it."""

from collections.abc import Mapping
from typing import Any, Generic, Literal, Self

import attrs

from cgframe.errors import Proved, brief
from cgframe.game.faults import call
from cgframe.game.model import ExtraTurnGame, Move, Move_co, State
from cgframe.game.optional import find_optional, has_final_gain
from cgframe.game.rules import Rules
from cgframe.game.snapshots import hashable, unboxed
from cgframe.game.solutions import Solution


@attrs.frozen
class Case(Generic[State, Move]):
    """A position to solve. It displays as its board in a notebook.

    Attributes:
        game: The game. Consecutive cases with the same game object share a solver.
        state: The position.
        lead: The first player's banked points minus the second's.
        first_to_move: Whether the first player is to move.
        moves: The moves that led here from the opening, if known.
        label: Anything that the game's reader wants to pass to its answer format or drawings.
    """

    game: ExtraTurnGame[State, Move]
    state: State = attrs.field(converter=unboxed, eq=hashable)
    lead: int = 0
    first_to_move: bool = True
    moves: tuple[Move, ...] = attrs.field(default=(), converter=tuple)
    label: Any = attrs.field(default=None, kw_only=True)

    @classmethod
    def opening(cls, game: ExtraTurnGame[State, Move], *, label: Any = None) -> Self:
        """The game's opening position."""
        return cls(game, Rules(game).initial_state(), label=label)

    def after(self, *moves: Move) -> Self:
        """The case that these moves lead to. They must be legal."""
        play = Rules(self.game).play
        state, lead, first = self.state, self.lead, self.first_to_move
        for move in moves:
            state, gain, extra_turn = play(state, move)
            lead += gain if first else -gain
            first = first if extra_turn else not first
        return type(self)(self.game, state, lead, first, self.moves + moves, label=self.label)

    def margin(self, value: int) -> int:
        """The first player's final lead, given the value of the state to its mover."""
        return self.lead + (value if self.first_to_move else -value)

    @property
    def to_move(self) -> Literal["first", "second"]:
        return "first" if self.first_to_move else "second"

    def _repr_html_(self) -> str:
        """The game's picture, or its text, or else the state."""
        from html import escape

        if draw := find_optional(self.game, "draw_picture"):
            board = call("draw_picture", draw, self).svg()
        else:
            draw = find_optional(self.game, "draw_text")
            text = call("draw_text", draw, self) if draw else f"State: {brief(self.state)}"
            board = f"<pre>{escape(text)}</pre>"
        return f"{board}<p>{standing(self)}</p>"


def player(is_first: bool) -> str:
    return "A" if is_first else "B"


def margin_bounds(case: Case, proved: Proved) -> str:
    """Bounds on the mover's value, as bounds on the margin, in words."""
    low, high = (None if value is None else case.margin(value) for value in proved[:2])
    return (Proved(low, high) if case.first_to_move else Proved(high, low)).in_words()


def standing(case: Case) -> str:
    """The result of a finished game; or else whose turn it is, with any lead in banked points.

    Equal banked points do not make a level score, since a game may count everything at its end.
    """
    rules = Rules(case.game)
    if not rules.moves(case.state):
        margin = case.margin(rules.final_gain(case.state))
        result = f"{player(margin > 0)} has won by {abs(margin)}" if margin else "The game is drawn"
        return f"{result}, and no move is left."
    turn = f"{player(case.first_to_move)} (the {case.to_move} player) is to move."
    if not case.lead:
        return turn
    so_far = " in points banked so far" * has_final_gain(case.game)
    return f"{player(case.lead > 0)} leads by {abs(case.lead)}{so_far}; {turn}"


@attrs.frozen
class Result(Generic[Move_co]):
    """The answer to a case.

    Attributes:
        number: The case's place in its file, from 1.
        margin: The first player's final lead under best play.
        solution: The value for the player to move, with a best move.
    """

    number: int
    margin: int
    solution: Solution[Move_co]

    @property
    def winner(self) -> Literal["first", "second", "draw"]:
        """Who wins under best play."""
        return "first" if self.margin > 0 else "second" if self.margin < 0 else "draw"


@attrs.frozen
class Example:
    """A small file with its answer.

    Attributes:
        input: The file's text.
        output: What `cgframe solve` prints for it.
        options: The game's options, as `--set` would give them.
    """

    input: str
    output: str
    options: Mapping[str, Any] = attrs.field(factory=dict)
