"""The threads that run the kernel, and the watch that Python keeps on them."""

from typing import Any

from cgframe.errors import MemoryLimitError, Proved, UnsupportedGameError
from cgframe.game.rules import cycle_error
from cgframe.runtime.clock import monotonic
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled.alpha_beta.batch import Answer, Batch
from cgframe.solvers.compiled.alpha_beta.table_memory import SharedTable
from cgframe.solvers.compiled.bridge import abi
from cgframe.solvers.compiled.bridge.audit import AUDIT_SHARE, Auditor, StoppedRulesError
from cgframe.solvers.compiled.bridge.compiled_rules import Program
from cgframe.solvers.compiled.bridge.linking import TAILOR_AFTER
from cgframe.solvers.compiled.bridge.thread_memory import FIRST_STACK_BYTES, Worker
from cgframe.solvers.compiled.bridge.threads import Run
from cgframe.solvers.support.null_window import contradiction

_THREAD_BYTES = 2 << 20  # that a thread may yet touch, beyond a deep stack
_ANSWER_WITHIN = 0.1  # seconds, once it is found


class Team:
    """Solves batches of states, keeping one table for them all."""

    def __init__(self, program: Program, auditor: Auditor, meter: Meter) -> None:
        self._program, self._auditor, self._meter = program, auditor, meter
        self._workers: list[Worker] = []
        self._last_run: Run | None = None
        self._batch: Batch | None = None
        self._seconds = self._auditing = 0.0
        self._value_words, self._threads = 0, meter.threads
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
            self._start_over(batch)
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

    def _start_over(self, batch: Batch) -> None:
        batch.start_over()
        for worker in self._workers:
            worker.forget_best_children()
        self._start_tasks_again(batch)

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
        self._last_run = run = Run(0)
        try:
            busy = sum(bool(worker.job.task) for worker in self._workers)
            for _ in range(min(max(busy, batch.count - batch.given), self._threads)):
                self._begin(run, batch)
            while not run.has_ended():
                meter.proved = meter.proved.joined(Proved(*batch.bounds()))
                meter.tick(before + self._positions() - meter.positions)
                now = monotonic()
                if self._seconds + now - began >= TAILOR_AFTER and self._linked.tailor():
                    break
                if now - began >= _ANSWER_WITHIN and batch.has_answer():
                    break
                if run.workers[0].is_audit_log_filling():
                    break
                while len(run.workers) < self._threads:
                    self._begin(run, batch)
                for worker in run.workers[1:]:
                    worker.follow(run.workers[0])
                self._audit(run)
                self._auditing += monotonic() - now
                if self._auditing < AUDIT_SHARE * (self._seconds + now - began):
                    run.workers[0].job.next_sample = 0
        finally:
            run.stop(0.5)
            meter.positions = before + self._positions()
            self._seconds += monotonic() - began
        while not run.stop(0.05):
            meter.tick(0)
        self._end_last_run()
        self._attend_to(run.workers, batch)

    def _positions(self) -> int:
        return sum(worker.job.positions + worker.job.leaves for worker in self._workers)

    def _begin(self, run: Run, batch: Batch) -> None:
        """Start one more thread. If the system has no room for it, those that run will do."""
        count = len(run.workers)
        try:
            if count < self._threads:
                self._start_thread(run, batch)
        except MemoryLimitError:
            if not count:
                raise
            self._threads = count

    def _start_thread(self, run: Run, batch: Batch) -> None:
        if len(self._workers) == len(run.workers):
            worker = Worker(self._program, len(self._workers))
            if self._workers:
                self._meter.reserve(_THREAD_BYTES * len(self._workers))
                worker.new_stack(self._workers[0].stack_bytes)
            worker.suit_table(self.table.layout.bucket_bytes)
            worker.workspace.marks = self._auditor.marks
            self._workers.append(worker)
        worker = self._workers[len(run.workers)]
        worker.job.plan = self._linked.address
        self.table.describe_in(worker.job.shared_table)
        batch.describe_in(worker.job)
        run.start(
            self._linked.kernel["solve"], worker, self._linked, self.table, self.table.memory, batch
        )

    def _audit(self, run: Run) -> None:
        for worker in run.workers:
            for state, index in worker.states_to_audit():
                self._auditor.audit(state, index)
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
            if job.status == abi.MAY_CYCLE and not _first_cycle(worker.path()):
                job.cycle_depth = 2 * job.culprit.depth  # only the keys were equal
            elif job.status not in (abi.DONE, abi.PAUSED):
                self._mend(worker, batch)
                return
        if self.table.wants_to_grow():
            self.table.grow(self._linked.kernel["split"], workers[0].job)

    def _mend(self, worker: Worker, batch: Batch) -> None:
        job = worker.job
        if job.status == abi.WIDEN_KEYS:
            self._program.samples.add(self._program.state_in(job.culprit))
            self._start_afresh()
        elif job.status == abi.WIDEN_VALUES:
            self._value_words = 1 if abs(job.culprit.best) < 1 << 30 else 2
            self._start_afresh()
        elif worker.is_out_of_stack():
            self._deepen(worker, batch)
        elif job.status == abi.LOG_FULL:
            self._start_over(batch)  # the best moves so far are in the logs
            worker.new_logs(8 * worker.log_bytes)
        elif (number := batch.number_of(job.task)) == batch.given:
            raise self._failure(worker, batch.states[number])
        else:  # it has been answered, or else is met again in its turn
            batch.count = number if batch.given < number < batch.count else batch.count
            self._start_tasks_again(batch)

    def _deepen(self, worker: Worker, batch: Batch) -> None:
        """Every thread is likely to go as deep, so there are only as many as there is room for."""
        self._start_over(batch)
        first, size = self._workers[0], worker.stack_bytes
        for each in self._workers:
            each.new_stack(FIRST_STACK_BYTES)
        if self._meter.spare_bytes() < 4 * size:
            self._start_afresh()  # a smaller table will do
        first.new_stack(size)
        first.deepen(self._meter)
        room = self._meter.spare_bytes() // 2
        self._threads = max(min(room // first.stack_bytes, self._threads), 1)
        first.job.positions += sum(each.job.positions for each in self._workers[1:])
        first.job.leaves += sum(each.job.leaves for each in self._workers[1:])
        del self._workers[1:]

    def _start_afresh(self) -> None:
        self._is_ready = False
        self._start_tasks_again(self._batch)
        self.table.drop()
        self._make_table()

    def _failure(self, worker: Worker, root: Any) -> Exception:
        job, status = worker.job, worker.job.status
        reason = self._program.module.stops[job.rules_status]
        if status == abi.MAY_CYCLE:
            return cycle_error(_first_cycle(worker.path()))
        if status == abi.BAD_HINTS:
            return contradiction()
        if status == abi.OVERFLOW:
            return UnsupportedGameError(abi.OVERFLOW_REASON)
        return StoppedRulesError(
            self._program.state_in(job.culprit) if job.culprit else root, reason
        )


def _first_cycle(path: list[Any]) -> list[Any]:
    """The path up to where it first repeats; or nothing, if it never does."""
    seen = set()
    for count, state in enumerate(path, 1):
        if state in seen:
            return path[:count]
        seen.add(state)
    return []
