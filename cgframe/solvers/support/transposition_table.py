"""The tables in which the plain searches keep what they have learned."""

from collections.abc import Hashable, Sequence
from math import inf
from typing import Any, Generic, TypeAlias

from typing_extensions import override

from cgframe.errors import Proved
from cgframe.game.model import Move, State
from cgframe.game.rules import Rules

# A state reached with many different scores could be searched once for each. After this many
# searches in one pass it is solved exactly, so no pass costs more than a few times memo's work.
MOST_SEARCHES = 3
MANY_MOVES = 64

Bound: TypeAlias = Any
"""An integer, or an infinite float."""
Entry: TypeAlias = tuple[Bound, Bound, Any, int, int]
"""The lower and upper bound, the best move, a count of searches, and the pass that it is for."""


def as_proved(low: Bound, high: Bound) -> Proved:
    return Proved(*(None if type(end) is float else end for end in (low, high)))


class NoTable(dict[Any, Any]):
    """A table that keeps nothing, for showing what a table is worth."""

    @override
    def __setitem__(self, key: object, value: object) -> None:
        pass


class TranspositionTable(Generic[State, Move]):
    """Bounds on the values of states, from earlier searches and from the game's hints.

    Attributes:
        passes: How many passes of the search have begun.
    """

    def __init__(
        self, entries: dict[Hashable, Entry], rules: Rules[State, Move], hints: Sequence[str]
    ) -> None:
        self._entries, self._rules, self.passes = entries, rules, 0
        self._has_bounds, self._has_keys = "value_bounds" in hints, "table_key" in hints
        self._wide: dict[State, Hashable] = {}  # their keys, so that a probe lists no moves

    def bounds(self, state: State) -> tuple[Bound, Bound]:
        """The bounds that are known before any search."""
        return self._rules.bounds(state) if self._has_bounds else (-inf, inf)

    def key(self, state: State) -> tuple[Hashable, Sequence[Move] | None]:
        """A state's key; and its moves, unless they are too many to be worth listing again."""
        if self._wide and state in self._wide:
            return self._wide[state], None
        moves = self._rules.moves(state)
        key = self._rules.key(state) if moves and self._has_keys else state
        if len(moves) > MANY_MOVES:
            self._wide[state] = key
        return key, moves

    def probe(self, key: Hashable, state: State) -> Entry:
        """An unfinished state's entry, which is a new one if it has not been searched."""
        return self._entries.get(key) or (*self.bounds(state), None, 0, 0)

    def window(self, entry: Entry, alpha: Bound, beta: Bound) -> tuple[Bound, Bound]:
        """The window to search with, which is wide open for a state that keeps coming back."""
        low, high, _, searches, in_pass = entry
        keeps_coming_back = in_pass == self.passes and searches >= MOST_SEARCHES
        return (low - 1, high + 1) if keeps_coming_back else (alpha, beta)

    def store(
        self, key: Hashable, entry: Entry, alpha: Bound, beta: Bound, best: int, move: Move
    ) -> None:
        """Keep what a search with this window has shown."""
        low, high, _, searches, in_pass = entry
        low = max(low, best) if best > alpha else low
        high = min(high, best) if best < beta else high
        self._entries[key] = low, high, move, 1 + searches * (in_pass == self.passes), self.passes
