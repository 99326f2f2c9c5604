"""Analyse a position, by asking one solver about it, its moves and its past."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Generic

import attrs

from cgframe.analysis import explanation
from cgframe.analysis.distance_to_win import DistanceFinder
from cgframe.analysis.move_records import MoveMargin, PlayedMove
from cgframe.display.notation import format_move
from cgframe.errors import LimitError, Proved
from cgframe.game.cases import Case
from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.game.moves import is_legal
from cgframe.game.optional import Ties, may_repeat
from cgframe.game.rules import Rules, cycle_error
from cgframe.game.snapshots import hashable
from cgframe.game.solutions import Solution
from cgframe.loading.registry import DEFAULT_SOLVER, SolverSpec
from cgframe.runtime.budget import Budget
from cgframe.runtime.clock import monotonic
from cgframe.runtime.limits import Limits
from cgframe.solvers.support.base import give_account
from cgframe.solving.solve import Default, state_or_initial
from cgframe.solving.tie_breaking import TieBreaker

REVIEW_SECONDS = 10  # earlier positions can be vastly harder than the one that was asked about


@attrs.frozen
class Analysis(Generic[State, Move]):
    """An explanation of a position. It prints as text, and displays as a picture in a notebook.

    Attributes:
        case: The position.
        solution: Its value and a best move.
        margin: The first player's final lead under best play.
        moves: Every legal move.
        line: One whole line of best play. If that never ends, it stops where a position repeats.
        line_repeats: Whether it stopped so.
        review: The moves played, in order. Early ones are missing if the time ran out.
        is_reviewed: Whether a review was asked for.
    """

    case: Case[State, Move]
    solution: Solution[Move]
    margin: int
    moves: tuple[MoveMargin[Move], ...]
    line: tuple[Move, ...]
    review: tuple[PlayedMove, ...]
    line_repeats: bool = False
    is_reviewed: bool = True

    def __str__(self) -> str:
        text = explanation.as_text(self.case, self.margin, self.moves, self.line, self.line_repeats)
        if self.is_reviewed and self.case.moves:
            text += f"\n\n{explanation.review_text(len(self.case.moves), self.review)}"
        return text

    def svg(self) -> str:
        """Return the position with each move's margin on it, as an SVG document."""
        return explanation.as_picture(self.case, self.margin, self.moves).svg()

    def _repr_svg_(self) -> str:
        return self.svg()


def analyze(
    game: ExtraTurnGame[State, Move] | Case[State, Move],
    state: State | Default = Default.INITIAL_STATE,
    *,
    solver: SolverSpec = DEFAULT_SOLVER,
    ties: Ties | None = None,
    review: bool = True,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
) -> Analysis[State, Move]:
    """Analyse a case; or a state of a game, with the first player to move and no lead.

    `review` says whether to judge a case's past moves. The other arguments are those of `solve`.
    """
    case = game if isinstance(game, Case) else Case(game, state_or_initial(game, state))
    limits = Limits(time_limit, memory_limit, threads).started()
    return Analyst(case.game, solver, limits, ties).analyze(case, review=review)


def replay(case: Case[State, Move]) -> list[Case[State, Move]]:
    """Return each position from the opening to a case, or none if its moves do not lead there."""
    rules, history = Rules(case.game), [Case.opening(case.game, label=case.label)]
    for move in case.moves:
        if not is_legal(rules, history[-1].state, move):
            return []
        history.append(attrs.evolve(history[-1].after(move), moves=()))
    return history if hashable(history[-1].state) == hashable(case.state) else []


class Analyst(Generic[State, Move]):
    """Answers questions about one game with one solver, which keeps what it learns."""

    def __init__(
        self,
        game: ExtraTurnGame[State, Move],
        solver: SolverSpec,
        limits: Limits,
        ties: Ties | None = None,
    ) -> None:
        self.game, self._rules = game, Rules(game)
        self._review_seconds = limits.seconds or REVIEW_SECONDS
        self._solver = TieBreaker(solver, game, limits, ties)
        self._distance_finder = DistanceFinder(self._solver)

    def analyze(self, case: Case[State, Move], *, review: bool = True) -> Analysis[State, Move]:
        def analysis() -> Analysis[State, Move]:
            found = self._analysis(case)
            played = self.review(case, self._review_seconds) if review else ()
            return attrs.evolve(found, review=played, is_reviewed=review)

        return self._solver.checked.consistently(analysis)

    def _analysis(self, case: Case[State, Move]) -> Analysis[State, Move]:
        began, solution = monotonic(), self._solver.solve(case)
        moves = self._margins(case)
        with self._having_proved(case, solution):
            line, repeats = self._line(case, lambda later: self._solver.solve(later).best_move)
            moves = self._with_distances(case, moves, monotonic() - began)
        if (
            self._solver.ties == "any"
            and any(move.is_best and move.distance for move in moves)
            and not self._solver.distances.is_fixed()
        ):
            with self._distance_finder.time_slice():
                line, repeats = self._line(case, self._quickest)
                solution = attrs.evolve(solution, best_move=line[0])
        return Analysis(case, solution, case.margin(solution.value), moves, line, (), repeats)

    def solve(self, case: Case[State, Move]) -> Solution[Move]:
        """Return the value of a case, with any best move."""
        return self._solver.checked.solve(case.state)

    def margin(self, case: Case[State, Move]) -> int:
        return case.margin(self._solver.checked.value_of(case.state))

    def moves(self, case: Case[State, Move]) -> tuple[MoveMargin[Move], ...]:
        began = monotonic()
        self._distance_finder.reset_credit()
        moves = self._solver.checked.consistently(lambda: self._margins(case))
        return self._with_distances(case, moves, monotonic() - began)

    def reply(self, case: Case[State, Move]) -> Move | None:
        """Return a best move by the rule for ties. Under `any`, the strongest found in time."""
        began, solution = monotonic(), self.solve(case)
        if self._solver.ties != "any":
            with self._having_proved(case, solution):
                return self._solver.solve(case).best_move
        self._distance_finder.reset_credit()
        self._distance_finder.add_credit(monotonic() - began)
        return self._distance_finder.strongest(case, solution)

    def losses(self, line: list[Case[State, Move]]) -> Iterator[tuple[int, int, Move | None]]:
        """Yield each move's index, its loss and any better move. The last and easiest is first."""
        for at in reversed(range(len(line) - 1)):
            loss = abs(self.margin(line[at + 1]) - self.margin(line[at]))
            yield at, loss, self.solve(line[at]).best_move if loss else None

    def _margins(self, case: Case[State, Move]) -> tuple[MoveMargin[Move], ...]:
        best, found = case.margin((solution := self.solve(case)).value), []
        with self._having_proved(case, solution):
            for move in self._rules.moves(case.state):
                name = format_move(self.game, case.state, move)
                margin = self.margin(case.after(move))
                found.append(MoveMargin(move, name, margin, margin == best))
        return tuple(found)

    def _with_distances(
        self, case: Case[State, Move], moves: tuple[MoveMargin[Move], ...], seconds_so_far: float
    ) -> tuple[MoveMargin[Move], ...]:
        best_first = sorted(range(len(moves)), key=lambda at: not moves[at].is_best)
        later = []
        for move in map(moves.__getitem__, best_first):
            after = case.after(move.move)
            later.append((after, (move.margin - after.lead) * (1 if after.first_to_move else -1)))
        self._distance_finder.add_credit(seconds_so_far)
        found = self._distance_finder.distances(later, in_full=self._solver.ties == "quickest")
        lengths = dict(
            zip(best_first, (None if left is None else left + 1 for left in found), strict=True)
        )
        return tuple(attrs.evolve(move, distance=lengths[at]) for at, move in enumerate(moves))

    def _quickest(self, case: Case[State, Move]) -> Move | None:
        return self._solver.quickest(case, self._solver.checked.value_of(case.state))[0]

    @contextmanager
    def _having_proved(self, case: Case[State, Move], solution: Solution[Move]) -> Iterator[None]:
        """Make a `LimitError` from a later position report what is proved about this case."""
        try:
            yield
        except LimitError as error:
            proved = Proved(solution.value, solution.value, solution.best_move)
            give_account(error, proved, self.game, case.state)
            raise

    def _line(
        self, case: Case[State, Move], choose: Callable[[Case[State, Move]], Move | None]
    ) -> tuple[tuple[Move, ...], bool]:
        """Return a line of play, and whether it stops at a position that has come up before."""
        line: dict[tuple[State, bool], Move] = {}
        # The winner and the loser may choose differently in one state.
        sides_differ = may_repeat(self.game) and self.margin(case) != 0
        while (position := (hashable(case.state), sides_differ and case.first_to_move)) not in line:
            if (move := choose(case)) is None:
                return tuple(line.values()), False
            line[position], case = move, attrs.evolve(case.after(move), moves=())
        if not may_repeat(self.game):
            raise cycle_error([*(state for state, _ in line), case.state])
        return tuple(line.values()), True

    def review(self, case: Case[State, Move], seconds: float) -> tuple[PlayedMove, ...]:
        """Judge as many of a case's last moves as there is time for."""
        history, review = replay(case), []
        with suppress(LimitError), Budget(seconds=seconds):
            for at, loss, best in self.losses(history):
                state, by_first = history[at].state, history[at].first_to_move
                name = format_move(self.game, state, case.moves[at])
                better = None if best is None else format_move(self.game, state, best)
                review.append(PlayedMove(at + 1, by_first, name, loss, better))
        return tuple(reversed(review))
