"""The compiled search: from Python's states to the kernel and back."""

from collections.abc import Iterator, Sequence
from itertools import islice

from typing_extensions import override

from cgframe.errors import (
    DisagreementError,
    GameError,
    HintError,
    LimitError,
    Proved,
    UnsupportedGameError,
    brief,
)
from cgframe.game.model import Move, State
from cgframe.game.solutions import Solution, Stats
from cgframe.solvers.compiled.alpha_beta.batch import MOST_TASKS, Answer, Batch, finite
from cgframe.solvers.compiled.alpha_beta.driver import SearchDriver
from cgframe.solvers.compiled.bridge.abi import INFINITY, LARGEST
from cgframe.solvers.compiled.bridge.audit import Transition
from cgframe.solvers.compiled.bridge.compile_process import Kernel
from cgframe.solvers.compiled.bridge.compiled_rules import CompiledRules, StoppedRulesError
from cgframe.solvers.compiled.bridge.runner import TOO_LARGE
from cgframe.solvers.compiled.bridge.solver_base import CompiledSolver
from cgframe.solvers.support.base import BulkSolver, give_account
from cgframe.solvers.support.splittable import Entries, NullWindowSolver


class Compiled(
    CompiledSolver[SearchDriver, State, Move],
    BulkSolver[State, Move],
    NullWindowSolver[State, Move],
):
    """Alpha-beta with the game's own methods compiled to machine code, on all cores."""

    name = "compiled"
    kernel = Kernel(f"{__package__}.kernel.root", ("solve", "split", "take_in"), uses_hints=True)

    @override
    def _new_driver(self, compiled: CompiledRules) -> SearchDriver:
        return SearchDriver(compiled, self.meter)

    @override
    def search(self, state: State) -> tuple[int, Move]:
        answer = next(self._search_all([state]))
        return answer.low, self._move_to(state, self.rules.moves(state), answer.best)

    @override
    def solve_each(self, states: Iterator[State]) -> Iterator[Solution[Move]]:
        while chunk := list(islice(states, MOST_TASKS)):
            try:
                moves = [self.rules.moves(state) for state in chunk]
            except GameError:  # which must wait for its turn
                yield from map(self.solve, chunk)
                continue
            answers = self._search_all([s for s, some in zip(chunk, moves, strict=True) if some])
            for state, legal in zip(chunk, moves, strict=True):
                if not legal:
                    yield self.solve(state)
                    continue
                self.meter.restart()
                try:
                    answer = next(answers)
                except LimitError as error:
                    give_account(error, self.meter.proved, self.rules.game, state)
                    raise
                stats = Stats(self.name, answer.positions, answer.seconds, self.table_size())
                yield Solution(answer.low, self._move_to(state, legal, answer.best), stats)

    @override
    def test(self, state: State, target: int) -> Proved:
        if abs(target) >= LARGEST:
            raise UnsupportedGameError(TOO_LARGE)
        return finite(*next(self._search_all([state], target))[:2])

    @override
    def unfinished_line(self) -> list[tuple[State, int]]:
        return self._driver.unfinished_line() if self._driver else []

    @override
    def known_bounds(self, states: Sequence[State]) -> list[Proved]:
        return [finite(*answer[:2]) for answer in self._search_all(states, -INFINITY)]

    @override
    def exchange(self, received: Sequence[Entries]) -> Entries | None:
        return self._driver.exchange(received) if self._driver else None

    def _search_all(self, states: Sequence[State], goal: int = INFINITY) -> Iterator[Answer]:
        """Yield the answers to unfinished states, compiling again if the rules stop."""
        done = compiles = 0
        try:
            while done < len(states):
                try:
                    for answer in self._search(states[done:], goal):
                        done, compiles = done + 1, 0
                        yield answer
                except StoppedRulesError as stop:
                    self._recompile(stop, compiles := compiles + 1)
        except DisagreementError:
            self.forget()  # nothing that the code taught can be trusted
            raise

    def _search(self, states: Sequence[State], goal: int) -> Iterator[Answer]:
        """Yield the answers to as many of the states as make one batch."""
        driver = self._driver_for(states[0])
        batch = Batch(driver.compiled, states, goal)
        while (first := batch.given) < batch.count:
            try:
                yield from driver.answers(batch)
            except LimitError:
                state, best = states[first], batch.best_so_far()
                move = best and self._move_to(state, self.rules.moves(state), best)
                self.meter.proved = self.meter.proved.joined(
                    batch.bounds()._replace(best_move=move)
                )
                raise

    def _move_to(self, state: State, legal: Sequence[Move], best: Transition | None) -> Move:
        """Return the legal move that does what the kernel's best move did."""
        assert self._compiled
        for move in legal:
            if Transition.to(*self.rules.play(state, move), self._compiled) == best:
                return move
        auditor = self._driver_for(state).auditor
        self.forget()
        auditor.audit(state)  # the fault may be the compiler's
        message = f"candidate_moves({brief(state)}) holds an illegal move"
        raise HintError(message, "candidate_moves", state)

    @override
    def table_size(self) -> int:
        return self._driver.table.filled if self._driver else 0
