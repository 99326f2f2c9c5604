"""An OpenSpiel game's rules, in cgframe's terms."""

from __future__ import annotations

import re
from collections.abc import Callable
from math import ceil
from typing import TYPE_CHECKING

from cgframe import Case, Example, GameError, Step
from cgframe_openspiel.keys import key_for
from cgframe_openspiel.loading import load, opens_no_file

if TYPE_CHECKING:
    import pyspiel

_WORD = re.compile(r"\w+|[^\w\s(),;]")


class Position:
    """An OpenSpiel state that is never changed, and that compares by its key.

    Attributes:
        state: OpenSpiel's own state.
        lead: What the moves so far have gained for OpenSpiel's player 0.
    """

    __slots__ = "_game", "_key", "lead", "state"

    def __init__(self, game: OpenSpiel, state: pyspiel.State, lead: int) -> None:
        self._game, self._key, self.state, self.lead = game, game._key(state), state, lead

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        return repr(self._key)

    def __reduce__(self) -> tuple[Callable[..., Position], tuple[OpenSpiel, list[int], int]]:
        return _replayed, (self._game, self.state.history(), self.lead)


def _replayed(game: OpenSpiel, history: list[int], lead: int) -> Position:
    state = game.initial_state().state
    for action in history[len(state.history()) :]:
        state.apply_action(action)
    return Position(game, state, lead)


class OpenSpiel:
    """Any OpenSpiel game of two players with perfect information and no chance.

    `name` is a game string, such as `hex(board_size=3)`. A move is the number of an action, and it
    gains whatever it adds to the mover's return. Whoever opens is the first player.
    """

    may_compile = False
    examples = (Example('{"name": "tic_tac_toe"}\n{"name": "hex(board_size=2)"}\n', "0\n1\n"),)

    def __init__(self, name: str = "tic_tac_toe") -> None:
        game = load(name)
        self.name, self._key, self._is_zero_sum = name, key_for(game), not game.utility_sum()
        low, high = game.min_utility(), game.max_utility()
        self._most_lead = max(high, -low) if self._is_zero_sum else high - low

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r})"

    def initial_state(self) -> Position:
        return Position(self, load(self.name).new_initial_state(), 0)

    def legal_moves(self, position: Position) -> list[int]:
        moves: list[int] = position.state.legal_actions()
        if not (moves or position.state.is_terminal()):
            raise self._error(position.state, "has no legal move, and yet is not over")
        return moves

    def play(self, position: Position, move: int) -> Step[Position]:
        mover, state = position.state.current_player(), position.state.child(move)
        if (next_mover := state.current_player()) < 0 and not state.is_terminal():
            raise self._error(state, "has a chance or simultaneous move")
        after = Position(self, state, self._lead(state))
        gain = after.lead - position.lead
        return Step(after, -gain if mover else gain, extra_turn=next_mover == mover)

    def value_bounds(self, position: Position) -> tuple[int, int]:
        lead = -position.lead if position.state.current_player() else position.lead
        most = ceil(self._most_lead)
        return -most - lead, most - lead

    @classmethod
    def is_safe_option(cls, name: str, text: str) -> bool:
        return opens_no_file(text)

    def format_move(self, position: Position, move: int) -> str:
        return str(position.state.action_to_string(move))

    def parse_move(self, position: Position, text: str) -> int:
        """Read a move's name, in any case and spacing, or else the number of its action."""
        names = {move: self.format_move(position, move) for move in self.legal_moves(position)}
        for simplify in (str, lambda name: _WORD.findall(name.casefold())):
            matches = [move for move, name in names.items() if simplify(name) == simplify(text)]
            if len(matches) == 1:
                return matches[0]
        numbers = {} if any(map(str.isdecimal, names.values())) else {str(m): m for m in names}
        return numbers.get(text.strip(), -1)  # cgframe refuses that, and lists the legal moves

    def draw_text(self, case: Case[Position, int]) -> str:
        return str(case.state.state).strip("\n")

    def _lead(self, state: pyspiel.State) -> int:
        """Player 0's return so far; or, in a constant-sum game, the difference of the returns."""
        own, other = returns = state.returns()
        if self._is_zero_sum and own + other:
            raise self._error(state, f"has the returns {returns}, which are not zero-sum")
        lead = float(own if self._is_zero_sum else own - other)
        if not lead.is_integer():
            raise self._error(state, f"has the returns {returns}, which are not whole numbers")
        return int(lead)

    def _error(self, state: pyspiel.State, problem: str) -> GameError:
        return GameError(
            f"{self.name!r} cannot be solved: after the actions {state.history()}, it {problem}"
        )
