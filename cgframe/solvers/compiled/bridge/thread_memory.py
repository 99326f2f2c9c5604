"""One thread's memory for the kernel."""

from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from cgframe.compiler.library.copy_out import FULL
from cgframe.compiler.running import Workspace
from cgframe.errors import MemoryLimitError
from cgframe.runtime.buffers import Buffer
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled.bridge import abi
from cgframe.solvers.compiled.bridge.abi import INFINITY, Job, Log, Node, Table, Task, Trial
from cgframe.solvers.compiled.bridge.compiled_rules import Program

_FIRST_LOG_BYTES = 1 << 20
FIRST_STACK_BYTES = 1 << 20
_LEFT_FOR_OTHER_USES = 256 << 20
_SLACK = 4096  # past the end of the stack or the log, for a node
_TRIAL_TABLE_BYTES = 256 << 10
_FIRST_SAMPLE = 16  # positions
_FIRST_TRIAL = 400_000  # in the job's cost, of which a position takes about 40


class Worker:
    """The first, whose number is 0, samples states for the audit and holds the trials."""

    def __init__(self, program: Program, number: int) -> None:
        if number:
            Buffer(_LEFT_FOR_OTHER_USES)  # which fails if the system limits what may be mapped
        self._program, self.workspace = program, Workspace(program.module)
        sizes = Job.SIZE, Trial.SIZE, Table.SIZE, Table.SIZE, Log.SIZE, Log.SIZE
        arrays = 8 * abi.ORDERS, 8 * abi.SHALLOW, 8 * abi.HISTORY_SLOTS
        self._head = Buffer(sum(sizes + arrays))
        places = accumulate(sizes + arrays[:-1], initial=self._head.address)
        self.job = job = Job(next(places))
        job.trial = trial = Trial(next(places))
        job.shared_table, trial.table = Table(next(places)), Table(next(places))
        job.to_audit, job.best_children = Log(next(places)), Log(next(places))
        trial.scores, job.sizes, job.history = places

        self.new_stack(FIRST_STACK_BYTES)
        self.new_logs(_FIRST_LOG_BYTES)
        job.workspace = self.workspace.address
        job.cycle_depth, job.pass_number = abi.SHALLOW, 5 * number
        job.next_sample, trial.due = (INFINITY,) * 2 if number else (_FIRST_SAMPLE, _FIRST_TRIAL)
        trial.winner = abi.BY_REPLIES + abi.BY_HISTORY
        self.leave_task()

    def new_stack(self, size: int) -> None:
        slack = 8 * self._program.key_words + _SLACK
        self._stack = stack = Buffer(size + slack, huge_pages=size > FIRST_STACK_BYTES)
        self.job.stack, self.job.stack_end = stack.address, stack.end - slack
        self.stack_bytes = size

    def is_out_of_stack(self) -> bool:
        status, reason = self.job.status, self._program.module.stops[self.job.rules_status]
        return status == abi.STACK_FULL or (status, reason) == (abi.RULES_STOPPED, FULL)

    def deepen(self, meter: Meter) -> None:
        """Take a larger stack. Its nodes point at each other, so all that was on it is lost."""
        size = self.stack_bytes
        self.new_stack(FIRST_STACK_BYTES)
        if (larger := min(4 * size, meter.spare_bytes() * 7 // 8)) < size * 9 // 8:
            raise MemoryLimitError("the game is too deep for the memory limit")
        self.new_stack(larger)

    def new_logs(self, size: int) -> None:
        """What the old ones hold must no longer be wanted."""
        self._audit_log, self._best_log = Buffer(size + _SLACK), Buffer(size + _SLACK)
        self.job.to_audit.limit = self._audit_log.address + size
        self.job.best_children.limit = self._best_log.address + size
        self.log_bytes = size
        self.empty_audit_log()
        self.forget_best_children()

    def suit_table(self, bucket_bytes: int) -> None:
        buckets, table = _TRIAL_TABLE_BYTES // bucket_bytes + 1, self.job.trial.table
        self._trial_table = Buffer(buckets * bucket_bytes)
        table.address, table.buckets, self.job.misfits = self._trial_table.address, buckets, 0

    def empty_audit_log(self) -> None:
        self.job.to_audit.end = self._read_to = self._audit_log.address

    def is_audit_log_filling(self) -> bool:
        return self._read_to > self._audit_log.address + self.log_bytes // 2

    def forget_best_children(self) -> None:
        self.job.best_children.end = self._best_log.address

    def leave_task(self) -> None:
        job = self.job
        job.task, job.node, job.trial.node = Task(0), Node(0), Node(0)
        job.table, job.order = job.shared_table, job.trial.winner

    def follow(self, first: "Worker") -> None:
        """Take the order of moves that the trials have chosen."""
        self.job.order = self.job.trial.winner = first.job.trial.winner

    def states_to_audit(self) -> Iterator[tuple[Any, int]]:
        """With a move to look at. Each is given again, unless the one after it is asked for."""
        end = self.job.to_audit.end
        while self._read_to < end:
            yield self._program.state_in(copy := Node(self._read_to)), copy.index
            self._read_to = copy.top

    def path(self) -> list[Any]:
        """The states from the root to the node where the search stopped."""
        node, states = self.job.culprit, []
        while node:
            states.append(self._program.state_in(node))
            node = node.parent
        return states[::-1]
