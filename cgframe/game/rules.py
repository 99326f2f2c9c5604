"""The way in which solvers call a game, with defaults filled in and every result checked."""

import operator
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import islice
from typing import Any, Generic, TypeAlias, TypeVar

from cgframe.errors import CycleError, GameError, HintError, LimitError, brief
from cgframe.game.faults import blame, call, fault_in
from cgframe.game.model import REQUIRED_METHODS, ExtraTurnGame, Move, State, Step
from cgframe.game.mutation import MutationCheck
from cgframe.game.optional import find_optional, has_final_gain
from cgframe.game.snapshots import Snapshot, hashable, unboxed

MOST_MOVES = 1_000_000
Function = TypeVar("Function", bound=Callable[..., Any])

Edge: TypeAlias = tuple[Move, State, int, bool]
"""A move, the state that it leads to, its gain, and whether it keeps the turn."""


def move_value(gain: int, extra_turn: bool, next_value: int) -> int:
    """What a move is worth to its player, given the value of the state that it leads to."""
    return gain + next_value if extra_turn else gain - next_value


def target_after(target: int, gain: int, extra_turn: bool) -> int:
    """The target for the state that a move leads to, given the move's own.

    The move reaches its target if the same player reaches this one, or the opponent misses it.
    """
    return target - gain if extra_turn else gain - target + 1


def best_edge(
    edges: Sequence[Edge[Move, State]], value_of: Callable[[State], int]
) -> tuple[int, Move]:
    """The value and move of the first best edge, given the values of the next states."""
    try:
        worths = [move_value(gain, extra, value_of(child)) for _, child, gain, extra in edges]
    except KeyError as error:
        raise GameError(
            f"play gave {brief(*error.args)}, which is not equal to what it gave before; "
            "states must compare by value"
        ) from None
    best = max(worths)
    return best, edges[worths.index(best)][0]


def best_to_each_state(edges: Sequence[Edge[Move, State]]) -> list[Edge[Move, State]]:
    """Keep only the edge with the most gain, of any that differ in nothing else."""
    best = {(edge[1], bool(edge[3])): edge for edge in sorted(edges, key=operator.itemgetter(2))}
    return [edge for edge in edges if best[edge[1], bool(edge[3])] is edge]


def illegal_move_error(state: object, move: object, *, is_hinted: bool) -> GameError:
    if is_hinted:
        message = f"candidate_moves({brief(state)}) holds {brief(move)}, an illegal move"
        return HintError(message, "candidate_moves", state)
    return GameError(
        f"legal_moves({brief(state)}) gave {brief(move)}, but later nothing equal to it; "
        "moves must compare by value, and states must not change"
    )


def written_cycle(path: Sequence[object]) -> str:
    """The cycle in a path whose last state occurs earlier in it."""
    cycle = path[path.index(path[-1]) :]
    if len(cycle) > 12:
        shown = [*map(brief, cycle[:6]), f"({len(cycle) - 10} more)", *map(brief, cycle[-4:])]
    else:
        shown = [*map(brief, cycle)]
    return " -> ".join(shown)


def cycle_error(path: Sequence[object]) -> CycleError:
    cycle = written_cycle(path)
    error = CycleError(
        "the game has a cycle, so it has no value unless it sets positions_may_repeat = True: "
        + cycle
    )
    error.cycle = cycle
    return error


class Rules(Generic[State, Move]):
    """A game as solvers see it. Any fault of the game comes out as a `GameError`.

    A state that cannot be hashed comes out in a `Snapshot`, and may be passed in with or without.
    """

    def __init__(self, game: ExtraTurnGame[State, Move]) -> None:
        if isinstance(game, type):
            raise GameError(f"{game.__name__} is a class; pass a game: {game.__name__}()")
        for method in REQUIRED_METHODS:
            if not callable(getattr(game, method, None)):
                raise GameError(f"{type(game).__name__} has no {method} method")
        self.game, self._mutation_check = game, MutationCheck(game)
        self._hinted: Any = game  # whoever asks for a hint has seen that the game has it

    def has(self, method: str) -> bool:
        return find_optional(self.game, method) is not None

    def traced(self, recursion: Function) -> Function:
        """A solver's recursive function. Rules that record a search put their own around it."""
        return recursion

    def initial_state(self) -> State:
        return hashable(call("initial_state", self.game.initial_state))

    def moves(self, state: State, method: str = "legal_moves") -> Sequence[Move]:
        """The legal moves; none once the game is over."""
        try:
            moves = getattr(self.game, method)(
                state.state if isinstance(state, Snapshot) else state
            )
            if type(moves) is not list and isinstance(moves, Iterable):
                moves = list(islice(moves, MOST_MOVES + 1))
        except (Exception, SystemExit) as error:
            raise blame(error, method, state)  # noqa: B904 (blame sets the cause)
        if type(moves) is not list:
            raise fault_in(
                method, f"{method}({brief(state)}) returned {brief(moves)}, not an iterable"
            )
        if len(moves) > MOST_MOVES:
            raise LimitError(f"{method}({brief(state)}) gives over {MOST_MOVES:,} moves")
        for move in moves:
            if move is None:
                raise fault_in(
                    method,
                    f"{method}({brief(state)}) holds None, which cannot be a move; "
                    'call a pass something else, such as "pass"',
                )
        return moves

    def edges(self, state: State, moves: Iterable[Move] | None = None) -> list[Edge[Move, State]]:
        """`(move, next state, gain, extra turn)` for the given moves, or for all legal ones."""
        moves = self.moves(state) if moves is None else moves
        if type(state := hashable(state)) not in self._mutation_check.unchanging:
            return [(move, *self.play(state, move)) for move in moves]
        edges = []
        play = self.game.play
        for move in moves:
            try:
                step = play(state, move)
            except (Exception, SystemExit) as error:
                raise blame(error, "play", state, move)  # noqa: B904 (blame sets the cause)
            if type(step) is not Step or type(step[1]) is not int:
                step = _checked(step, state, move)
            child, gain, extra_turn = step
            edges.append((move, child if type(child) is int else hashable(child), gain, extra_turn))
        return edges

    def play(self, state: State, move: Move) -> Step[State]:
        state = state if type(state) is int else hashable(state)
        check = self._mutation_check
        try:
            step = (self.game if type(state) in check.unchanging else check).play(state, move)
        except (Exception, SystemExit) as error:
            raise blame(error, "play", state, move)  # noqa: B904 (blame sets the cause)
        if type(step) is not Step or type(step[1]) is not int:
            step = _checked(step, state, move)
        if type(step[0]) is int or (child := hashable(step[0])) is step[0]:
            return step
        return Step(child, step[1], step[2])

    def final_gain(self, state: State) -> int:
        """The value of a finished state."""
        game = self.game
        gain = call("final_gain", game.final_gain, unboxed(state)) if has_final_gain(game) else 0
        return gain if type(gain) is int else _integer(gain, f"final_gain({brief(state)})")

    def value_from(
        self, state: State, edges: Sequence[Edge[Move, State]], value_of: Callable[[State], int]
    ) -> int:
        """The value of any state, given its edges and the values of the next states."""
        return best_edge(edges, value_of)[0] if edges else self.final_gain(state)

    def bounds(self, state: State) -> tuple[int, int]:
        bounds = call("value_bounds", self._hinted.value_bounds, unboxed(state))
        try:
            low, high = map(operator.index, bounds)
            if low <= high:
                return low, high
        except (TypeError, ValueError):
            pass
        raise HintError(
            f"value_bounds({brief(state)}) returned {brief(bounds)}, "
            "not two integers (low, high) with low <= high",
            "value_bounds",
        )

    def key(self, state: State) -> Hashable:
        key: Hashable = call("table_key", self._hinted.table_key, unboxed(state))
        return hashable(key)

    def parts(self, state: State) -> tuple[State, ...]:
        try:
            parts = self._hinted.independent_parts(unboxed(state))
            if type(parts) is list or isinstance(parts, Iterable):
                parts = tuple(islice(parts, MOST_MOVES + 1))
        except (Exception, SystemExit) as error:
            raise blame(error, "independent_parts", state)  # noqa: B904 (blame sets the cause)
        if type(parts) is not tuple or len(parts) > MOST_MOVES:
            raise HintError(
                f"independent_parts({brief(state)}) returned {brief(parts)}, not a list of states",
                "independent_parts",
            )
        return parts if hashable(parts) is parts else tuple(map(hashable, parts))

    def candidates(self, state: State) -> Sequence[Move]:
        if moves := self.moves(state, "candidate_moves"):
            return moves
        raise HintError(
            f"candidate_moves({brief(state)}) is empty, but the game is not over",
            "candidate_moves",
            state,
        )


def _checked(step: Any, state: object, move: object) -> Step[Any]:
    """A plain `Step`, whose gain is one of Python's own integers."""
    if not isinstance(step, Step):
        raise GameError(f"play({brief(state)}, {brief(move)}) returned {brief(step)}, not a Step")
    child, gain, extra_turn = step
    if not isinstance(gain, int):
        gain = _integer(gain, f"the gain of play({brief(state)}, {brief(move)})")
    return Step(child, int(gain), extra_turn)


def _integer(value: Any, what: str) -> int:
    try:
        return int(operator.index(value))
    except TypeError:
        raise GameError(f"{what} is {brief(value)}, not an integer") from None
