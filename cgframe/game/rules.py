"""The one door to a game's methods: fills in defaults and checks what comes back."""

import operator
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any, TypeAlias

from cgframe.errors import GameError, LimitError, brief
from cgframe.game.faults import blame, call
from cgframe.game.model import REQUIRED_METHODS, Game, Step

MOST_MOVES = 1_000_000

Edge: TypeAlias = tuple[Any, Any, int, bool]
"""A move, the state that it leads to, its gain, and whether it keeps the turn."""


def move_value(gain: int, extra_turn: bool, next_value: int) -> int:
    """What a move is worth to its player, given the value of the state that it leads to."""
    return gain + next_value if extra_turn else gain - next_value


def best_edge(edges: Sequence[Edge], value_of: Callable[[Any], int]) -> tuple[int, Any]:
    """The value and move of the first best edge, given the values of the next states."""
    worths = [move_value(gain, extra, value_of(child)) for _, child, gain, extra in edges]
    best = max(worths)
    return best, edges[worths.index(best)][0]


def cycle_error(path: Sequence[object]) -> GameError:
    """The error for a path whose last state occurs earlier in it."""
    cycle = path[path.index(path[-1]) :]
    if len(cycle) > 12:
        shown = [*map(brief, cycle[:6]), f"({len(cycle) - 10} more)", *map(brief, cycle[-4:])]
    else:
        shown = [*map(brief, cycle)]
    return GameError(f"the game has a cycle, so it has no value: {' -> '.join(shown)}")


class Rules:
    """A game as solvers see it. Any fault of the game comes out as a `GameError`."""

    def __init__(self, game: Game) -> None:
        if isinstance(game, type):
            raise GameError(f"{game.__name__} is a class; pass a game: {game.__name__}()")
        for method in REQUIRED_METHODS:
            if not callable(getattr(game, method, None)):
                raise GameError(f"{type(game).__name__} has no {method} method")
        self.game = game

    def has(self, method: str) -> bool:
        return getattr(self.game, method, None) is not None

    def initial_state(self) -> Any:
        return hashable(call(self.game, "initial_state"), "the initial state")

    def moves(self, state: Any, method: str = "legal_moves") -> Sequence[Any]:
        """The legal moves; none once the game is over."""
        try:
            moves = getattr(self.game, method)(state)
            if type(moves) is not list and isinstance(moves, Iterable):
                moves = list(islice(moves, MOST_MOVES + 1))
        except (Exception, SystemExit) as error:
            raise blame(error, method, state)  # noqa: B904 (blame sets the cause)
        if type(moves) is not list:
            raise GameError(f"{method}({brief(state)}) returned {brief(moves)}, not an iterable")
        if len(moves) > MOST_MOVES:
            raise LimitError(f"{method}({brief(state)}) gives over {MOST_MOVES:,} moves")
        for move in moves:
            if move is None:
                raise GameError(f"{method}({brief(state)}) holds None, which cannot be a move")
        return moves

    def edges(self, state: Any, moves: Iterable[Any] | None = None) -> list[Edge]:
        """`(move, next state, gain, extra turn)` for the given moves, or for all legal ones."""
        edges = []
        play = self.game.play
        for move in self.moves(state) if moves is None else moves:
            try:
                step = play(state, move)
            except (Exception, SystemExit) as error:
                raise blame(error, "play", state, move)  # noqa: B904 (blame sets the cause)
            if not isinstance(step, Step):
                shown = f"play({brief(state)}, {brief(move)})"
                raise GameError(f"{shown} returned {brief(step)}, not a Step")
            child, gain, extra_turn = step
            if type(gain) is not int:
                gain = _integer(gain, f"the gain of play({brief(state)}, {brief(move)})")
            edges.append((move, child, gain, extra_turn))
        return edges

    def play(self, state: Any, move: Any) -> Step[Any]:
        return Step(*self.edges(state, (move,))[0][1:])

    def final_gain(self, state: Any) -> int:
        """The value of a finished state."""
        gain = call(self.game, "final_gain", state) if self.has("final_gain") else 0
        return gain if type(gain) is int else _integer(gain, f"final_gain({brief(state)})")

    def value_from(self, state: Any, edges: Sequence[Edge], value_of: Callable[[Any], int]) -> int:
        """The value of any state, given its edges and the values of the next states."""
        return best_edge(edges, value_of)[0] if edges else self.final_gain(state)

    def bounds(self, state: Any) -> tuple[int, int]:
        bounds = call(self.game, "value_bounds", state)
        try:
            low, high = map(operator.index, bounds)
            if low <= high:
                return low, high
        except (TypeError, ValueError):
            pass
        raise GameError(
            f"value_bounds({brief(state)}) returned {brief(bounds)}, "
            "not two integers (low, high) with low <= high"
        )

    def key(self, state: Any) -> Any:
        return hashable(call(self.game, "table_key", state), "the table_key")

    def candidates(self, state: Any) -> Sequence[Any]:
        if moves := self.moves(state, "candidate_moves"):
            return moves
        raise GameError(f"candidate_moves({brief(state)}) is empty, but the game is not over")


def hashable(value: Any, what: str) -> Any:
    try:
        hash(value)
    except TypeError as error:
        raise GameError(f"{what} {brief(value)} is not hashable ({error})") from None
    return value


def _integer(value: Any, what: str) -> int:
    try:
        return int(operator.index(value))
    except TypeError:
        raise GameError(f"{what} is {brief(value)}, not an integer") from None
