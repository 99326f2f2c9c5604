"""Listings: all the states that one state leads to, in order and with their values."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

Item = TypeVar("Item")

NO_DISTANCE = -1  # of a draw, or where the loser can play on for ever
BATCH_SIZE = 1 << 14


class Batch(NamedTuple):
    """Some states of a listing. Their distances may take work, so they come from a function."""

    states: list[Any]
    values: list[int]
    distances: Callable[[], list[int]]


class Listing(Protocol):
    """A listing, which may be in memory, in scratch files or in a stored table."""

    @property
    def count(self) -> int: ...

    def batches(self, places: Sequence[int] | None = None) -> Iterator[Batch]:
        """Yield all the states in order, or just those at some rising places."""

    def values_of(self, states: Sequence[Any]) -> list[int]:
        """Return the values of some states that it holds."""


def in_batches(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    return (items[start : start + BATCH_SIZE] for start in range(0, len(items), BATCH_SIZE))
