"""What a search must offer so that it can be cut into jobs."""

from abc import abstractmethod
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from cgframe.errors import Proved
from cgframe.game.model import Move, State
from cgframe.runtime.budget import Budget
from cgframe.solvers.support.base import Solver

_SHARE_WORTH_SPLITTING = 1 / 16  # of a job's positions


class Split(NamedTuple):
    """A state that was still being searched when the time ran out.

    Attributes:
        busy: The child that was being searched.
        known: What had been proved of each child that is not a finished state.
    """

    state: Any
    busy: Any
    known: dict[Any, Proved]


class Findings(NamedTuple):
    """What a job has proved of its state, and the line of states that it did not finish."""

    bounds: Proved
    splits: list[Split]


class Entries(NamedTuple):
    """Some entries of a solver's table, which mean something only to the same compiled code."""

    code: str
    records: bytes


class SplittableSolver(Solver[State, Move]):
    """A solver that can be asked whether a state's value reaches a target."""

    def can_split(self, state: State) -> bool:
        """Return whether `work_on` is the way in which this solver would solve a state."""
        return True

    @abstractmethod
    def work_on(self, state: State, target: int, seconds: float, depth: int) -> Findings:
        """Search an unfinished state for about so long, and give at most `depth` splits."""

    def check_value(self, state: State, value: int) -> None:
        """Test a value that was put together from jobs, if this solver tests its answers."""

    def exchange(self, received: Sequence[Entries]) -> Entries | None:
        """Take in other workers' entries, and return the costliest found since the last call."""
        return None


class NullWindowSolver(SplittableSolver[State, Move]):
    """A search that does a job as one null-window pass, and reads the rest from its table."""

    @abstractmethod
    def test(self, state: State, target: int) -> Proved:
        """Return a lower bound of the target or more, or else an upper bound below it."""

    @abstractmethod
    def unfinished_line(self) -> Sequence[tuple[State, int]]:
        """Return the path of the test that was cut short, with each state's positions so far."""

    @abstractmethod
    def known_bounds(self, states: Sequence[State]) -> list[Proved]:
        """Return what is known of some unfinished states, with no search."""

    def work_on(self, state: State, target: int, seconds: float, depth: int) -> Findings:
        with Budget(seconds=seconds):
            return Findings(self.test(state, target), [])
        line, splits = self.unfinished_line()[: depth + 1], []
        for (parent, positions), (busy, _) in pairwise(line):
            if positions < _SHARE_WORTH_SPLITTING * line[0][1]:
                break
            children = [edge[1] for edge in self.rules.edges(parent) if self.rules.moves(edge[1])]
            known = dict(zip(children, self.known_bounds(children), strict=True))
            splits.append(Split(parent, busy, known))
        return Findings(Proved(), splits if line and line[0][0] == state else [])
