"""What a stored table offers, whichever its format."""

from abc import abstractmethod
from collections.abc import Iterator
from math import inf
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from cgframe.errors import InputError, brief
from cgframe.solving.listings import Listing


class Entry(NamedTuple):
    """What a table holds for a state.

    Attributes:
        steps: As in a `Verdict`.
        hurried: The moves left if the mover hurries; infinite, or `None` if that is not stored.
        delayed: The same if the mover delays.
    """

    value: int
    steps: int
    hurried: float | None
    delayed: float | None


class Stored(Protocol):
    """The files of a table."""

    folder: Path


class Table:
    """A game's stored values. Get one from `open_table`.

    `len(table)` is its number of states, and `state in table` says whether it holds one. To ask
    about a state that it lacks is an `InputError`.
    """

    def __init__(self, store: Stored) -> None:
        self._folder = store.folder

    def value(self, state: Any) -> int:
        """Return the value of a state for the player to move."""
        return self._required(state).value

    def distance(self, state: Any) -> int | None:
        """Return how many moves a win or a loss takes, if the winner hurries and the loser delays.

        It is `None` for a draw, and where the loser can play on for ever.
        """
        entry = self._required(state)
        left = entry.hurried if entry.value > 0 else entry.delayed
        return int(left) if entry.value and left is not None and left < inf else None

    @abstractmethod
    def values(self, states: Any) -> NDArray[np.int64]:
        """Return the values of many states. For a claim game they may be an array of any shape."""

    @abstractmethod
    def __len__(self) -> int: ...

    def __contains__(self, state: object) -> bool:
        return self._entry(state) is not None

    def _required(self, state: Any) -> Entry:
        if (entry := self._entry(state)) is None:
            raise self._lacking(state)
        return entry

    def _lacking(self, state: object) -> InputError:
        return InputError(f"{self._folder}: the table does not hold the state {brief(state)}")

    def _unproved(self, why: str) -> InputError:
        return InputError(
            f"{self._folder}: the table is not known to fit the rules as they are now written, and "
            f"a proof is slow since {why}. Prove it once with `cgframe table verify`, or build it "
            "again in a new folder"
        )

    def _refuse_for(self, fault: str | None) -> None:
        if fault:
            raise InputError(
                f"{self._folder}: the table {fault}. If they have changed, build it again in a "
                "new folder"
            )

    @abstractmethod
    def _entry(self, state: Any, *, checks: bool = True) -> Entry | None:
        """Return a state's entry, having checked it against those of its children."""

    @abstractmethod
    def _listing(self) -> Listing:
        """Return all the states, in order."""

    @abstractmethod
    def _is_root(self, state: Any) -> bool:
        """Return whether the table holds just what this state leads to."""

    @abstractmethod
    def _outcomes(self) -> Iterator[tuple[NDArray[Any], ...]]:
        """Yield, for the states in order: whether each is finished, its value and its distance."""
