"""Make solvers check each other."""

from collections.abc import Iterable, Mapping
from random import Random
from typing import Generic

import attrs

from cgframe.display.notation import format_move
from cgframe.errors import (
    DisagreementError,
    InputError,
    PluginError,
    SolverCrashError,
    UnsupportedGameError,
    brief,
)
from cgframe.game.cases import Case
from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.game.moves import find_move
from cgframe.game.optional import may_repeat
from cgframe.game.rules import Rules, cycle_error, move_value
from cgframe.game.snapshots import hashable, unboxed
from cgframe.game.solutions import Solution
from cgframe.loading.registry import SolverSpec, independent_solvers
from cgframe.runtime.limits import Limits, Meter
from cgframe.solvers.support.playouts import playout
from cgframe.solving.checked_solver import CheckedSolver
from cgframe.solving.solve import Default, state_or_initial


@attrs.frozen
class Validation:
    """The findings of `cross_validate`, when the solvers agree.

    Attributes:
        value: The value of the starting state.
        solvers: The solvers that took part.
        states: How many states were compared.
        declined: Each installed solver that did not take part, with its reason.
    """

    value: int
    solvers: tuple[str, ...]
    states: int
    declined: Mapping[str, str] = attrs.field(factory=dict, eq=False)


def cross_validate(
    game: ExtraTurnGame[State, Move],
    state: State | Default = Default.INITIAL_STATE,
    *,
    solvers: Iterable[SolverSpec] | None = None,
    samples: int = 30,
    seed: int = 0,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
) -> Validation:
    """Compare the solvers' values, and check their best moves, at a state and at some below it.

    Args:
        game: The rules.
        state: Where to start; by default the opening.
        solvers: Names or classes; by default every installed solver that takes the game.
        samples: How many random games to play; one state of each is compared.
        seed: Chooses the samples.
        time_limit: Seconds for the whole check.
        memory_limit: Bytes, or a size such as `"4G"`, for all the solvers together.

    Raises:
        DisagreementError: At a state where the solvers differ, but agree on every successor;
            or where compiled rules differ from the Python ones.
    """
    limits = Limits(time_limit, memory_limit).started()
    state = hashable(state_or_initial(game, state))
    checker, random, meter = CrossChecker(game, solvers, limits), Random(seed), Meter(limits)
    value = checker.examine(state)
    examined = {state}
    for _ in range(samples):
        line = list(playout(checker.rules, state, random, meter))
        if (sample := random.choice(line)) not in examined:
            examined.add(sample)
            checker.examine(sample)
    return Validation(value, tuple(checker.solvers), len(examined), checker.declined)


class CrossChecker(Generic[State, Move]):
    """Checks solvers of one game against each other. Unless named, a solver may decline."""

    def __init__(
        self, game: ExtraTurnGame[State, Move], solvers: Iterable[SolverSpec] | None, limits: Limits
    ) -> None:
        self.rules, self._named = Rules(game), solvers is not None
        self.solvers: dict[str, CheckedSolver[State, Move]] = {}
        self.declined: dict[str, str] = {}
        for solver in independent_solvers() if solvers is None else solvers:
            try:
                checked = CheckedSolver(solver, game, limits)
            except SolverCrashError:
                raise
            except (UnsupportedGameError, PluginError) as error:
                self._leave_out(str(solver), error)
            else:
                repeated = checked.label in self.solvers
                self.solvers[checked.label + f" #{len(self.solvers) + 1}" * repeated] = checked
        self._repeats, self._meter = may_repeat(game), Meter(limits)
        # Only `retrograde` may be left for rules that repeat and do not compile.
        if len(self.solvers) < (1 if self._repeats and not self._named else 2):
            raise InputError("it takes at least two solvers to check each other")

    def examine(self, state: State) -> int:
        """Return the value that all agree on, once every best move is shown to achieve it."""
        solutions = self._solve(state)
        value, edges = self._agreed(state, solutions), self.rules.edges(state)
        for name, solution in solutions.items():
            move = solution.best_move
            at = find_move(self.rules, state, move, [edge[0] for edge in edges])
            edge = None if at is None else edges[at]
            if edge is None and (edges or move is not None):
                problem = f"{brief(move)}, which is not legal"
            elif edge and value != (
                worth := move_value(*edge[2:], self._agreed(edge[1], self._solve(edge[1])))
            ):
                problem = f"{self._name(state, edge[0])}, which is worth {worth}, not {value}"
            elif edge and self._repeats and value != (collected := self._collected(name, state)):
                problem = f"{self._name(state, edge[0])}, but its line collects {collected}"
            else:
                continue
            raise DisagreementError(
                f"at the state {brief(state)}, {name} gives the best move {problem}",
                unboxed(state),
                dict.fromkeys(solutions, value),
            )
        return value

    def _collected(self, name: str, state: State) -> int:
        """Return what the mover gets if both follow a solver's best moves, perhaps for ever."""
        case, seen = Case(self.rules.game, state), set()
        while (state := hashable(case.state)) not in seen:
            self._meter.tick(0)
            seen.add(state)
            if (move := self.solvers[name].solve(case.state).best_move) is None:
                return case.margin(self.rules.final_gain(case.state))
            case = attrs.evolve(case.after(move), moves=())
        return case.lead

    def _solve(self, state: State) -> dict[str, Solution[Move]]:
        solutions = {}
        for name, checked in list(self.solvers.items()):
            try:
                solutions[name] = checked.solve(state)
            except UnsupportedGameError as error:
                self._leave_out(name, error)
        return solutions

    def _leave_out(self, name: str, error: Exception) -> None:
        if self._named:
            raise error
        self.solvers.pop(name, None)
        self.declined[name] = str(error)

    def _agreed(self, state: State, solutions: dict[str, Solution[Move]]) -> int:
        if len(values := {solution.value for solution in solutions.values()}) > 1:
            raise self._first_divergence(state, solutions)
        return values.pop()

    def _first_divergence(self, state: State, solutions: dict[str, Solution[Move]]) -> Exception:
        """Descend from a disagreement until the solvers agree on every successor."""
        path, moves = {state: None}, []
        while True:
            below = {}
            for move, child, _, _ in (edges := self.rules.edges(state)):
                answers = self._solve(child)
                below[child], *others = {solution.value for solution in answers.values()}
                if others:
                    if child in path and self._repeats:
                        continue
                    if child in path:
                        return cycle_error([*path, child])
                    moves.append(self._name(state, move))
                    state, solutions, path[child] = child, answers, None
                    break
            else:
                break
        right = self.rules.value_from(state, edges, below.__getitem__)
        values = {name: solution.value for name, solution in solutions.items()}
        ending = "\nThey agree on every next state" if edges else "\nThe game is over there"
        ending += f", which makes the value {right}."
        if below.keys() & path:
            ending = "\nThey differ all the way round a cycle through it."
        return DisagreementError(
            f"the solvers part at the state {brief(state)}"
            + (
                f", after the moves {' '.join(moves[:60])}{' ...' * (len(moves) > 60)}"
                * bool(moves)
            )
            + "".join(f"\n  {name} says {value}" for name, value in values.items())
            + ending,
            unboxed(state),
            values,
        )

    def _name(self, state: State, move: Move) -> str:
        return format_move(self.rules.game, state, move)
