"""One thread's memory for the kernel."""

import ctypes
from collections.abc import Iterator
from typing import Any

from cgframe.compiler.running import Workspace
from cgframe.game.optional import has_candidate_moves
from cgframe.runtime.buffers import Buffer
from cgframe.solvers.compiled.layout import DONE, PATH_SLOTS, Frame, Job, Record
from cgframe.solvers.compiled.program import Program

_LOG_BYTES = 16 << 20
_SLACK = 4096  # past the end of the stack, for a frame and the start of a record


class Worker:
    def __init__(self, program: Program, stack_bytes: int) -> None:
        self._program, self.workspace = program, Workspace(program.module)
        self._head, self._path = Buffer(Job.SIZE + 8), Buffer(8 * PATH_SLOTS)
        self._stack = Buffer(stack_bytes + 8 * program.key_words + _SLACK, huge_pages=True)
        self._log = Buffer(_LOG_BYTES)
        self.job = job = Job(self._head.address)
        job.rules, job.workspace, job.path = (
            program.address,
            self.workspace.address,
            self._path.address,
        )
        job.root, job.stack_end = Record(self._stack.address), self._stack.address + stack_bytes
        job.orders_by_gain = not has_candidate_moves(program.rules.game)
        job.state_is_key = not program.has_keys
        job.log_limit = self._log.end
        job.log_end = self._read_to = self._log.address
        self._is_clean = True

    def prepare(self, marks: bytes) -> None:
        job = self.job
        job.positions = job.filled = job.misfits = 0
        job.log_end = self._read_to = self._log.address
        self.workspace.marks = marks
        if not self._is_clean:
            ctypes.memset(self._path.address, 0, 8 * PATH_SLOTS)

    def search(self) -> int:
        """Run the kernel, and give its status."""
        self._is_clean = False
        self._program.search(0, int(self.job), self._head.end - 8)
        status = self._head.words[-1]
        self._is_clean = status == DONE
        return status

    def logged_states(self) -> Iterator[Any]:
        """Each is given again the next time, unless the one after it is asked for."""
        while self._read_to < self.job.log_end:
            size = ctypes.c_int64.from_address(self._read_to).value
            yield self._program.unpacked(self._program.states, self._read_to + 8)
            self._read_to += 8 + size

    def state_in(self, record: Record) -> Any:
        return self._program.unpacked(self._program.states, record.state)

    def path(self) -> list[Any]:
        """The states from the root to the last one that was opened."""
        frame: Frame = self.job.last_frame
        states = []
        while frame:
            states.append(self.state_in(frame.record))
            frame = frame.parent
        return states[::-1]
