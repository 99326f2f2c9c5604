"""The base class that keeps a solver's limits and statistics."""

import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Generator, Iterator, Sequence, Sized
from math import inf
from typing import Any, Generic, Literal, TypeVar

from cgframe.display.notation import format_move
from cgframe.errors import LimitError, MemoryLimitError, Proved, UnsupportedGameError
from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.game.optional import may_repeat
from cgframe.game.rules import Rules
from cgframe.game.snapshots import hashable
from cgframe.game.solutions import Solution, Stats
from cgframe.runtime.clock import monotonic
from cgframe.runtime.limits import Limits, Meter
from cgframe.solvers.support.trampoline import recurse

Answer = TypeVar("Answer")
TreeOrder = Literal["depth first", "breadth first", "best first"]


class Solver(ABC, Generic[State, Move]):
    """An optional base for solvers: write `search`, and call `self.meter.tick()` per position.

    Attributes:
        name: The solver's name in `Stats`.
        rules: The game, through `edges(state)`, `moves(state)` and `final_gain(state)`.
        meter: Its `tick()` counts a position, and raises `LimitError` at a limit.
        table: What the solver remembers. It starts as an empty dict.
        allows_repetition: Unless it is set, a game with `positions_may_repeat` is declined.
    """

    name: str
    allows_repetition = False
    _hints_used: Collection[str] = ()
    _is_parallel = False
    _rank: float = inf  # its place in a comparison
    _tree: TreeOrder | None = "depth first"  # in which it walks the game's tree
    _titles: Sequence[tuple[str, str]] = ()  # the options that the page offers, with plain names

    def __init__(
        self, game: ExtraTurnGame[State, Move], limits: Limits | Meter | None = None
    ) -> None:
        self.rules = Rules(game)
        if not self.allows_repetition and may_repeat(game):
            raise UnsupportedGameError("positions may repeat in this game; use auto or retrograde")
        self.meter = limits if isinstance(limits, Meter) else Meter(limits or Limits())
        self.table: dict[Any, Any] = {}
        self.reserve_growth_of(self.table)
        self._one_at_a_time = threading.RLock()

    @abstractmethod
    def search(self, state: State) -> tuple[int, Move]:
        """The value of an unfinished state, and a move that achieves it."""

    def solve(self, state: State) -> Solution[Move]:
        """Solve a state, keeping what was learned for the next one. Threads take turns."""
        with self._one_at_a_time:
            return self._solve_in_turn(state)

    def _solve_in_turn(self, state: State) -> Solution[Move]:
        meter = self.meter
        meter.restart()
        meter.tick(0)
        try:
            if self.rules.moves(state):
                value, move = self.search(hashable(state))
            else:
                value, move, meter.positions = self.rules.final_gain(state), None, 1
        except MemoryError:
            raise MemoryLimitError("the memory ran out") from None
        except LimitError as error:
            give_account(error, meter.proved, self.rules.game, state)
            raise
        name = getattr(self, "name", type(self).__name__)
        stats = Stats(name, meter.positions, monotonic() - meter.began, self.table_size())
        return Solution(value, move, stats)

    def recurse(
        self, function: Callable[..., Generator[Any, Answer, Answer]], *call: Any
    ) -> Answer:
        """Run `function(state, ...)`, a generator that calls itself by `yield (state, ...)`.

        Only memory bounds the depth, a cycle is reported, and `cgframe tree` can draw the calls.
        """
        return recurse(self.rules.traced(function), call, self.meter)

    def table_size(self) -> int:
        return len(self.table)

    def reserve_growth_of(self, *tables: Sized) -> None:
        """Keep room for these to grow: a dict or set is copied whole when it does."""
        self.meter.imminent_bytes = lambda: max(map(sys.getsizeof, tables)) * 3 // 2


def tree_walked_by(solver: object) -> TreeOrder | None:
    """The order in which a solver, or its class, walks the game's tree, if it does so in Python."""
    return getattr(solver, "_tree", None)


def titles_of(solver: object) -> Sequence[tuple[str, str]]:
    """The forms of a solver, or its class, that are worth watching: options, and a plain name."""
    return getattr(solver, "_titles", ())


class DirectSolver(Solver[State, Move]):
    """A solver that can give a value for much less than a best move costs it."""

    @abstractmethod
    def value_of(self, state: State) -> int:
        """Return the value of any state, finished or not. The caller restarts the meter."""


class BulkSolver(Solver[State, Move]):
    """A solver that may be quicker with many states at once, and can use all cores by itself."""

    @abstractmethod
    def solve_each(self, states: Iterator[State]) -> Iterator[Solution[Move]]:
        """Solve each state in turn. It may take states from the iterator before their turn."""

    def may_use_all_cores(self) -> bool:
        return True


def hints_used_by(solver: object) -> Collection[str]:
    """The hints that a solver's values rest on. An outside solver is taken to use none."""
    return solver._hints_used if isinstance(solver, Solver) else ()


def is_parallel(solver: object) -> bool:
    """Whether a solver is one that puts all cores to work on a single state."""
    return isinstance(solver, Solver) and solver._is_parallel


def give_account(
    error: LimitError, proved: Proved, game: ExtraTurnGame[State, Move], state: State
) -> None:
    """Have an error say what was proved about a state."""
    error.proved, error.account = proved, ""
    if bounds := proved.in_words():
        move = "no move is proved yet"
        if proved.best_move is not None:
            name = format_move(game, state, proved.best_move)
            move = f"the best move so far, {name}, is worth at least {proved.low}"
            move = f"the move {name} achieves it" if proved.low == proved.high else move
        error.account = f"The value for the player to move is {bounds}, and {move}"
