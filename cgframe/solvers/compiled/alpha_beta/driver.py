"""Python's side of the alpha-beta kernel: it hands out states, and supplies what a thread lacks."""

from collections.abc import Sequence
from typing import Any

from cgframe.game.rules import cycle_error
from cgframe.runtime.buffers import Buffer
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled.alpha_beta.batch import Answer, Batch
from cgframe.solvers.compiled.alpha_beta.search_thread import SearchThread
from cgframe.solvers.compiled.alpha_beta.table_memory import TableMemory
from cgframe.solvers.compiled.bridge import abi
from cgframe.solvers.compiled.bridge.abi import Log
from cgframe.solvers.compiled.bridge.compiled_rules import CompiledRules
from cgframe.solvers.compiled.bridge.runner import Runner
from cgframe.solvers.compiled.bridge.thread_memory import FIRST_STACK_BYTES, path_to
from cgframe.solvers.compiled.bridge.threads import ThreadGroup
from cgframe.solvers.support.null_window import contradiction
from cgframe.solvers.support.splittable import Entries

_THREAD_BYTES = 2 << 20  # that a thread may yet touch, beyond a deep stack
_ANSWER_WITHIN = 0.1  # seconds, once it is found


class SearchDriver(Runner[SearchThread]):
    """Solves batches of states, keeping one transposition table for them all."""

    _batch: Batch

    def __init__(self, compiled: CompiledRules, meter: Meter) -> None:
        super().__init__(compiled, meter)
        self._last_run: ThreadGroup | None = None
        self._value_words, self._can_resume = 0, False  # whether the threads may go on in the batch
        self._make_table()

    def _make_table(self) -> None:
        """Make an empty table, and load code for its layout."""
        self.compiled.choose_widths()
        self.table = TableMemory(self.compiled.key_words, self._value_words, self._meter)
        self._link(self._value_words)
        for thread in self._threads:
            thread.new_trial_table(self.table.layout.bucket_bytes)
            thread.ctx.outbox.end = thread.ctx.outbox.limit = 0  # its keys may be of other widths
        self._has_table = True

    def answers(self, batch: Batch) -> list[Answer]:
        """Return the next answer, and any that follow it. A failure waits for its turn."""
        if self._last_run and self._last_run.stop(0):
            self._finish(self._last_run)
        elif self._last_run:  # its threads are stuck, so they keep their memory
            self._threads, self._has_table, self._last_run = [], False, None
        if not self._has_table:
            self._replace_table()
        if not (self._can_resume and batch is self._batch):
            self._can_resume, self._batch = False, batch
            self._restart_batch()
        while not batch.has_answer():
            self._meter.tick(0)
            self._can_resume, self._last_run = False, (run := ThreadGroup(0))
            self._run(run)
            self._finish(run)
            self._recover_from(run)
            self._can_resume = True
        answers, pace = [], self._seconds / max(self._positions(), 1)
        while batch.has_answer():
            answers.append(batch.take_answer(pace))
            self.table.discount_losses()
        return answers

    def unfinished_line(self) -> list[tuple[Any, int]]:
        """Return the first thread's path, with each state's positions, if it was cut short."""
        if not (self._last_run and self._last_run.threads and self._last_run.stop(0)):
            return []
        ctx = self._threads[0].ctx
        return [
            (self.compiled.state_in(node), ctx.positions - node.positions_before)
            for node in (path_to(ctx.node) if ctx.status == abi.PAUSED else ())
        ]

    def exchange(self, received: Sequence[Entries]) -> Entries | None:
        """Take in other processes' entries, and return those found here since the last call."""
        if self._last_run or not (self._has_table and self._threads):
            return None  # what is not yet audited stays here
        code, ctx, self._can_resume = self._code, self._threads[0].ctx, False
        self._threads[0].leave_task()
        ctx.plan = code.address
        for records in (each.records for each in received if each.code == code.digest):
            memory = Buffer(Log.SIZE + len(records))
            memory.words.cast("B")[Log.SIZE :] = records
            log = Log(memory.address)
            log.end, log.limit = memory.address + Log.SIZE, memory.end
            self.table.describe_in(ctx.shared_table)
            code.kernel["take_in"](0, int(ctx), int(log))
            self.table.take_counts(ctx.shared_table)
            self.table.grow_if_due(code.kernel["split"], ctx)
        found = (thread.empty_outbox(self._meter.threads) for thread in self._threads)
        return Entries(code.digest, b"".join(found))

    def _restart_batch(self) -> None:
        """Forget what was proved of the unanswered states, and begin their tasks again."""
        self._batch.start_over()
        for thread in self._threads:
            thread.ctx.best_log.end = thread.best_log.address
        self._restart_tasks()

    def _restart_tasks(self) -> None:
        for thread in self._threads:
            thread.leave_task()
            thread.workspace.coverage = self.auditor.coverage  # a stopped call may have marked more
        self._batch.hand_out_again()

    def _threads_wanted(self, run: ThreadGroup) -> int:
        """Return one for each task at first. The others help only if the search lasts."""
        busy = sum(bool(thread.ctx.task) for thread in self._threads)
        waiting = self._batch.count - self._batch.given
        return self._most_threads if run.threads else max(busy, waiting)

    def _start_thread(self, run: ThreadGroup, number: int) -> None:
        if number == len(self._threads):
            thread = SearchThread(self.compiled, number, self.table.layout.bucket_bytes)
            if number:
                self._meter.reserve(_THREAD_BYTES * number)
                thread.new_stack(self._threads[0].stack_bytes)
            self._add_thread(thread)
        thread, table, code = self._threads[number], self.table, self._code
        thread.ctx.plan = code.address
        table.describe_in(thread.ctx.shared_table)
        self._batch.describe_in(thread.ctx)
        run.start(code.kernel["solve"], thread, code, table, table.memory, self._batch)

    def _watch(self, run: ThreadGroup, seconds: float) -> bool:
        self._meter.proved = self._meter.proved.joined(self._batch.bounds())
        for thread in self._threads[1:]:
            thread.ctx.order = thread.ctx.trial.winner = self._threads[0].ctx.trial.winner
        return seconds >= _ANSWER_WITHIN and self._batch.has_answer()

    def _finish(self, run: ThreadGroup) -> None:
        """Audit the rest of a run that has stopped. No answer is given before that."""
        self._audit(run)
        for thread in run.threads:
            self.table.take_counts(thread.ctx.shared_table)
            thread.empty_audit_log()
        self._last_run = None

    def _recover_from(self, run: ThreadGroup) -> None:
        """Recover from the first halt among a run's threads; or else let the table grow."""
        for thread in self._threads[: len(run.threads)]:
            ctx = thread.ctx
            if ctx.status == abi.MAY_CYCLE and not _first_cycle(thread.path()):
                ctx.cycle_depth = 2 * ctx.culprit.depth  # only the keys were equal
            elif ctx.status not in (abi.DONE, abi.PAUSED):
                self._recover(thread)
                self._restart_tasks()
                return
        if not self._batch.has_answer():
            self.table.grow_if_due(self._code.kernel["split"], self._threads[0].ctx)

    def _recover(self, thread: SearchThread) -> None:
        """Supply what a halted thread lacks, or raise the error that it has met."""
        ctx, batch = thread.ctx, self._batch
        if ctx.status == abi.WIDEN_KEYS:
            self.compiled.samples.add(self.compiled.state_in(ctx.culprit))
            self._replace_table()
        elif ctx.status == abi.WIDEN_VALUES:
            self._value_words = 1 if abs(ctx.culprit.best) < 1 << 30 else 2
            self._replace_table()
        elif thread.is_out_of_stack():
            self._grow_stacks(thread.stack_bytes)
        elif ctx.status == abi.LOG_FULL:
            self._restart_batch()  # the best moves so far are in the logs
            thread.new_audit_log(8 * thread.log_bytes)
            thread.new_best_log()
        elif (number := batch.number_of(ctx.task)) == batch.given:
            if ctx.status == abi.MAY_CYCLE:
                raise cycle_error(_first_cycle(thread.path()))
            if ctx.status == abi.BAD_HINTS:
                raise contradiction()
            raise self._failure(thread, batch.states[number])
        elif batch.given < number < batch.count:
            batch.count = number  # the failure is met again in its turn

    def _grow_stacks(self, size: int) -> None:
        """Outgrow a stack of this size, keeping only as many threads as have room to go as deep."""
        self._restart_batch()
        first, *others = self._threads
        for thread in self._threads:
            thread.new_stack(FIRST_STACK_BYTES)
        if self._meter.spare_bytes() < 4 * size:
            self._replace_table()  # a smaller one will do
        first.new_stack(size)
        first.grow_stack(self._meter)
        room = self._meter.spare_bytes() // 2
        self._most_threads = max(min(room // first.stack_bytes, self._most_threads), 1)
        first.ctx.positions += sum(thread.ctx.positions for thread in others)
        first.ctx.leaves += sum(thread.ctx.leaves for thread in others)
        self._threads = [first]

    def _replace_table(self) -> None:
        self._has_table = False  # so that after an interrupt this is done again
        self.table.drop()
        self._make_table()


def _first_cycle(path: list[Any]) -> list[Any]:
    """Return the path up to where it first repeats; or nothing, if it never does."""
    first_at: dict[Any, int] = {}
    ends = (at + 1 for at, state in enumerate(path) if first_at.setdefault(state, at) != at)
    return path[: next(ends, 0)]
