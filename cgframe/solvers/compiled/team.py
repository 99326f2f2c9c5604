"""The threads that run the kernel, and the watch that Python keeps on them."""

import queue
import threading
from time import monotonic
from typing import Any

from cgframe.compiler.library.keeping import FULL
from cgframe.errors import LimitError, Proved, UnsupportedGameError
from cgframe.game.rules import cycle_error
from cgframe.runtime.buffers import Buffer
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled import layout
from cgframe.solvers.compiled.audit import Auditor, StoppedRulesError
from cgframe.solvers.compiled.batch import Answer, Batch
from cgframe.solvers.compiled.linking import Linked
from cgframe.solvers.compiled.program import Program
from cgframe.solvers.compiled.shared_table import SharedTable
from cgframe.solvers.compiled.worker import Worker
from cgframe.solvers.narrowing import contradiction

_WATCH_EVERY = 0.005  # seconds
_ANSWER_WITHIN = 0.1  # seconds, once it is found
_TAILOR_AFTER = 0.2  # seconds of searching
_AUDIT_SHARE = 0.02  # of the time, for states that are sampled as the search goes
_MOST_STACK_BYTES = 2 << 30
_TOO_DEEP = "the game is too deep for the memory limit"


class _Run:
    """Threads that search until one of them ends. None starts once they have been told to stop."""

    def __init__(self, linked: Linked, *kept_alive: object) -> None:
        self.signal = Buffer(8)
        self.endings: queue.SimpleQueue[Worker] = queue.SimpleQueue()
        self.workers: list[Worker] = []
        self._solve, self._kept_alive = linked.solve, (linked, *kept_alive)
        self._running, self._change = 0, threading.Condition()

    def start(self, worker: Worker) -> None:
        worker.job.stop, worker.job.status = self.signal.address, layout.PAUSED
        self.workers.append(worker)
        threading.Thread(target=self._work, args=(worker,), daemon=True).start()

    def _work(self, worker: Worker) -> None:
        with self._change:
            if self.signal.words[0]:
                return
            self._running += 1
        self._solve(0, int(worker.job), 0)
        with self._change:
            self._running -= 1
            self._change.notify_all()
        self.endings.put(worker)

    def stop(self, seconds: float) -> bool:
        """Whether every thread has ended. One that is stuck in a rule may never."""
        with self._change:
            self.signal.words[0] = 1
            return self._change.wait_for(lambda: not self._running, seconds)


class Team:
    """Solves batches of states, keeping one table for them all."""

    def __init__(self, program: Program, auditor: Auditor, meter: Meter) -> None:
        self._program, self._auditor, self._meter = program, auditor, meter
        self._workers: list[Worker] = []
        self._last_run: _Run | None = None
        self._batch: Batch | None = None
        self._seconds = self._auditing = 0.0
        self._value_words = 0
        self._make_table()

    def _make_table(self) -> None:
        """If this is interrupted, it is done again before the next search."""
        self._is_ready = False
        self._program.choose_widths()
        self.table = SharedTable(self._program.key_words, self._value_words, self._meter)
        self._linked = self._program.linked(self.table.layout)
        self._linked.load(self._meter)
        self._audit_new_code()
        for worker in self._workers:
            worker.suit_table(self.table.layout.bucket_bytes)
        self._is_ready = True

    def _audit_new_code(self) -> None:
        self._auditor.use(self._linked)
        for worker in self._workers:
            worker.workspace.marks = self._auditor.marks

    def answers(self, batch: Batch) -> list[Answer]:
        """The next answer, and any that follow it. A failure waits for its turn."""
        self._end_last_run()
        if not self._is_ready:
            self._start_afresh()
        if batch is not self._batch:
            batch.start_over()
            for worker in self._workers:
                worker.forget_best_children()
            self._start_tasks_again(batch)
        while not batch.has_answer():
            self._meter.tick(0)
            try:
                self._run(batch)
            except BaseException:  # a thread may have halted, and cannot go on from there
                self._batch = None
                raise
        answers, pace = [], self._seconds / max(self._positions(), 1)
        while batch.has_answer():
            answers.append(batch.take_answer(pace))
        return answers

    def _start_tasks_again(self, batch: Batch | None) -> None:
        self._batch = None
        for worker in self._workers:
            worker.leave_task()
            worker.workspace.marks = self._auditor.marks  # a call that stopped may have left news
        if batch:
            batch.hand_out_again()
        self._batch = batch

    def _run(self, batch: Batch) -> None:
        """Search until a thread ends, or an answer is due. Helpers join a slow search."""
        meter, began = self._meter, monotonic()
        before = meter.positions - self._positions()
        if self._linked.take_tailored_code(meter):
            self._audit_new_code()
        self._last_run = run = _Run(self._linked, self.table, self.table.memory, batch)
        try:
            busy = sum(bool(worker.job.task) for worker in self._workers)
            for _ in range(min(max(busy, batch.count - batch.given), meter.threads)):
                self._begin(run, batch)
            while not self._has_ended(run):
                meter.proved = meter.proved.joined(Proved(*batch.bounds()))
                meter.tick(before + self._positions() - meter.positions)
                now = monotonic()
                if self._seconds + now - began >= _TAILOR_AFTER and self._linked.tailor():
                    break
                if now - began >= _ANSWER_WITHIN and batch.has_answer():
                    break
                if run.workers[0].is_audit_log_filling():
                    break
                while len(run.workers) < meter.threads:
                    self._begin(run, batch)
                for worker in run.workers[1:]:
                    worker.follow(run.workers[0])
                self._audit(run)
                self._auditing += monotonic() - now
                if self._auditing < _AUDIT_SHARE * (self._seconds + now - began):
                    run.workers[0].job.next_sample = 0
        finally:
            run.stop(0.5)
            meter.positions = before + self._positions()
            self._seconds += monotonic() - began
        while not run.stop(0.05):
            meter.tick(0)
        self._end_last_run()
        self._attend_to(run.workers, batch)

    def _has_ended(self, run: _Run) -> bool:
        try:
            run.endings.get(timeout=_WATCH_EVERY)
        except queue.Empty:
            return False
        return True

    def _positions(self) -> int:
        return sum(worker.job.positions for worker in self._workers)

    def _begin(self, run: _Run, batch: Batch) -> None:
        if len(self._workers) == len(run.workers):
            share = self._meter.spare_bytes() // (4 * self._meter.threads)
            stack_bytes = min(max(share, 1 << 20), _MOST_STACK_BYTES)
            worker = Worker(self._program, len(self._workers), stack_bytes)
            worker.suit_table(self.table.layout.bucket_bytes)
            worker.workspace.marks = self._auditor.marks
            self._workers.append(worker)
        worker = self._workers[len(run.workers)]
        worker.job.plan = self._linked.address
        self.table.describe_in(worker.job.shared_table)
        batch.describe_in(worker.job)
        run.start(worker)

    def _audit(self, run: _Run) -> None:
        for worker in run.workers:
            for state in worker.states_to_audit():
                self._auditor.audit(state)
                self._meter.tick(0)

    def _end_last_run(self) -> None:
        """No answer is given until all that the table was taught from has been audited."""
        if run := self._last_run:
            if not run.stop(0):  # its threads are stuck, so they keep their memory
                self._workers, self._last_run, self._batch = [], None, None
                self._start_afresh()
                return
            self._audit(run)
            for worker in run.workers:
                self.table.take_counts(worker.job.shared_table)
                worker.empty_audit_log()
            self._last_run = None

    def _attend_to(self, workers: list[Worker], batch: Batch) -> None:
        for worker in workers:
            job = worker.job
            if job.status == layout.MAY_CYCLE and not _first_cycle(worker.path()):
                job.cycle_depth = 2 * job.culprit.depth  # only the keys were equal
            elif job.status not in (layout.DONE, layout.PAUSED):
                self._mend(worker, batch)
                return
        if self.table.wants_to_grow():
            self.table.grow(self._linked.split, workers[0].job)

    def _mend(self, worker: Worker, batch: Batch) -> None:
        job = worker.job
        if job.status == layout.WIDEN_KEYS:
            self._program.samples.add(self._program.state_in(job.culprit))
            self._start_afresh()
        elif job.status == layout.WIDEN_VALUES:
            self._value_words = 1 if abs(job.culprit.best) < 1 << 30 else 2
            self._start_afresh()
        elif (number := batch.number_of(job.task)) == batch.given:
            raise self._failure(worker, batch.states[number])
        else:  # it has been answered, or else is met again in its turn
            batch.count = number if batch.given < number < batch.count else batch.count
            self._start_tasks_again(batch)

    def _start_afresh(self) -> None:
        self._is_ready = False
        self._start_tasks_again(self._batch)
        self.table.drop()
        self._make_table()

    def _failure(self, worker: Worker, root: Any) -> Exception:
        job, status = worker.job, worker.job.status
        reason = self._program.module.stops[job.rules_status]
        if status == layout.MAY_CYCLE:
            return cycle_error(_first_cycle(worker.path()))
        if status == layout.BAD_HINTS:
            return contradiction()
        if status == layout.OVERFLOW:
            return UnsupportedGameError(
                "a gain or value overflows the 61 bits of the compiled search"
            )
        if status == layout.RULES_STOPPED and reason != FULL:
            state = self._program.state_in(job.culprit) if job.culprit else root
            return StoppedRulesError(state, reason)
        return LimitError(_TOO_DEEP)


def _first_cycle(path: list[Any]) -> list[Any]:
    """The path up to where it first repeats; or nothing, if it never does."""
    seen = set()
    for count, state in enumerate(path, 1):
        if state in seen:
            return path[:count]
        seen.add(state)
    return []
