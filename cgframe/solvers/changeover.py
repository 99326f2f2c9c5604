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
from cgframe.runtime.limits import Meter

if TYPE_CHECKING:
    from cgframe.solvers.compiled.base import CompiledSolver
    from cgframe.solvers.compiled.builder import Kernel
    from cgframe.solvers.compiled.program import Program

PLAIN_SECONDS = 0.15  # about what it costs to load compiled code
_COMPILER_BYTES = 80 << 20  # with a small table
Loaded = TypeVar("Loaded", bound="CompiledSolver")


class Changeover:
    """Attributes:
    kernel: The one to compile for, which may be changed until it is first asked for.
    is_possible: False once compiled code is known not to serve.
    """

    def __init__(self, rules: Rules, meter: Meter, kernel: Kernel) -> None:
        self._rules, self._meter, self.kernel = rules, meter, kernel
        self._program: Program | None = None
        self.is_possible = True
        self._has_room: bool | None = None

    def is_ready(self, state: Any) -> bool:
        """Start compiling, if that has not been done."""
        # The compiler cannot be unloaded, so it must not take memory that would do for Python.
        if self._has_room is None:
            self._has_room = self._program is not None or self._meter.fits(_COMPILER_BYTES)
        return self._has_room and self._is_ready(state)

    def is_undecided(self) -> bool:
        return self._has_room is None

    def _is_ready(self, state: Any) -> bool:
        if self.is_possible and self._program is None:
            from cgframe.solvers.compiled.program import Program

            with self.or_in_python():
                self._program = Program.starting_from(self._rules, state, self._meter, self.kernel)
        return self.is_possible and self._program is not None and self._program.is_compiled()

    def wait(self, state: Any) -> bool:
        """For when Python cannot go on. Says whether the code is ready."""
        if self._program is None and not self._meter.fits(_COMPILER_BYTES * 3 // 4):
            return False
        while not self._is_ready(state) and self.is_possible:
            sleep(0.01)
            self._meter.tick(0)
        return self.is_possible

    def load(self, cls: type[Loaded]) -> Loaded | None:
        assert self._program
        with self.or_in_python(), suppress(MemoryLimitError):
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
