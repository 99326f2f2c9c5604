"""One thread's memory for the alpha-beta kernel."""

from itertools import accumulate

from typing_extensions import override

from cgframe.runtime.buffers import Buffer
from cgframe.solvers.compiled.bridge import abi
from cgframe.solvers.compiled.bridge.abi import INFINITY, Lane, Log, Node, Table, Task, Trial
from cgframe.solvers.compiled.bridge.compiled_rules import CompiledRules
from cgframe.solvers.compiled.bridge.thread_memory import FIRST_STACK_BYTES, SLACK, ThreadMemory

_TRIAL_TABLE_BYTES = 256 << 10
_OUTBOX_BYTES = 4 << 20  # for all threads together
_FIRST_SWITCH = 50_000  # positions; a shorter search hardly leaves the processor's cache
_LONG_SEARCH = 1 << 19  # positions
_FIRST_TRIAL = 400_000  # in the thread's cost, of which a position takes about 40


class SearchThread(ThreadMemory):
    """Adds a second lane, what orders the moves, and a log of the best ones."""

    def __init__(self, compiled: CompiledRules, number: int, bucket_bytes: int) -> None:
        sizes = [Trial.SIZE, Table.SIZE, Table.SIZE, Log.SIZE, Log.SIZE]
        sizes += 8 * abi.ORDERS, 8 * abi.SHALLOW, 8 * abi.HISTORY_SLOTS
        self._lane = Buffer(Lane.SIZE)
        self._outbox: Buffer | None = None
        super().__init__(compiled, number, sum(sizes))
        ctx = self.ctx
        places = accumulate(sizes[:-1], initial=int(ctx.audit_log) + Log.SIZE)
        ctx.trial = trial = Trial(next(places))
        ctx.shared_table, trial.table = Table(next(places)), Table(next(places))
        ctx.best_log, ctx.outbox = Log(next(places)), Log(next(places))
        trial.scores, ctx.sizes, ctx.history = places
        ctx.cycle_depth, ctx.pass_number = abi.SHALLOW, 5 * number
        ctx.next_switch, ctx.long_search = _FIRST_SWITCH, _LONG_SEARCH
        trial.due = INFINITY if number else _FIRST_TRIAL  # thread 0 holds the trials
        trial.winner = abi.BY_REPLIES + abi.BY_HISTORY
        self.new_best_log()
        self.new_trial_table(bucket_bytes)
        self.leave_task()

    @override
    def new_stack(self, size: int) -> None:
        """Make the lanes' stacks. A game that outgrows the first ones has only one lane."""
        super().new_stack(size)
        lane = self.ctx.parked = Lane(self._lane.address)
        self._second_stack, lane.stack = None, 0
        if size == FIRST_STACK_BYTES:
            self._second_stack, lane.stack, lane.limit = self._stack_of(size)

    def new_best_log(self) -> None:
        self.best_log = log = Buffer(self.log_bytes + SLACK)
        self.ctx.best_log.end, self.ctx.best_log.limit = log.address, log.address + self.log_bytes

    def new_trial_table(self, bucket_bytes: int) -> None:
        buckets, table = _TRIAL_TABLE_BYTES // bucket_bytes + 1, self.ctx.trial.table
        self._trial_table = Buffer(buckets * bucket_bytes)
        table.address, table.buckets, self.ctx.key_overflows = self._trial_table.address, buckets, 0

    def empty_outbox(self, threads: int) -> bytes:
        """Return the records for other processes. The kernel makes none until this is called."""
        self._outbox = memory = self._outbox or Buffer(_OUTBOX_BYTES // threads)
        box = self.ctx.outbox
        records = bytes(memory.words[: max(box.end - memory.address, 0) // 8])
        box.end, box.limit = memory.address, memory.end
        return records

    def leave_task(self) -> None:
        ctx = self.ctx
        ctx.task, ctx.node, ctx.trial.node = Task(0), Node(0), Node(0)
        ctx.parked.task, ctx.parked.node = Task(0), Node(0)
        ctx.awaited = ctx.parked.awaited = Node(0)
        ctx.table, ctx.order = ctx.shared_table, ctx.trial.winner
