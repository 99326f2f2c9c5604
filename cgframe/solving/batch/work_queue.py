"""Which of a file's cases have been taken, and the solutions that wait for their turn."""

import threading
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from typing import TYPE_CHECKING, NamedTuple

from cgframe.game.cases import Case
from cgframe.game.solutions import Solution, Stats

if TYPE_CHECKING:
    from cgframe.solving.batch.outcomes import MoveOutcome


class Reply(NamedTuple):
    """A worker's solution, whose move has yet to be found among the main process's own."""

    value: int
    best_move: "MoveOutcome | None"
    stats: Stats
    distance: int | None


class WorkQueue:
    """A file's cases, taken from the front. Those that a worker gives back are not shared again."""

    def __init__(self, cases: Sequence[Case]) -> None:
        self.cases = cases
        self.solved: dict[int, Solution | Reply | Exception] = {}
        self._lock = threading.RLock()
        self.change = threading.Condition(self._lock)
        self.untaken = 0  # the first case that nobody has taken
        self._given_back: list[int] = []

    def take_for_worker(self, count: int) -> range:
        with self.change:
            taken = range(self.untaken, min(self.untaken + count, len(self.cases)))
            self.untaken = taken.stop
            return taken

    def hand_in(self, numbers: Sequence[int], solutions: Sequence[Reply]) -> None:
        """Record the solutions of the first few of these cases, and give the rest back."""
        with self.change:
            self.solved.update(zip(numbers, solutions, strict=False))
            for number in numbers[len(solutions) :]:
                heappush(self._given_back, number)
            self.change.notify_all()

    def next_free(self) -> int | None:
        if self._given_back:
            return self._given_back[0]
        return self.untaken if self.untaken < len(self.cases) else None

    def take(self, game: object) -> int | None:
        """The next free case, if it is of this game."""
        with self._lock:
            if (number := self.next_free()) is None or self.cases[number].game is not game:
                return None
            if self._given_back:
                return heappop(self._given_back)
            self.untaken += 1
            return number


class States(Iterator[object]):
    """The states of one game's cases. Each case is taken when its state is asked for."""

    def __init__(self, queue: WorkQueue, game: object) -> None:
        self._queue, self._game = queue, game
        self.numbers: list[int] = []

    def __next__(self) -> object:
        if (number := self._queue.take(self._game)) is None:
            raise StopIteration
        self.numbers.append(number)
        return self._queue.cases[number].state

    def __length_hint__(self) -> int:
        cases, untaken = self._queue.cases, self._queue.untaken
        return len(cases) - untaken if cases[-1].game is self._game else 0
