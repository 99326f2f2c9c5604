"""How much work the tests of hints may do. It is counted in moves played in Python, not in time."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from itertools import count
from random import Random
from typing import NamedTuple

from cgframe.game.model import HINTS, Move, State
from cgframe.game.rules import Rules, hashable
from cgframe.loading.registry import is_bundled
from cgframe.runtime.budget import Budget
from cgframe.runtime.limits import Meter


class _Terms(NamedTuple):
    savings: int  # for a whole run; a test may draw a quarter of what is left
    most: int  # that one test draws from them
    least: int  # that a test gets, however long the file
    share: float  # of the solver's own work, which is added to that


_USUAL = _Terms(savings=400_000, most=20_000, least=200, share=0.25)
# For the bundled games, whose hints the project's own tests check at every state of small boards.
_SPOT_CHECK = _Terms(savings=400, most=100, least=0, share=0.01)
_WORTH_STARTING = 100
_LISTED_A_MOVE = 16  # moves that are listed in the time that it takes to play one
_LONGEST_LINE = 10  # times the allowance, since a line is of no use until it ends
_MOST_STALE = 30
_SAVED = "moves saved for testing hints"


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
        savings, most, least, share = self._terms
        saved, earned = savings + self._account[_SAVED], round(share * work)
        self._account[_SAVED] += earned
        moves = max(min(saved // 4, most) + earned, least)
        return moves if moves >= _WORTH_STARTING else 0

    @contextmanager
    def spending(self) -> Iterator[Meter]:
        """Charge the moves that are counted in a block."""
        meter = self.meter
        meter.restart()
        meter.deadline, meter.note = self._solver_meter.deadline, "testing the hints"
        try:
            yield meter
        finally:
            self._account[_SAVED] -= meter.positions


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


def random_lines(
    rules: Rules[State, Move], start: State, moves: int, meter: Meter, seed: int = 0
) -> Iterator[tuple[list[State], Budget]]:
    """Random games from a state, each with its part of so many moves, until those are spent.

    The first parts are large, to reach far from the end. The later ones reach more places.
    """
    random, end = Random(seed), meter.positions + moves
    seen: set[State] = set()
    stale = 0  # games in a row that found no new state
    for number in count():
        line = random_line(rules, start, random, meter, _LONGEST_LINE * moves)
        yield line, Budget(positions=moves // (2 * number + 6) + _WORTH_STARTING // 2, meter=meter)
        stale = stale + 1 if seen.issuperset(line) else 0
        seen.update(line)
        if meter.positions >= end or stale == _MOST_STALE:
            return


def random_line(
    rules: Rules[State, Move], state: State, random: Random, meter: Meter, most: float
) -> list[State]:
    """The states of a random game. It stops short after so many moves, or where it would repeat."""
    line, end = {hashable(state, "the state"): None}, meter.positions + most
    while (legal := rules.moves(state)) and meter.positions < end:
        meter.tick(2 + len(legal) // _LISTED_A_MOVE)
        state = hashable(rules.play(state, random.choice(legal)).state, "the next state")
        if state in line:
            break
        line[state] = None
    meter.tick()
    return list(line)
