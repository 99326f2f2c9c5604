"""Run a kernel in threads, while Python keeps the limits and audits the compiled rules."""

from abc import ABC, abstractmethod
from typing import Any, Generic, TypeVar

from cgframe.errors import MemoryLimitError, UnsupportedGameError
from cgframe.runtime.clock import monotonic
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled.bridge import abi
from cgframe.solvers.compiled.bridge.audit import Auditor
from cgframe.solvers.compiled.bridge.compiled_rules import CompiledRules, StoppedRulesError
from cgframe.solvers.compiled.bridge.thread_memory import ThreadMemory
from cgframe.solvers.compiled.bridge.threads import ThreadGroup

Thread = TypeVar("Thread", bound=ThreadMemory)

_AUDIT_SHARE = 0.02  # of the time, for states that are sampled as the kernel goes
_SPECIALIZE_AFTER = 0.05  # seconds of work
TOO_LARGE = "a gain or value overflows the 61 bits of the compiled search"


class Runner(ABC, Generic[Thread]):
    """The half of a driver that is the same for both kernels."""

    def __init__(self, compiled: CompiledRules, meter: Meter) -> None:
        self.compiled, self._meter, self.auditor = compiled, meter, Auditor(compiled, meter)
        self._threads: list[Thread] = []
        self._most_threads = meter.threads
        self._seconds = self._audit_seconds = 0.0

    @abstractmethod
    def _threads_wanted(self, run: ThreadGroup) -> int:
        """Return how many threads should be at work by now."""

    @abstractmethod
    def _start_thread(self, run: ThreadGroup, number: int) -> None:
        """Start a thread in the kernel, giving it memory first if it has none."""

    @abstractmethod
    def _watch(self, run: ThreadGroup, seconds: float) -> bool:
        """Tell the meter how a run stands after this long. Return whether to pause it."""

    def _link(self, value_words: int = 0) -> None:
        """Load the kernel and the rules, for the present widths of the keys."""
        self._code = self.compiled.linked(value_words)
        self._code.load(self._meter)
        self._audit_new_code()

    def _audit_new_code(self) -> None:
        self.auditor.use(self._code)
        for thread in self._threads:
            thread.workspace.coverage = self.auditor.coverage

    def _add_thread(self, thread: Thread) -> None:
        thread.workspace.coverage = self.auditor.coverage
        self._threads.append(thread)

    def _run(self, run: ThreadGroup) -> None:
        """Run the kernel until a thread halts or Python wants a pause, and stop all threads."""
        meter, began, earlier = self._meter, monotonic(), self._seconds
        before = meter.positions - self._positions()
        if self._code.switch_to_specialized(meter):
            self._audit_new_code()
        try:
            self._start_threads(run)
            while not run.is_over():
                self._seconds = earlier + monotonic() - began
                wants_pause = self._watch(run, self._seconds - earlier)
                meter.tick(before + self._positions() - meter.positions)
                has_faster_code = self._seconds >= _SPECIALIZE_AFTER and self._code.specialize()
                if wants_pause or has_faster_code or self._threads[0].is_audit_log_filling():
                    run.stop(0)
                elif not run.is_stopping():
                    self._start_threads(run)
                    self._audit_samples(run)
        finally:
            run.stop(0.5, abi.ABANDON)
            meter.positions, meter.note = before + self._positions(), ""
            self._seconds = earlier + monotonic() - began

    def _start_threads(self, run: ThreadGroup) -> None:
        """Start the threads that are wanted. If the system has room for fewer, those will do."""
        for number in range(len(run.threads), min(self._threads_wanted(run), self._most_threads)):
            try:
                self._start_thread(run, number)
            except MemoryLimitError:
                # No other thread would expand the states that one has taken.
                if not number or any(thread.ctx.round_size for thread in self._threads[number:]):
                    raise
                self._most_threads = number
                return

    def _positions(self) -> int:
        return sum(thread.ctx.positions + thread.ctx.leaves for thread in self._threads)

    def _audit_samples(self, run: ThreadGroup) -> None:
        """Audit while the kernel runs, and ask for another sample if there is time for one."""
        began = monotonic()
        self._audit(run)
        self._audit_seconds += monotonic() - began
        if self._audit_seconds < _AUDIT_SHARE * self._seconds:
            self._threads[0].ctx.next_sample = 0

    def _audit(self, run: ThreadGroup, *, keeps_limits: bool = True) -> None:
        """Audit the states that the threads have logged since the last audit."""
        for thread in run.threads:
            for state, index in thread.states_to_audit():
                self.auditor.audit(state, index)
                if keeps_limits:
                    self._meter.tick(0)

    def _failure(self, thread: Thread, root: Any) -> Exception:
        """Return the error that explains why a thread has halted."""
        if thread.ctx.status == abi.OVERFLOW:
            return UnsupportedGameError(TOO_LARGE)
        state = self.compiled.state_in(thread.ctx.culprit) if thread.ctx.culprit else root
        return StoppedRulesError(state, self.compiled.module.stops[thread.ctx.rules_status])
