"""Tiered compilation: solve in Python while the rules compile, and go on in machine code."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from math import inf
from operator import length_hint
from time import sleep
from typing import Any, TypeVar

from cgframe.errors import (
    DisagreementError,
    DisagreementWarning,
    MemoryLimitError,
    RefusedRulesError,
    UnsupportedGameError,
)
from cgframe.game.model import Game
from cgframe.game.optional import may_compile
from cgframe.game.rules import Rules
from cgframe.loading.registry import find_class
from cgframe.runtime import resources
from cgframe.runtime.budget import Budget
from cgframe.runtime.clock import monotonic
from cgframe.runtime.limits import Meter

Answer = TypeVar("Answer")

COMPILE_AFTER = 0.1  # seconds, which is about what it costs to load compiled code
COMPILED_SPEED = 80  # positions, in the time that Python takes for one
_USUAL_COMPILE = 2.0  # seconds
_ROOM_FOR_BOTH = 64 << 20  # for Python to go on while the compiler works


class PythonTime:
    """The time that compiled code would have spared so far, and the cases that are yet to come."""

    def __init__(self) -> None:
        self.seconds, self.solved = 0.0, 0
        self.to_come: Iterator[object] = iter(())

    def add(self, seconds: float) -> None:
        """Count a case's time in Python, less the little that it would cost compiled code too."""
        self.seconds = max(self.seconds + seconds - (2e-5 if self.solved else 2e-4), 0)

    def repays_compiling(self, running: float = 0) -> bool:
        spent = self.seconds + running
        return max(spent, self._expected(spent)) >= COMPILE_AFTER

    def is_hopeless(self, running: float) -> bool:
        """Whether a file has hardly been begun, and would take far longer than any compile."""
        spent = self.seconds + running
        return spent < _USUAL_COMPILE and self._expected(spent) > 5 * _USUAL_COMPILE

    def _expected(self, spent: float) -> float:
        return spent * length_hint(self.to_come) / (self.solved + 1) if spent > 0.01 else 0


class Tiers:
    """A plain solver, which hands over to its compiled twin, and takes over again if that fails.

    Attributes:
        solver: The one at work, if it has been built.
        twin: The compiled solver's name; or nothing, once it is known not to serve.
        cost: The positions of the last run, counted as in Python.
    """

    def __init__(self, plain: str, twin: str, rules: Rules, meter: Meter, time: PythonTime) -> None:
        self._plain, self.twin = plain, twin if may_compile(rules.game) else ""
        self._rules, self._meter, self._time = rules, meter, time
        self.solver: Any = None
        self._program: Any = None
        self._spare_bytes: int | None = None  # beyond what compiled code needs, at first
        self.is_compiled, self.cost = False, 0.0

    def for_game(self, game: Game) -> Tiers:
        """The same pair of solvers, for other rules."""
        return Tiers(self._plain, self.twin, Rules(game), self._meter, self._time)

    def drop_table(self) -> None:
        self.solver, self.is_compiled, self._meter.imminent_bytes = None, False, int

    def run(
        self,
        ask: Callable[[Any], Answer],
        state: object,
        positions: float = inf,
        *,
        compiles: bool = True,
    ) -> Answer | None:
        """Put a question about a state to the solver at work. `None` if the positions run out."""
        self.cost, compiles = 0.0, compiles and bool(self.twin)
        while self.cost < positions:
            if compiles and not self.is_compiled and self._is_due(state):
                self._load(state)
            was_compiled = self.is_compiled
            try:
                with self._giving_way_to_python():
                    answer = self._ask(ask, state, positions - self.cost, compiles)
                    if answer is not None:
                        return answer
                    continue
            except MemoryLimitError as error:
                error.__traceback__ = None
                self.drop_table()
                resources.release_memory()
                if not was_compiled and self.twin:  # compiled code keeps far less for each state
                    self._load(state)
                if self.is_compiled:
                    continue
                if not was_compiled:
                    raise
            self._give_up()
        return None

    def _ask(
        self, ask: Callable[[Any], Answer], state: object, positions: float, compiles: bool
    ) -> Answer | None:
        meter, began, before = self._meter, monotonic(), self._meter.positions
        self.solver = solver = self.solver or _solver_class(self._plain)(self._rules.game, meter)
        solver.reserve_growth_of(solver.table)
        is_plain, speed = not self.is_compiled, COMPILED_SPEED if self.is_compiled else 1

        def can_hand_over() -> bool:
            return compiles and is_plain and self._is_due(state, monotonic() - began)

        try:
            with Budget(positions=positions * speed, meter=meter, until=can_hand_over):
                return ask(solver)
            return None
        finally:
            self.cost += (meter.positions - before) / speed
            self._time.add((monotonic() - began) * is_plain)

    def _is_due(self, state: object, running: float = 0) -> bool:
        """Whether to load compiled code now. It starts compiling, if there is room for both."""
        if not (self.twin and self._time.repays_compiling(running)):
            return False
        if self._spare_bytes is None:
            self._spare_bytes = self._meter.spare_bytes() - _bytes_needed()
        if self._spare_bytes < _ROOM_FOR_BOTH:
            return self._spare_bytes >= 0
        while not (is_ready := self._is_ready(state)) and self._leaves_its_core(running):
            sleep(0.01)
            running += 0.01
        return is_ready

    def _leaves_its_core(self, running: float) -> bool:
        """Whether Python should pause for the compilers. Under a time limit, it never does."""
        return bool(self.twin) and self._meter.deadline == inf and self._time.is_hopeless(running)

    def _is_ready(self, state: object) -> bool:
        if self._program is None:
            with self._giving_way_to_python(is_compiling=True):
                twin = _solver_class(self.twin)
                self._program = twin.start_compiling(self._rules, state, self._meter)
            self.twin *= self._program is not None
        return self._program is not None and self._program.is_compiled()

    def _load(self, state: object) -> None:
        """Hand over to the compiled twin, waiting for the compiler if need be."""
        self.drop_table()
        if not self._meter.fits(_bytes_needed() + _ROOM_FOR_BOTH):
            resources.release_memory()
        with self._giving_way_to_python(is_compiling=True), suppress(MemoryLimitError):
            self._meter.reserve(_bytes_needed())
            while not self._is_ready(state) and self.twin:
                sleep(0.01)
                self._meter.tick(0)
            if self._program:
                self.solver = _solver_class(self.twin).running(self._program, self._meter)
                self.is_compiled = True
                return
        self._give_up()

    def _give_up(self) -> None:
        self.drop_table()
        self._program, self.twin = None, ""

    @contextmanager
    def _giving_way_to_python(self, *, is_compiling: bool = False) -> Iterator[None]:
        """Note why compiled code cannot answer, for whoever is waiting."""
        try:
            yield
        except UnsupportedGameError as error:
            if not (is_compiling or self.is_compiled):
                raise
            why = error.summary if isinstance(error, RefusedRulesError) else error
            self._meter.remark = f"solving in plain Python, as {why}"
        except DisagreementError as error:
            warnings.warn(f"solving in plain Python, as {error}", DisagreementWarning, stacklevel=1)


def _bytes_needed() -> int:
    """The memory that compiled code needs with the smallest table."""
    return resources.cost_of_llvm() + (10 << 20)


def _solver_class(name: str) -> Any:
    return find_class("solver", name)
