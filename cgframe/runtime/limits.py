"""Time and memory limits, and the meter that holds a solver to them."""

import math
import re
import weakref
from collections import Counter
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any

import attrs

from cgframe.errors import InputError, LimitError, MemoryLimitError, Proved, brief
from cgframe.runtime import resources
from cgframe.runtime.budget import enforce_budgets
from cgframe.runtime.clock import monotonic

_CHECK_EVERY = 0.01  # seconds
SHARE_OF_AVAILABLE = 0.8
_ALWAYS_AVAILABLE = 64 << 20  # below this growth, the machine is not asked what it has
_NOTHING_PROVED = Proved()


def parse_size(size: int | str) -> int:
    """Return the bytes in a number, or in text such as `4G` or `512 MB`. A K is 1024."""
    match = re.fullmatch(r"\s*([0-9]{1,20}(?:\.[0-9]*)?)\s*([kmgt]?)(?:i?b)?\s*", str(size).lower())
    if not match or float(match[1]) == 0:
        raise InputError(f"{brief(size)} is not a size such as 512M or 4G")
    return int(float(match[1]) * (1 << 10 * " kmgt".index(match[2] or " ")))


def format_size(size: int) -> str:
    if size >= 1 << 60:
        return f"2^{size.bit_length() - 1} bytes"
    power = max(size.bit_length() - 1, 0) // 10
    amount = size / (1 << 10 * power)
    return f"{amount:.{1 if power and amount < 100 else 0}f} {' KMGTP'[power].strip()}B"


def _optional_size(size: int | str | None) -> int | None:
    return None if size is None else parse_size(size)


@attrs.frozen
class Limits:
    """The time, memory and threads that a solver may use.

    Attributes:
        seconds: The time for each call of `solve`, or `None` for no limit.
        memory: The bytes that the process may grow by, or text such as `"4G"`. With or without
            it, growth stops at four fifths of what the machine or container has free.
        threads: How many threads a solver may run, or `None` for one a core.
    """

    seconds: float | None = None
    memory: int | None = attrs.field(default=None, converter=_optional_size)
    threads: int | None = None
    progress: Callable[["Meter"], None] | None = attrs.field(default=None, kw_only=True, repr=False)
    deadline: float | None = attrs.field(default=None, kw_only=True, repr=False)
    memory_before: int = attrs.field(factory=resources.resident_bytes, kw_only=True, repr=False)
    # Shared by all the solvers of one run, so that a file's cases pay for some things only once.
    work_done: Counter[Hashable] = attrs.field(factory=Counter, kw_only=True, repr=False, eq=False)

    def __attrs_post_init__(self) -> None:
        seconds, threads = self.seconds, self.threads
        if seconds is not None and not (isinstance(seconds, int | float) and seconds >= 0):
            raise InputError(f"the time limit must be 0 or more seconds, not {brief(seconds)}")
        if threads is not None and not (isinstance(threads, int) and 1 <= threads <= 1024):
            raise InputError(f"the number of threads must be 1 to 1024, not {brief(threads)}")

    def started(self) -> "Limits":
        """Return these limits with the clock running, so that many calls share the time."""
        if self.seconds is None or self.deadline is not None:
            return self
        return attrs.evolve(self, deadline=monotonic() + self.seconds)

    def watched_by(self, method: Callable[["Meter"], None]) -> "Limits":
        """Return limits that report to a method, by a weak link so that its object can be freed."""
        link = weakref.WeakMethod(method)
        return attrs.evolve(self, progress=lambda meter: (link() or (lambda _: None))(meter))

    def time_error(self) -> LimitError:
        return LimitError(f"the time limit of {self.seconds:g} s ran out")


class Meter:
    """Counts a solver's positions, reports its progress, and stops it at a limit."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.imminent_bytes: Callable[[], int] = lambda: 0
        self.most_positions = math.inf  # where the nearest budget of positions ends
        self.path: dict[Any, int] = {}  # a recursion's open states, each with the count at its call
        self.remark = ""  # why the solver is slow, if it knows
        self._machine_ceiling: int | None = None
        self.restart()

    @cached_property
    def threads(self) -> int:
        return self.limits.threads or resources.core_count()

    def restart(self) -> None:
        self.positions = 0
        self.note, self.proved = "", _NOTHING_PROVED
        self.began, seconds = monotonic(), self.limits.seconds
        self.deadline = self.limits.deadline or self.began + (
            math.inf if seconds is None else seconds
        )
        self._due = min(self.began + _CHECK_EVERY, self.deadline)

    def tick(self, positions: int = 1) -> None:
        """Count positions. Raises `LimitError` once the time or the memory has run out."""
        self.positions += positions
        if monotonic() >= self._due or self.positions >= self.most_positions:
            self.check()

    def check(self) -> None:
        self.check_limits()
        enforce_budgets()
        self._due = min(monotonic() + _CHECK_EVERY, self.deadline)

    def check_limits(self) -> None:
        """Keep the limits but not the budgets, in work that it would be wasteful to leave."""
        if monotonic() >= self.deadline:
            raise self.limits.time_error()
        self.reserve(self.imminent_bytes())
        if self.limits.progress:
            self.limits.progress(self)

    def spare_bytes(self) -> int:
        """Return how much more memory may be taken."""
        return self._allowance() - self._used()

    def fits(self, size: int) -> bool:
        needed = self._used() + size
        return needed <= min(_ALWAYS_AVAILABLE, self.limits.memory or math.inf) or (
            needed <= self._allowance()
        )

    def reserve(self, size: int, what: str = "") -> None:
        """Raise `LimitError` unless `size` more bytes fit."""
        if not self.fits(size):
            limit = f"the memory limit of {format_size(self._allowance())}"
            raise MemoryLimitError(
                f"{what} needs {format_size(size)}, which does not fit in {limit}"
                if what
                else f"{limit} was reached"
            )

    def _used(self) -> int:
        return resources.resident_bytes() - self.limits.memory_before

    def _allowance(self) -> int:
        if self._machine_ceiling is None:
            free = int(resources.available_bytes() * SHARE_OF_AVAILABLE)
            self._machine_ceiling = self._used() + free
        return min(self._machine_ceiling, self.limits.memory or self._machine_ceiling)
