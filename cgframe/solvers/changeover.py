"""Compile the rules in the background for `auto`, which goes on in Python meanwhile."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import sleep
from typing import TYPE_CHECKING, Any, TypeVar

from cgframe.errors import (
    DisagreementError,
    DisagreementWarning,
    MemoryLimitError,
    RefusedRulesError,
    UnsupportedGameError,
)
from cgframe.game.rules import Rules
from cgframe.runtime import machine
from cgframe.runtime.limits import Meter

if TYPE_CHECKING:
    from cgframe.solvers.compiled.base import CompiledSolver
    from cgframe.solvers.compiled.builder import Kernel
    from cgframe.solvers.compiled.program import Program

PLAIN_SECONDS = 0.15  # about what it costs to load compiled code
_ROOM_FOR_BOTH = 64 << 20  # for Python to go on while the compiler works
Loaded = TypeVar("Loaded", bound="CompiledSolver")


def _bytes_needed() -> int:
    """With the smallest table."""
    return machine.cost_of_llvm() + (10 << 20)


class Changeover:
    """Attributes:
    kernel: The one to compile for, which may be changed until it is first asked for.
    is_possible: False once compiled code is known not to serve.
    """

    def __init__(self, rules: Rules, meter: Meter, kernel: Kernel) -> None:
        self._rules, self._meter, self.kernel = rules, meter, kernel
        self._program: Program | None = None
        self.is_possible = True
        self._spare_bytes: int | None = None  # beyond what compiled code needs, at first

    def is_due(self, state: Any) -> bool:
        """Whether to `load` now. It starts compiling, unless memory is too tight for both."""
        if self._spare_bytes is None:
            self._spare_bytes = self._meter.spare_bytes() - _bytes_needed()
        if self._spare_bytes < _ROOM_FOR_BOTH:
            return self._spare_bytes >= 0 and self.is_possible
        return self._is_ready(state)

    def is_undecided(self) -> bool:
        return self._spare_bytes is None

    def _is_ready(self, state: Any) -> bool:
        if self.is_possible and self._program is None:
            from cgframe.solvers.compiled.program import Program

            with self.or_in_python():
                self._program = Program.starting_from(self._rules, state, self._meter, self.kernel)
        return self.is_possible and self._program is not None and self._program.is_compiled()

    def load(self, cls: type[Loaded], state: Any) -> Loaded | None:
        """It waits for the compiler if need be. Python's tables should have been dropped."""
        if not self._meter.fits(_bytes_needed() + _ROOM_FOR_BOTH):
            machine.release_memory()
        with self.or_in_python(), suppress(MemoryLimitError):
            self._meter.reserve(_bytes_needed())
            while not self._is_ready(state) and self.is_possible:
                sleep(0.01)
                self._meter.tick(0)
            if self._program and self.is_possible:
                return cls.running(self._program, self._meter)
        self.give_up()
        return None

    def give_up(self) -> None:
        self._program, self.is_possible = None, False

    @contextmanager
    def or_in_python(self) -> Iterator[None]:
        """Note why compiled code cannot answer, for whoever is waiting, and go on without it."""
        try:
            yield
        except UnsupportedGameError as error:
            why = error.summary if isinstance(error, RefusedRulesError) else error
            self._meter.remark, self.is_possible = f"solving in plain Python, as {why}", False
        except DisagreementError as error:
            warnings.warn(f"solving in plain Python, as {error}", DisagreementWarning, stacklevel=1)
