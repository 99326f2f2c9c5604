"""One thread's memory for a kernel."""

from collections.abc import Iterator
from typing import Any

from cgframe.compiler.ir.stops import FULL
from cgframe.compiler.running import Workspace
from cgframe.errors import MemoryLimitError
from cgframe.runtime.buffers import Buffer
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled.bridge import abi
from cgframe.solvers.compiled.bridge.abi import INFINITY, Context, Log, Node
from cgframe.solvers.compiled.bridge.compiled_rules import CompiledRules

_FIRST_LOG_BYTES = FIRST_STACK_BYTES = 1 << 20
_LEFT_FOR_OTHER_USES = 256 << 20
SLACK = 4096  # past the end of the stack or a log, for a node
_FIRST_SAMPLE = 16  # positions


class ThreadMemory:
    """A thread's context, stack and audit log. Thread 0 also samples states for the audit."""

    def __init__(self, compiled: CompiledRules, number: int, extra_bytes: int = 0) -> None:
        if number:
            Buffer(_LEFT_FOR_OTHER_USES)  # which fails if the system limits what may be mapped
        self._compiled, self.workspace = compiled, Workspace(compiled.module)
        self._head = Buffer(Context.SIZE + Log.SIZE + extra_bytes)
        self.ctx = ctx = Context(self._head.address)
        ctx.audit_log, ctx.workspace = Log(int(ctx) + Context.SIZE), self.workspace.address
        ctx.next_sample = INFINITY if number else _FIRST_SAMPLE
        self.new_stack(FIRST_STACK_BYTES)
        self.new_audit_log(_FIRST_LOG_BYTES)

    def new_stack(self, size: int) -> None:
        self._stack, self.ctx.stack, self.ctx.stack_end = self._stack_of(size)
        self.stack_bytes = size

    def _stack_of(self, size: int) -> tuple[Buffer, int, int]:
        """Return the memory for a stack, its start and its end."""
        slack = 8 * self._compiled.key_words + SLACK
        stack = Buffer(size + slack, huge_pages=size > FIRST_STACK_BYTES)
        return stack, stack.address, stack.end - slack

    def is_out_of_stack(self) -> bool:
        status, reason = self.ctx.status, self._compiled.module.stops[self.ctx.rules_status]
        return status == abi.STACK_FULL or (status, reason) == (abi.RULES_STOPPED, FULL)

    def grow_stack(self, meter: Meter) -> None:
        """Take a larger stack. Its nodes point at each other, so all that was on it is lost."""
        size = self.stack_bytes
        self.new_stack(FIRST_STACK_BYTES)
        if (larger := min(4 * size, meter.spare_bytes() * 7 // 8)) < size * 9 // 8:
            raise MemoryLimitError("the game is too deep for the memory limit")
        self.new_stack(larger)

    def new_audit_log(self, size: int) -> None:
        self._audit_log, self.log_bytes = Buffer(size + SLACK), size
        self.ctx.audit_log.limit = self._audit_log.address + size
        self.empty_audit_log()

    def empty_audit_log(self) -> None:
        self.ctx.audit_log.end = self._read_to = self._audit_log.address

    def is_audit_log_filling(self) -> bool:
        return self._read_to > self._audit_log.address + self.log_bytes // 2

    def states_to_audit(self) -> Iterator[tuple[Any, int]]:
        """Yield each logged state and a move's index. It is read once the next is asked for."""
        end = self.ctx.audit_log.end
        while self._read_to < end:
            yield self._compiled.state_in(copy := Node(self._read_to)), copy.index
            self._read_to = copy.top

    def path(self) -> list[Any]:
        """Return the states from the root to the node where the thread halted."""
        return [*map(self._compiled.state_in, path_to(self.ctx.culprit))]


def path_to(node: Node) -> list[Node]:
    nodes = []
    while node:
        nodes.append(node)
        node = node.parent
    return nodes[::-1]
