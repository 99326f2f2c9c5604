"""How much work the tests of hints may do. It is counted in moves played in Python, not in time."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from typing import NamedTuple

from cgframe.game.model import HINTS
from cgframe.loading.registry import is_bundled
from cgframe.runtime.limits import Meter


class _Terms(NamedTuple):
    savings: int  # for a whole run; a test may draw an eighth of what is left
    least: int  # that a test gets, however long the file
    share: float  # of the solver's own work, which is added to that


_USUAL = _Terms(savings=160_000, least=200, share=0.25)
# For the bundled games, whose hints the project's own tests check at every state of small boards.
_SPOT_CHECK = _Terms(savings=1200, least=0, share=0.01)
_WORTH_STARTING = 100
_FOR_SECOND_SEARCHES = 1_000_000
# The entries of the run's `work_done`, in moves.
_WORK, _TESTED, _SEARCHED = "solved with hints", "spent on tests", "spent on second searches"


class TestedHints:
    """A base for a game that is made from another, whose hints have been tested already."""


class Allowance:
    """The moves that one solver's tests may play. All the solvers of a run share the savings."""

    def __init__(self, game: object, solver_meter: Meter) -> None:
        self.is_spot_check = has_bundled_hints(game) or isinstance(game, TestedHints)
        self._terms = _SPOT_CHECK if self.is_spot_check else _USUAL
        self._solver_meter, self._account = solver_meter, solver_meter.limits.work_done

    @cached_property
    def meter(self) -> Meter:
        """The tests count their moves here, and so keep them out of the solver's figures."""
        return Meter(self._solver_meter.limits)

    def grant(self, work: float = 0) -> int:
        """The moves for a test of an answer that cost this many; or 0, if none is due."""
        savings, least, share = self._terms
        saved = savings + share * self._account[_WORK] - self._account[_TESTED]
        self._account[_WORK] += int(work)
        moves = max(int(min(saved, savings) / 8 + share * work), least)
        return moves if moves >= _WORTH_STARTING else 0

    @contextmanager
    def second_search(self, moves: float) -> Iterator[float]:
        """As many of these moves as may go on solving a case again. That has its own savings."""
        with self.spending(_SEARCHED):
            moves = min(moves, (_FOR_SECOND_SEARCHES - self._account[_SEARCHED]) // 2)
            yield moves if moves >= _WORTH_STARTING else 0

    @contextmanager
    def spending(self, entry: str = _TESTED) -> Iterator[Meter]:
        """Charge the moves that are counted in a block."""
        meter = self.meter
        meter.restart()
        meter.deadline, meter.note = self._solver_meter.deadline, "testing the hints"
        try:
            yield meter
        finally:
            self._account[entry] += meter.positions


def has_bundled_hints(game: object) -> bool:
    """Whether all the hints that a game has are those of a bundled game."""
    cls: type = type(game)
    return _inherits_bundled_hints(cls) and not any(map(getattr(game, "__dict__", {}).get, HINTS))


@lru_cache(maxsize=256)
def _inherits_bundled_hints(cls: type) -> bool:
    for base in cls.__mro__:
        if is_bundled(base):
            return True
        if any(map(vars(base).get, HINTS)):
            break
    return False
