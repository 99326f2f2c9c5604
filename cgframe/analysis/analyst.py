"""Analyse a position, by asking one solver about it, its moves and its past."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import inf
from time import monotonic
from typing import Generic

import attrs

from cgframe.analysis import explanation
from cgframe.analysis.findings import Findings, MoveMargin, PlayedMove
from cgframe.display.notation import format_move
from cgframe.errors import LimitError, Proved
from cgframe.game.cases import Case
from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.game.rules import Rules, cycle_error
from cgframe.game.solutions import Solution
from cgframe.loading.registry import SolverSpec
from cgframe.runtime.limits import Limits, Meter
from cgframe.solvers.base import give_account
from cgframe.solvers.running import Default, Guarded, state_or_initial

REVIEW_SECONDS = 10  # earlier positions can be vastly harder than the one that was asked about


@attrs.frozen
class Analysis(Findings[State, Move]):
    """A position explained. It prints as text, and displays as a picture in a notebook.

    Attributes:
        case: The position.
        solution: Its value and a best move.
        margin: The first player's final lead under best play.
        moves: Every legal move.
        line: One whole line of best play.
        review: The moves played, in order. Early ones are missing if the time ran out.
    """

    def __str__(self) -> str:
        return explanation.as_text(self)

    def svg(self) -> str:
        """The position with each move's margin on it, as an SVG document."""
        return explanation.as_picture(self).svg()

    def _repr_svg_(self) -> str:
        return self.svg()


def analyze(
    game: ExtraTurnGame[State, Move] | Case[State, Move],
    state: State | Default = Default.INITIAL_STATE,
    *,
    solver: SolverSpec = "auto",
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
) -> Analysis[State, Move]:
    """Analyse a case; or a state of a game, with the first player to move and no lead.

    The other arguments are those of `solve`.
    """
    case = game if isinstance(game, Case) else Case(game, state_or_initial(game, state))
    limits = Limits(time_limit, memory_limit, threads).started()
    return Analyst(case.game, solver, limits).analyze(case)


class Analyst(Generic[State, Move]):
    """Answers questions about one game with one solver, which keeps what it learns."""

    def __init__(
        self, game: ExtraTurnGame[State, Move], solver: SolverSpec, limits: Limits
    ) -> None:
        self.game, self._rules, self._limits = game, Rules(game), limits
        self._deadline = inf
        self._solver = Guarded(solver, game, limits.watched_by(self._watch))

    def analyze(self, case: Case[State, Move]) -> Analysis[State, Move]:
        solution = self.solve(case)
        margin = case.margin(solution.value)
        moves = self.moves(case)
        with self._having_proved(case, solution):
            line = self._best_line(case.state)
        return Analysis(case, solution, margin, moves, line, self._review(case))

    def solve(self, case: Case[State, Move]) -> Solution[Move]:
        return self._solver.solve(case.state)

    def margin(self, case: Case[State, Move]) -> int:
        return case.margin(self.solve(case).value)

    def moves(self, case: Case[State, Move]) -> tuple[MoveMargin[Move], ...]:
        best, found = case.margin((solution := self.solve(case)).value), []
        with self._having_proved(case, solution):
            for move in self._rules.moves(case.state):
                name, margin = (
                    format_move(self.game, case.state, move),
                    self.margin(case.after(move)),
                )
                found.append(MoveMargin(move, name, margin, margin == best))
        return tuple(found)

    @contextmanager
    def _having_proved(self, case: Case[State, Move], solution: Solution[Move]) -> Iterator[None]:
        """If a later position meets a limit, tell of the one that was asked about."""
        try:
            yield
        except LimitError as error:
            proved = Proved(solution.value, solution.value, solution.best_move)
            give_account(error, proved, self.game, case.state)
            raise

    @contextmanager
    def within(self, seconds: float) -> Iterator[None]:
        """Give all the questions in a block this long together."""
        self._deadline = monotonic() + seconds
        try:
            yield
        finally:
            self._deadline = inf

    def _watch(self, meter: Meter) -> None:
        if monotonic() >= self._deadline:
            raise LimitError("the time ran out")
        if self._limits.progress:
            self._limits.progress(meter)

    def _best_line(self, state: State) -> tuple[Move, ...]:
        line: dict[State, Move] = {}
        while (move := self._solver.solve(state).best_move) is not None:
            line[state] = move
            if (state := self._rules.play(state, move).state) in line:
                raise cycle_error([*line, state])
        return tuple(line.values())

    def _review(self, case: Case[State, Move]) -> tuple[PlayedMove, ...]:
        """From the last move back, since later positions are the easier ones."""
        history = [Case.opening(self.game)]
        for move in case.moves:
            if move not in self._rules.moves(history[-1].state):
                return ()
            history.append(attrs.evolve(history[-1].after(move), moves=()))
        if (end := history.pop()).state != case.state:
            return ()
        margin = self.margin(end)
        review: list[PlayedMove] = []
        with suppress(LimitError), self.within(self._limits.seconds or REVIEW_SECONDS):
            for number, before in reversed(list(enumerate(history, 1))):
                solution = self.solve(before)
                loss = abs(margin - (margin := before.margin(solution.value)))
                name = format_move(self.game, before.state, case.moves[number - 1])
                best = solution.best_move if loss else None
                better = None if best is None else format_move(self.game, before.state, best)
                review.append(PlayedMove(number, before.first_to_move, name, loss, better))
        return tuple(reversed(review))
