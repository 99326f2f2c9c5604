"""The threads that run the kernel, and the watch that Python keeps on them."""

import queue
import threading
from typing import Any

from cgframe.errors import LimitError, UnsupportedGameError
from cgframe.game.rules import cycle_error
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled import layout as at
from cgframe.solvers.compiled.buffers import Buffer
from cgframe.solvers.compiled.program import Program
from cgframe.solvers.compiled.shared_table import SharedTable

_WATCH_EVERY = 0.005  # seconds
_MOST_STACK_BYTES = 2 << 30


class _Worker:
    def __init__(self, program: Program, stack_bytes: int) -> None:
        self.job = Buffer(8 * at.JOB_WORDS).words
        self.stack, self.path = Buffer(stack_bytes), Buffer(8 * at.PATH_SLOTS)
        self.context = program.new_context()
        for field, value in {
            at.RULES: program.address,
            at.CONTEXT: self.context.address,
            at.STATE_WORDS: program.state_words,
            at.KEY_AT: program.key_at,
            at.KEY_WORDS: program.key_words,
            at.BY_GAIN: not program.rules.has("candidate_moves"),
            at.STACK: self.stack.address,
            at.STACK_END: self.stack.end,
            at.PATH: self.path.address,
        }.items():
            self.job[field] = value


class Team:
    """Tests states against targets, keeping one table for them all."""

    def __init__(self, program: Program, meter: Meter) -> None:
        self.program, self._meter = program, meter
        self._pass = 0
        self._hire()
        self.table = SharedTable(program.key_words, *program.key_range, meter)

    def test(self, state: Any, target: int) -> tuple[int, list[int]]:
        """A bound on the value, as `narrow` wants it, and the record of the child that gave it."""
        if not -at.LARGEST < target < at.LARGEST:
            target = at.LARGEST if target > 0 else -at.LARGEST
        self._pass += 1
        while True:
            status, worker = self._run(self.program.encode(state), target)
            if status == at.DONE:
                return int(worker.job[at.RESULT]), self._record(
                    worker, worker.job[at.RESULT_RECORD]
                )
            if status == at.STOPPED:
                self.table.grow(self.program.kernel, worker.job)
            elif status == at.WIDEN_KEYS:
                self.table.widen_keys()
            elif status == at.WIDEN_VALUES:
                self.table.widen_values()
            else:
                raise self._failure(status, worker)

    def _hire(self) -> None:
        threads = self._meter.threads
        stack = min(max(self._meter.spare_bytes() // (4 * threads), 1 << 20), _MOST_STACK_BYTES)
        self._workers = [_Worker(self.program, stack) for _ in range(threads)]

    def _run(self, state: list[int], target: int) -> tuple[int, _Worker]:
        """Search until one thread ends or the table should grow. Helpers join a slow search."""
        meter, kernel = self._meter, self.program.kernel
        stop, claims = Buffer(8), Buffer(8 * at.CLAIM_SLOTS)
        endings: queue.SimpleQueue[tuple[int, _Worker]] = queue.SimpleQueue()
        threads: list[threading.Thread] = []

        def work(worker: _Worker, *_keep_alive: object) -> None:
            endings.put((kernel(worker.job.ctypes.data, at.SEARCH, 0, 0), worker))

        def begin(worker: _Worker) -> None:
            self.table.describe_in(worker.job)
            worker.job[[at.POSITIONS, at.FILLED, at.MISFITS]] = 0
            worker.job[[at.STOP, at.TARGET, at.PASS]] = stop.address, target, self._pass
            worker.job[at.CLAIMS] = claims.address if meter.threads > 1 else 0
            worker.path.words[:] = 0
            worker.stack.words[: at.STATE + len(state)] = [0] * at.STATE + state
            kept = stop, claims, self.table.memory, self.program
            threads.append(threading.Thread(target=work, args=(worker, *kept), daemon=True))
            threads[-1].start()

        def total(field: int) -> int:
            return sum(int(worker.job[field]) for worker in self._workers[: len(threads)])

        before = meter.positions
        try:
            begin(self._workers[0])
            while True:
                try:
                    return endings.get(timeout=_WATCH_EVERY)
                except queue.Empty:
                    meter.tick(before + total(at.POSITIONS) - meter.positions)
                if self.table.wants_to_grow(total(at.FILLED)):
                    stop.words[0] = 1
                    return endings.get()
                for worker in self._workers[len(threads) :]:
                    begin(worker)
        finally:
            stop.words[0] = 1
            for thread in threads:
                thread.join(timeout=0.5)
            meter.positions = before + total(at.POSITIONS)
            self.table.filled += total(at.FILLED)
            if any(thread.is_alive() for thread in threads):  # stuck in a rule: leave them be
                self._hire()

    def _record(self, worker: _Worker, address: Any) -> list[int]:
        return worker.stack.at(int(address), self.program.record_words)

    def _failure(self, status: int, worker: _Worker) -> Exception:
        if status == at.STACK_FULL:
            return LimitError("the game is too deep for the memory limit")
        if status == at.OVERFLOW:
            return UnsupportedGameError(
                "a gain or value overflows the 61 bits of the compiled search"
            )
        if status == at.RULES_FAULT:
            record = self._record(worker, worker.job[at.RESULT_RECORD])
            return self.program.fault_at(self.program.decode(record))
        path, frame = [], int(worker.job[at.LAST_FRAME])
        while frame:
            fields = worker.stack.at(frame, at.FRAME_WORDS)
            path.append(self.program.decode(self._record(worker, fields[at.RECORD])))
            frame = fields[at.PARENT]
        return cycle_error(path[::-1])
