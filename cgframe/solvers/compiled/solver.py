"""The compiled solver: from a Python state to the kernel and back, compiling again if need be."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Self

from typing_extensions import override

from cgframe.compiler.form.builder import NO_ROOM
from cgframe.compiler.form.primitives import OVERFLOW
from cgframe.compiler.form.workspace import ARENA_WORDS, MOST_DEPTH
from cgframe.compiler.front.facts import PRECISIONS
from cgframe.compiler.library.keeping import OTHER_SIZE
from cgframe.errors import (
    DisagreementError,
    GameError,
    LimitError,
    Proved,
    UnsupportedGameError,
    brief,
)
from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.game.rules import hashable
from cgframe.game.solutions import Solution, Stats
from cgframe.runtime.limits import Limits, Meter
from cgframe.solvers.base import BulkSolver, give_account
from cgframe.solvers.compiled.audit import Auditor, Outcome, StoppedRulesError, disagreement
from cgframe.solvers.compiled.batch import MOST_TASKS, Answer, Batch
from cgframe.solvers.compiled.program import OTHER_FORM, Program
from cgframe.solvers.compiled.team import Team

_TOO_MUCH = f"one call builds over {ARENA_WORDS >> 17} MB of values"
_LIMITS = {
    OVERFLOW: f"a number overflows {PRECISIONS[-1].bits} bits",
    NO_ROOM: _TOO_MUCH,
    "MemoryError": _TOO_MUCH,
    "StopIteration": "next() finds no item",  # which Python may take for the end of a loop
    "RecursionError": f"calls nest over {MOST_DEPTH} deep",
}
_MOST_COMPILES = 12  # for one position
_RESTLESS = "the states keep changing their form; keep them flat"


class Compiled(BulkSolver[State, Move]):
    """Alpha-beta with the game's own methods compiled to machine code, on all cores."""

    name = "compiled"

    def __init__(self, game: ExtraTurnGame[State, Move], limits: Limits | None = None) -> None:
        self._set_up(game, limits)
        if self.rules.moves(opening := self.rules.initial_state()):
            self._adopt(Program.starting_from(self.rules, opening, self.meter))

    @classmethod
    def running(cls, program: Program, meter: Meter) -> Self:
        """A solver for rules that have been translated already, on another solver's meter."""
        solver = cls.__new__(cls)
        solver._set_up(program.rules.game, meter.limits)
        solver.meter = meter
        solver._adopt(program)
        return solver

    def _set_up(self, game: ExtraTurnGame[State, Move], limits: Limits | None) -> None:
        super().__init__(game, limits)
        self._code: tuple[Program, Auditor] | None = None
        self._team: Team | None = None

    def _adopt(self, program: Program) -> None:
        self._team, self._code = None, (program, Auditor(program, self.meter))
        self._team = Team(*self._code, self.meter)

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
        if not self._code:
            self._adopt(Program.starting_from(self.rules, states[0], self.meter))
        while done < len(states):
            assert self._code
            program, auditor = self._code
            try:
                try:
                    for answer in self._search(states[done:], program, auditor):
                        done, compiles = done + 1, 0
                        yield answer
                except StoppedRulesError as stop:
                    if (compiles := compiles + 1) == _MOST_COMPILES:
                        raise UnsupportedGameError(_RESTLESS) from None
                    self._team = None
                    self._adopt(self._remedy(stop, program, auditor))
            except DisagreementError:
                self._team = None  # nothing that the code taught can be trusted
                raise

    def _search(
        self, states: Sequence[State], program: Program, auditor: Auditor
    ) -> Iterator[Answer]:
        team = self._team = self._team or Team(program, auditor, self.meter)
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
        auditor.audit(state, wholly=True)
        raise GameError(f"candidate_moves({brief(state)}) holds an illegal move")

    def _remedy(self, stop: StoppedRulesError, program: Program, auditor: Auditor) -> Program:
        """Rules compiled so that they get past a stop; or else the error that explains it."""
        children, reason = auditor.ask_python(stop.state), stop.reason
        wider = PRECISIONS[PRECISIONS.index(program.module.precision) + 1 :]
        if reason == OVERFLOW and wider:
            return Program(self.rules, program.samples, wider[0])
        if reason in (OTHER_FORM, OTHER_SIZE):
            program.samples.add_games_from(stop.state, self.meter)
            for child in children:
                program.samples.add(child)
            return Program(self.rules, program.samples, program.module.precision)
        if reason.isidentifier() and reason not in _LIMITS:
            raise disagreement(stop.state, f"only the compiled code raises {reason}")
        raise UnsupportedGameError(
            f"the compiled rules cannot go on at {brief(stop.state)}: {_LIMITS.get(reason, reason)}"
        )

    def forget(self) -> None:
        """Drop the table but keep the code, which takes far longer to set up."""
        self._team = None

    @override
    def table_size(self) -> int:
        return self._team.table.filled if self._team else 0
