"""The threads that run the kernel, and the watch that Python keeps on them."""

import queue
import threading
from time import monotonic
from typing import Any

from cgframe.compiler.library.packing import FULL
from cgframe.errors import LimitError, UnsupportedGameError
from cgframe.game.rules import cycle_error
from cgframe.runtime.buffers import Buffer
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled import layout
from cgframe.solvers.compiled.audit import Auditor, StoppedRulesError
from cgframe.solvers.compiled.program import Program
from cgframe.solvers.compiled.shared_table import SharedTable
from cgframe.solvers.compiled.worker import Worker

_WATCH_EVERY = 0.005  # seconds
_AUDIT_SHARE = 0.02  # of the time, for states that are sampled as the search goes
_FIRST_SAMPLE = 16  # positions
_MOST_STACK_BYTES = 2 << 30
_TOO_DEEP = "the game is too deep for the memory limit"

Child = tuple[Any, int, bool]
"""The state that a move leads to, its gain, and whether it keeps the turn."""


class _Run:
    """Threads that search until one of them ends. None starts once they have been told to stop."""

    def __init__(self, *kept_alive: object) -> None:
        self.signals = Buffer(8 * (1 + layout.CLAIM_SLOTS))  # the stop, then the claims
        self.endings: queue.SimpleQueue[tuple[int, Worker]] = queue.SimpleQueue()
        self.workers: list[Worker] = []
        self._kept_alive, self._running, self._change = kept_alive, 0, threading.Condition()

    def start(self, worker: Worker) -> None:
        self.workers.append(worker)
        threading.Thread(target=self._work, args=(worker,), daemon=True).start()

    def _work(self, worker: Worker) -> None:
        with self._change:
            if self.signals.words[0]:
                return
            self._running += 1
        self.endings.put((worker.search(), worker))
        with self._change:
            self._running -= 1
            self._change.notify_all()

    def stop(self, seconds: float) -> bool:
        """Whether every thread has ended. One that is stuck in a rule may never."""
        with self._change:
            self.signals.words[0] = 1
            return self._change.wait_for(lambda: not self._running, seconds)


class Team:
    """Tests states against targets, keeping one table for them all."""

    def __init__(self, program: Program, auditor: Auditor, meter: Meter) -> None:
        self._program, self._auditor, self._meter = program, auditor, meter
        self._pass = self._root_tag = 0
        self._next_sample = _FIRST_SAMPLE
        self._workers: list[Worker] = []
        self._last_run: _Run | None = None
        self.table = SharedTable(program.key_words, meter)

    def test(self, state: Any, target: int) -> tuple[int, Child]:
        """A bound on the value, as `narrow` wants it, and the move that gave it."""
        target = max(-layout.LARGEST, min(target, layout.LARGEST))
        self._pass += 1
        while True:
            self._meter.tick(0)
            status, worker = self._run(state, target)
            job = worker.job
            if status == layout.DONE:
                best, self._root_tag = job.result_record, job.root_tag
                return job.result, (worker.state_in(best), best.gain, bool(best.extra_turn))
            if status == layout.STOPPED:
                self.table.grow(self._program.split, job)
            elif status == layout.LOG_FULL:
                self._auditor.audit(worker.state_in(job.last_frame.record))
            elif status == layout.WIDEN_KEYS:
                self._program.samples.add(worker.state_in(job.last_frame.record))
                self._start_afresh(wide_values=self.table.wide_values)
            elif status == layout.WIDEN_VALUES:
                self._start_afresh(wide_values=True)
            else:
                raise self._failure(status, worker)

    def _start_afresh(self, *, wide_values: bool) -> None:
        self.table.drop()
        self._workers, self._last_run = [], None
        self._program.choose_widths()
        self.table = SharedTable(self._program.key_words, self._meter, wide_values=wide_values)

    def _run(self, state: Any, target: int) -> tuple[int, Worker]:
        """Search until one thread ends or the table should grow. Helpers join a slow search."""
        meter, before, began, auditing = self._meter, self._meter.positions, monotonic(), 0.0
        self._end_last_run()
        self._last_run = run = _Run(self.table.memory, self._program)
        try:
            self._begin(run, state, target)
            while True:
                try:
                    ending = run.endings.get(timeout=_WATCH_EVERY)
                    break
                except queue.Empty:
                    meter.tick(before + sum(w.job.positions for w in run.workers) - meter.positions)
                if self.table.wants_to_grow(sum(worker.job.filled for worker in run.workers)):
                    ending = layout.STOPPED, run.workers[0]
                    break
                while len(run.workers) < meter.threads:
                    self._begin(run, state, target)
                now = monotonic()
                self._audit(run)
                auditing += monotonic() - now
                if auditing < _AUDIT_SHARE * (now - began):
                    run.workers[0].job.next_sample = 0
        finally:
            run.stop(0.5)
            meter.positions = before + sum(worker.job.positions for worker in run.workers)
        while not run.stop(0.05):
            meter.tick(0)
        self._end_last_run()
        return ending

    def _begin(self, run: _Run, state: Any, target: int) -> None:
        if len(self._workers) == len(run.workers):
            share = self._meter.spare_bytes() // (4 * self._meter.threads)
            self._workers.append(Worker(self._program, min(max(share, 1 << 20), _MOST_STACK_BYTES)))
        worker = self._workers[len(run.workers)]
        job = worker.job
        worker.prepare(self._auditor.marks)
        self.table.describe_in(job)
        job.stop, job.target, job.pass_number = run.signals.address, target, self._pass
        job.claims = run.signals.address + 8 if self._meter.threads > 1 else 0
        job.root_tag = self._root_tag
        job.next_sample = layout.INFINITY if run.workers else self._next_sample
        if self._program.write_root(job, state):
            raise LimitError(_TOO_DEEP)
        run.start(worker)

    def _audit(self, run: _Run) -> None:
        for worker in run.workers:
            for state in worker.logged_states():
                self._auditor.audit(state)
                self._meter.tick(0)

    def _end_last_run(self) -> None:
        """No answer is given until all that the table was taught from has been audited."""
        if run := self._last_run:
            if not run.stop(0):  # its threads are stuck, so they keep their memory
                self._start_afresh(wide_values=self.table.wide_values)
                return
            self._audit(run)
            self.table.filled += sum(worker.job.filled for worker in run.workers)
            for worker in run.workers[:1]:
                self._next_sample = max(worker.job.next_sample - worker.job.positions, 1)
            self._last_run = None

    def _failure(self, status: int, worker: Worker) -> Exception:
        reason = self._program.module.stops[worker.job.rules_status]
        if status == layout.STACK_FULL or (status == layout.RULES_STOPPED and reason == FULL):
            return LimitError(_TOO_DEEP)
        if status == layout.RULES_STOPPED:
            return StoppedRulesError(worker.state_in(worker.job.last_frame.record), reason)
        if status == layout.OVERFLOW:
            return UnsupportedGameError(
                "a gain or value overflows the 61 bits of the compiled search"
            )
        return cycle_error(worker.path())
