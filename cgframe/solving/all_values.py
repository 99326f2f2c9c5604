"""The values of all reachable states at once, and Grundy values."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property, partial
from itertools import pairwise, starmap
from math import inf
from operator import lt
from typing import Any, Generic

from cgframe.display.notation import written_state
from cgframe.errors import UnsupportedGameError
from cgframe.game.cases import Case
from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.game.optional import find_optional
from cgframe.game.rules import Rules
from cgframe.game.snapshots import Snapshot, hashable, unboxed
from cgframe.loading.registry import DEFAULT_SOLVER, SolverSpec
from cgframe.runtime.limits import Limits, Meter
from cgframe.solvers.grundy import Grundy
from cgframe.solvers.support.playouts import nearest_states
from cgframe.solvers.support.strong_solver import StrongSolver, strong_solver_of
from cgframe.solving.checked_solver import CheckedSolver
from cgframe.solving.distances import LookedUpDistances
from cgframe.solving.listings import NO_DISTANCE, Batch, Listing, in_batches
from cgframe.solving.solve import Default, state_or_initial

_MOST_IN_MEMORY = 100_000  # moves
_LEAST_BREADTH = 32  # of a layer, over that of a state's moves


def all_values(
    game: ExtraTurnGame[State, Move],
    state: State | Default = Default.INITIAL_STATE,
    *,
    solver: SolverSpec = DEFAULT_SOLVER,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
) -> Mapping[State, int]:
    """The value of a state and of every state that it leads to, in the order of the states.

    States that cannot be compared are in the order of their `repr`. The arguments are those of
    `solve`.
    """
    limits = Limits(time_limit, memory_limit, threads).started()
    values = StrongSolution(
        CheckedSolver(solver, game, limits), state_or_initial(game, state), limits
    ).values
    return _BySnapshot(values) if Snapshot in set(map(type, values)) else values


def grundy_value(
    game: ExtraTurnGame[State, Move],
    state: State | Default = Default.INITIAL_STATE,
    *,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
) -> int:
    """The Sprague-Grundy value of a state: the size of the heap of Nim that it is worth.

    Raises:
        UnsupportedGameError: If a move gains or keeps the turn, or a player with no move does not
            lose.
    """
    solver = Grundy(game, Limits(time_limit, memory_limit).started())
    return solver.checked_grundy_value(state_or_initial(game, state))


@contextmanager
def listing_of(case: Case, solver: SolverSpec, limits: Limits) -> Iterator[Listing]:
    """List the states that a case leads to: from a table, from scratch files, or in memory."""
    checked = CheckedSolver(solver, case.game, limits)
    with ExitStack() as stack:
        listing: Listing | None = None
        if from_table := find_optional(checked.solver, "listing_from"):
            listing = from_table(case.state)
        elif solver == DEFAULT_SOLVER and _is_large_and_broad(case, meter := Meter(limits)):
            from cgframe.solving.external.listing import scratch_listing

            with suppress(UnsupportedGameError):
                listing = stack.enter_context(scratch_listing(case, meter))
        yield listing or StrongSolution(checked, case.state, limits)


def _is_large_and_broad(case: Case, meter: Meter) -> bool:
    """Scratch files take a game a layer at a time, which is slow if the layers are thin."""
    states, expanded = nearest_states(Rules(case.game), case.state, _MOST_IN_MEMORY, meter)
    return len(states) - expanded > _LEAST_BREADTH * _MOST_IN_MEMORY / expanded


class StrongSolution(Generic[State, Move]):
    """A `Listing` that is held in memory.

    Attributes:
        values: Each state's, in order.
    """

    def __init__(self, checked: CheckedSolver[State, Move], root: State, limits: Limits) -> None:
        self._rules, self._limits, self.meter = Rules(checked.game), limits, Meter(limits)
        self._steps: dict[State, int] = {}  # where they are distances
        root = hashable(root)
        if strong_solver := strong_solver_of(checked.solver):
            values = self._from_strong_solver(strong_solver, root)
        else:
            checked.solve(root)
            reached, _ = nearest_states(self._rules, root, inf, self.meter)
            values = {state: checked.value_of(state) for state in reached}
        self.values = {state: values[state] for state in in_order(values)}

    @property
    def count(self) -> int:
        return len(self.values)

    def batches(self, places: Sequence[int] | None = None) -> Iterator[Batch]:
        states = [*self.values]
        for some in in_batches(states if places is None else [states[at] for at in places]):
            yield Batch([*map(unboxed, some)], self.values_of(some), partial(self._all_left, some))

    def values_of(self, states: Sequence[State]) -> list[int]:
        return [self.values[hashable(state)] for state in states]

    def _all_left(self, states: Sequence[State]) -> list[int]:
        return [*map(self._left, states)]

    def _left(self, state: State) -> int:
        """Return a state's distance, as `solve` gives it with `ties="quickest"`."""
        self.meter.tick(0)
        if not (value := self.values[state]):
            return NO_DISTANCE
        if (steps := self._steps.get(state)) is not None:
            return steps
        left = self._distances.left(state, value > 0)
        return NO_DISTANCE if left == inf else int(left)

    @cached_property
    def _distances(self) -> LookedUpDistances[State]:
        return LookedUpDistances(self._rules, self.values.__getitem__, self._limits)

    def _from_strong_solver(
        self, strong_solver: StrongSolver[State, Move], root: State
    ) -> dict[State, int]:
        values: dict[State, int] = {}
        self.meter.note = "listing the states"
        for state, (value, steps) in strong_solver.verdicts_from(root):
            self.meter.tick()
            values[state] = value
            if value and strong_solver.steps_reach_the_end:
                self._steps[state] = steps
        return values


class _BySnapshot(Mapping[State, int]):
    """The values of states that cannot be hashed, which are listed and looked up as they are."""

    def __init__(self, values: dict[State, int]) -> None:
        self._values = values

    def __getitem__(self, state: State) -> int:
        return self._values[hashable(state)]

    def __iter__(self) -> Iterator[State]:
        return map(unboxed, self._values)

    def __len__(self) -> int:
        return len(self._values)


def in_order(states: Iterable[State]) -> list[State]:
    with suppress(TypeError, ValueError):
        as_given: Callable[[Any], Any] = unboxed
        ordered = sorted(states, key=as_given)
        if all(starmap(lt, pairwise(map(as_given, ordered)))):  # sets compare, but only in part
            return ordered
    return sorted(states, key=written_state)
