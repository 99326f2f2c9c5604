"""How much work the tests of hints may do. It is counted in moves played in Python, not in time."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from cgframe.game.model import HINTS
from cgframe.loading.registry import is_bundled
from cgframe.runtime.limits import Meter

# A test may draw an eighth of what is left of the savings, and gets a share of the solver's work.
_RUN_SAVINGS, _GAME_SAVINGS, _SHARE = 160_000, 24_000, 0.25
# The project's own tests check the bundled games' hints at every state of small boards.
_SPOT_SAVINGS, _SPOT_SHARE = 1200, 0.01
_LEAST, _CASES_WITH_LEAST = 300, 1000  # however little is left, for so many cases of one game
_WORTH_STARTING = 100
_FOR_SECOND_SEARCHES = 1_000_000
# The entries of the run's `work_done`, in moves.
_WORK, _LARGEST = "solved with hints", "in the largest case"
_TESTED, _SEARCHED = "spent on tests", "spent on second searches"


class TestedHints:
    """A base for a game that is made from another, whose hints have been tested already."""


class Allowance:
    """The moves that one solver's tests may play.

    The run has savings, so that a long file pays in full only for its first and largest cases.
    Each game has smaller savings of its own, so that no case's rules go untested.
    """

    def __init__(self, game: object, solver_meter: Meter) -> None:
        self.is_spot_check = has_bundled_hints(game) or isinstance(game, TestedHints)
        self._solver_meter, self._account = solver_meter, solver_meter.limits.work_done
        self._cases = self._spent = 0

    @cached_property
    def meter(self) -> Meter:
        """The meter that counts the tests' moves, and so keeps them out of the solver's figures."""
        return Meter(self._solver_meter.limits)

    def grant(self, work: float = 0) -> int:
        """The moves for a test of an answer that cost this many; or 0, if none is due."""
        account = self._account
        savings, share = (
            (_SPOT_SAVINGS, _SPOT_SHARE) if self.is_spot_check else (_RUN_SAVINGS, _SHARE)
        )
        left = min(savings + share * account[_WORK] - account[_TESTED], savings)
        account[_WORK] += int(work)
        if not self.is_spot_check:
            self._cases += 1
            if work > 2 * account[_LARGEST]:
                left, account[_LARGEST] = savings, int(work)
            least = _LEAST * (self._cases <= _CASES_WITH_LEAST)
            left = max(left, _GAME_SAVINGS - self._spent, 8 * least)
        moves = int(left / 8 + share * work)
        return moves if moves >= _WORTH_STARTING else 0

    @contextmanager
    def second_search(self, moves: float) -> Iterator[float]:
        """Allow up to so many moves for solving a case again, from savings of their own."""
        with self.spending(_SEARCHED):
            left = _FOR_SECOND_SEARCHES - self._account[_SEARCHED]
            yield min(moves, max(left // 2, _GAME_SAVINGS - self._spent, 0))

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
            self._spent += meter.positions


def has_bundled_hints(game: object) -> bool:
    """Whether a game is a bundled one, just as it was installed."""
    cls: type = type(game)
    return is_bundled(cls) and not any(map(getattr(game, "__dict__", {}).get, HINTS))
