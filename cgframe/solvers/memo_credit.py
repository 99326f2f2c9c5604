"""When `auto` tries `memo` first. On very small games, pruning costs more than it spares.

After many cases of one kind of game, `memo` may spend a tenth of the time that searching has
taken, and whatever it has saved since. So where it does not pay, it costs little.
"""

from functools import lru_cache

from cgframe.runtime.clock import monotonic

_LEAST_CASES = 100
_SHARE = 0.1
_MOST_SECONDS = 0.02


class Credit:
    """Attributes:
    seconds: What `memo` may still spend.
    """

    def __init__(self) -> None:
        self.seconds = self._usual = 0.0
        self._searches = 0

    def note_search(self, seconds: float) -> None:
        self._searches += 1
        self._usual += (seconds - self._usual) / min(self._searches, _LEAST_CASES)
        if self._searches >= _LEAST_CASES and seconds < _MOST_SECONDS:
            self.seconds += _SHARE * seconds

    def note_memo(self, seconds: float, *, has_answered: bool) -> None:
        self.seconds = min(self.seconds + has_answered * self._usual - seconds, _MOST_SECONDS)

    def runs_out(self, began: float) -> bool:
        return monotonic() - began > self.seconds


@lru_cache(maxsize=16)
def credit_for(game: type) -> Credit:
    """It is the whole process's, since each case of a file may have a solver of its own."""
    return Credit()
