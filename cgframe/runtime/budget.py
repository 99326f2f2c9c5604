"""A budget of time or positions for a block of work. Budgets nest, and a meter enforces them."""

from collections.abc import Callable
from contextvars import ContextVar
from math import inf
from typing import Protocol, Self

from cgframe.errors import LimitError
from cgframe.runtime.clock import monotonic

_OPEN: ContextVar[tuple["Budget", ...]] = ContextVar("budgets", default=())


class BudgetSpentError(LimitError):
    """A budget has run out. It ends that budget's block, and solvers keep what they learned."""


class _Counting(Protocol):
    """The part of a `Meter` that a budget of positions needs."""

    positions: int
    most_positions: float


class Budget:
    """A `with` block that is left quietly once the budget is spent, whatever solver is at work.

    Args:
        seconds: The time that the block may take.
        positions: How many positions `meter` may count in it.
        meter: The meter that counts them.
        until: A question, asked about every 10 ms, that ends the block by answering yes.
        raises: Makes an error to raise from the block, in place of leaving it quietly.
    """

    def __init__(
        self,
        *,
        seconds: float = inf,
        positions: float = inf,
        meter: _Counting | None = None,
        until: Callable[[], bool] | None = None,
        raises: Callable[[], LimitError] | None = None,
    ) -> None:
        self._deadline, self._meter, self._until = monotonic() + seconds, meter, until
        self._most_positions = meter.positions + positions if meter else inf
        self._raises = raises
        self._error: BudgetSpentError | None = None

    def __enter__(self) -> Self:
        self._outer = _OPEN.get()
        if meter := self._meter:
            self._outer_positions = meter.most_positions
            meter.most_positions = min(meter.most_positions, self._most_positions)
        _OPEN.set((*self._outer, self))
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        _OPEN.set(self._outer)
        if self._meter:
            self._meter.most_positions = self._outer_positions
        own, self._error = self._error, None  # its traceback would keep the solver's tables alive
        return error is not None and error is own

    def _enforce(self) -> None:
        is_counted_out = self._meter and self._meter.positions >= self._most_positions
        if is_counted_out or monotonic() >= self._deadline or (self._until and self._until()):
            self._error = BudgetSpentError("the budget ran out")
            raise self._raises() if self._raises else self._error


def enforce_budgets() -> None:
    """Raise the error of the outermost budget that is spent."""
    budgets = _OPEN.get()
    try:
        for budget in budgets:
            _OPEN.set(budget._outer)  # its question may use a meter too
            budget._enforce()
    finally:
        _OPEN.set(budgets)
