"""The compiled search: from Python's states to the kernel and back."""

from collections.abc import Iterator, Sequence
from itertools import islice

from typing_extensions import override

from cgframe.errors import DisagreementError, GameError, LimitError, Proved, brief
from cgframe.game.model import Move, State
from cgframe.game.rules import hashable
from cgframe.game.solutions import Solution, Stats
from cgframe.solvers.compiled.alpha_beta.batch import MOST_TASKS, Answer, Batch
from cgframe.solvers.compiled.alpha_beta.driver import Team
from cgframe.solvers.compiled.bridge.audit import Auditor, Outcome, StoppedRulesError
from cgframe.solvers.compiled.bridge.compiled_rules import Program
from cgframe.solvers.compiled.bridge.solver_base import CompiledSolver
from cgframe.solvers.support.base import BulkSolver, give_account


class Compiled(CompiledSolver[State, Move], BulkSolver[State, Move]):
    """Alpha-beta with the game's own methods compiled to machine code, on all cores."""

    name, kernel = "compiled", "search"
    _team: Team | None = None

    @override
    def _prepare(self, program: Program, auditor: Auditor) -> Team:
        self._team = self._team or Team(program, auditor, self.meter)
        return self._team

    @override
    def search(self, state: State) -> tuple[int, Move]:
        answer = next(self._search_all([state]))
        return answer.value, self._move_to(state, self.rules.moves(state), answer.best)

    @override
    def solve_each(self, states: Iterator[State]) -> Iterator[Solution[Move]]:
        while chunk := list(islice(states, MOST_TASKS)):
            try:
                moves = [self.rules.moves(hashable(state, "the state")) for state in chunk]
            except GameError:  # which must wait for its turn
                yield from map(self.solve, chunk)
                continue
            answers = self._search_all([s for s, some in zip(chunk, moves, strict=True) if some])
            for state, legal in zip(chunk, moves, strict=True):
                yield self._solution(state, legal, answers) if legal else self.solve(state)

    def _solution(
        self, state: State, legal: Sequence[Move], answers: Iterator[Answer]
    ) -> Solution[Move]:
        self.meter.restart()
        try:
            answer = next(answers)
        except LimitError as error:
            give_account(error, self.meter.proved, self.rules.game, state)
            raise
        stats = Stats(self.name, answer.positions, answer.seconds, self.table_size())
        return Solution(answer.value, self._move_to(state, legal, answer.best), stats)

    def _search_all(self, states: Sequence[State]) -> Iterator[Answer]:
        """The states must be unfinished."""
        done = compiles = 0
        while done < len(states):
            program, auditor = self._code_for(states[done])
            try:
                try:
                    for answer in self._search(states[done:], program, auditor):
                        done, compiles = done + 1, 0
                        yield answer
                except StoppedRulesError as stop:
                    self._get_past(stop, compiles := compiles + 1)
            except DisagreementError:
                self._team = None  # nothing that the code taught can be trusted
                raise

    def _search(
        self, states: Sequence[State], program: Program, auditor: Auditor
    ) -> Iterator[Answer]:
        team = self._prepare(program, auditor)
        batch = Batch(program, states)
        while (first := batch.given) < batch.count:
            try:
                yield from team.answers(batch)
            except LimitError:
                state, best = states[first], batch.best_so_far()
                move = best and self._move_to(state, self.rules.moves(state), best)
                self.meter.proved = self.meter.proved.joined(Proved(*batch.bounds(), move))
                raise

    def _move_to(self, state: State, legal: Sequence[Move], best: Outcome) -> Move:
        for move in legal:
            child, gain, extra_turn = self.rules.play(state, move)
            if (child, gain, bool(extra_turn)) == best:
                return move
        assert self._code
        self._team, (_, auditor) = None, self._code
        auditor.audit(state)
        raise GameError(f"candidate_moves({brief(state)}) holds an illegal move")

    @override
    def forget(self) -> None:
        self._team = None

    @override
    def table_size(self) -> int:
        return self._team.table.filled if self._team else 0
