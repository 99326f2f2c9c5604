"""The threads that run the valuing kernel, and the watch that Python keeps on them."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from cgframe.compiler.objects.catalogue import MisfitError
from cgframe.compiler.objects.marshalling import Writer, words_at
from cgframe.errors import MemoryLimitError, UnsupportedGameError
from cgframe.game.optional import may_repeat
from cgframe.game.rules import cycle_error
from cgframe.runtime import resources
from cgframe.runtime.budget import BudgetSpentError
from cgframe.runtime.clock import monotonic
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled.alpha_beta.table_memory import TableLayout
from cgframe.solvers.compiled.bridge import abi
from cgframe.solvers.compiled.bridge.audit import AUDIT_SHARE, Auditor, StoppedRulesError
from cgframe.solvers.compiled.bridge.compiled_rules import OTHER_FORM, Program
from cgframe.solvers.compiled.bridge.linking import TAILOR_AFTER
from cgframe.solvers.compiled.bridge.thread_memory import Worker
from cgframe.solvers.compiled.bridge.threads import Run
from cgframe.solvers.compiled.retrograde.graph_memory import AtlasMemory
from cgframe.solvers.compiled.retrograde.kernel import abi as phases
from cgframe.solvers.compiled.retrograde.kernel.abi import Atlas
from cgframe.solvers.support.strong_solver import Verdict, scoring_cycle_error

_HELP_AFTER = 0.004  # seconds
_ROOT, _FOUND = (Atlas.offset_of(name) // 8 for name in ("root", "found"))


class Surveyor:
    """Values states, in one atlas for them all."""

    def __init__(self, program: Program, auditor: Auditor, meter: Meter, shelves_all: bool) -> None:
        self._program, self._auditor, self._meter = program, auditor, meter
        self._repeats, self._shelves_all = may_repeat(program.rules.game), shelves_all
        self._seconds = self._auditing = 0.0
        self._threads = min(meter.threads, resources.core_count())  # those that wait, spin
        self._paused_at: tuple[Any, Writer] | None = None
        self.steps_reach_the_end = True
        self._start_afresh()

    def _start_afresh(self) -> None:
        program, self._is_sound, self._paused_at = self._program, False, None
        program.choose_widths()
        self.memory = AtlasMemory(
            program.key_words, self._meter, repeats=self._repeats, shelves_all=self._shelves_all
        )
        self.memory.atlas.second_number = min(max(program.first_key_bits(), 3), 60)
        self._linked = program.linked(TableLayout.holding(program.key_words, 0))
        self._linked.load(self._meter)
        self._workers: list[Worker] = []
        self._audit_new_code()
        self._workers.append(self._new_worker())
        self._addresses = int(self._workers[0].job), int(self.memory.atlas)
        self._is_sound = True

    def _audit_new_code(self) -> None:
        self._auditor.use(self._linked)
        for worker in self._workers:
            worker.workspace.marks = self._auditor.marks

    def _new_worker(self) -> Worker:
        worker = Worker(self._program, len(self._workers))
        worker.job.plan, worker.workspace.marks = self._linked.address, self._auditor.marks
        return worker

    def verdict(self, state: Any) -> Verdict:
        while (found := self._look_up(state)) is None:
            self._value_from(state)
        return found

    def component_of(self, state: Any) -> int:
        atlas = self.memory.atlas
        if atlas.divided <= (number := self._number_of(state)):
            self._is_sound, atlas.phase = False, phases.DIVIDING
            self._work(state)
        return self.memory.component(number)

    def verdicts(self) -> Iterator[tuple[Any, Verdict]]:
        for number, address in enumerate(self.memory.shelved()):
            verdict = self.memory.verdict(number)
            assert verdict
            yield self._program.state_at(address), verdict

    def _look_up(self, state: Any) -> Verdict | None:
        if not self._is_sound:
            self._start_afresh()
        if self._paused_at and self._paused_at[0] == state:
            return None
        self._paused_at = None  # looking takes the stack
        return None if (number := self._number_of(state)) < 0 else self.memory.verdict(number)

    def _number_of(self, state: Any) -> int:
        words, writer = self.memory.head.words, Writer(self._program.module.catalogue)
        words[_ROOT] = self._laid_out(state, writer)
        return -1 if self._linked.kernel["find"](0, *self._addresses) else words[_FOUND]

    def _laid_out(self, state: Any, writer: Writer) -> int:
        try:
            return self._program.laid_out(state, writer)
        except MisfitError:
            raise StoppedRulesError(state, OTHER_FORM) from None

    def _value_from(self, root: Any) -> None:
        if not self._paused_at:
            self._paused_at = root, (writer := Writer(self._program.module.catalogue))
            atlas = self.memory.atlas
            atlas.root, atlas.phase = self._laid_out(root, writer), phases.STARTING
        self._work(root)
        self._paused_at = None

    def _work(self, root: Any) -> None:
        """Only a descent that Python paused, and has audited, is kept after an interruption."""
        atlas = self.memory.atlas
        while True:
            self._is_sound = False
            workers = self._run()
            if misfit := next((w.job for w in workers if w.job.status == abi.WIDEN_KEYS), None):
                self._program.samples.add(self._program.state_in(misfit.culprit))
                self._start_afresh()
                return
            for worker in workers:
                self._attend_to(worker, root)
            if workers[0].job.status == abi.DONE:
                self.memory.release("forward", "queue", "heap", "order")
                self._is_sound, self.steps_reach_the_end = True, not atlas.gains_midgame
                return
            self._is_sound, atlas.lock = atlas.phase == phases.DESCENDING, 0
            self._meter.tick(0)

    def _attend_to(self, worker: Worker, root: Any) -> None:
        job, atlas = worker.job, self.memory.atlas
        if job.status == abi.NEEDS_ROOM:
            self.memory.make_room(
                lambda: self._linked.kernel["move_index"](0, *self._addresses),
                [atlas.last_taken, *(w.job.round_entry for w in self._workers if w.job.round_size)],
            )
        elif worker.is_out_of_stack() or job.status == abi.LOG_FULL:
            if job.status == abi.LOG_FULL:
                worker.new_logs(8 * worker.log_bytes)
            else:
                worker.deepen(self._meter)
            worker.workspace.marks = self._auditor.marks  # what was not logged is news again
            atlas.phase = phases.STARTING if atlas.phase == phases.DESCENDING else atlas.phase
        elif job.status not in (abi.DONE, abi.PAUSED):
            raise self._failure(worker, root)
        elif atlas.phase == phases.SCATTERING:
            self.memory.give_back_scattered()

    def _run(self) -> list[Worker]:
        """Until a thread halts. Others join the first once exploring proves slow."""
        meter, atlas, began = self._meter, self.memory.atlas, monotonic()
        before = meter.positions - self._positions()
        if self._linked.take_tailored_code(meter):
            self._audit_new_code()
        run = Run(int(atlas))
        try:
            self._start(run, "work", self._workers[0])
            while True:
                spent = self._seconds + monotonic() - began
                if atlas.phase == phases.EXPLORING and (spent > _HELP_AFTER or self._workers[1:]):
                    self._start_helpers(run)
                if run.has_ended():
                    break
                self._watch(run, spent, before)
            while not run.stop(0.01):  # the first may have gone on to work that cannot be paused
                self._watch(run, 0, before)
        except BudgetSpentError:
            is_paused = run.stop(0.5) and self._workers[0].job.status == abi.PAUSED
            if is_paused and atlas.phase == phases.DESCENDING:
                self._audit(run)
                self._is_sound = True
            raise
        finally:
            atlas.is_abandoned = not run.stop(0)
            run.stop(0.5)
            meter.positions, meter.note = before + self._positions(), ""
            self._seconds += monotonic() - began
        self._audit(run)
        for worker in run.workers:
            worker.empty_audit_log()
        return run.workers

    def _start(self, run: Run, entry: str, worker: Worker) -> None:
        run.start(self._linked.kernel[entry], worker, self._linked, self.memory, self._paused_at)

    def _start_helpers(self, run: Run) -> None:
        for number in range(len(run.workers), self._threads):
            try:
                if number == len(self._workers):
                    self._workers.append(self._new_worker())
                self._start(run, "assist", self._workers[number])
            except MemoryLimitError:
                if any(worker.job.round_size for worker in self._workers[number:]):
                    raise
                self._threads = number
                return

    def _watch(self, run: Run, spent: float, positions_before: int) -> None:
        meter, first, began = self._meter, self._workers[0], monotonic()
        meter.note = "" if self.memory.atlas.phase < phases.COUNTING else "valuing them backwards"
        meter.tick(positions_before + self._positions() - meter.positions)
        if first.is_audit_log_filling() or (spent >= TAILOR_AFTER and self._linked.tailor()):
            run.stop(0)
        self._audit(run)
        self._auditing += monotonic() - began
        if self._auditing < AUDIT_SHARE * spent:
            first.job.next_sample = 0

    def _positions(self) -> int:
        return sum(worker.job.positions for worker in self._workers)

    def _audit(self, run: Run) -> None:
        for worker in run.workers:
            for state, index in worker.states_to_audit():
                self._auditor.audit(state, index)

    def _failure(self, worker: Worker, root: Any) -> Exception:
        job, reason = worker.job, self._program.module.stops[worker.job.rules_status]
        if job.status == abi.MAY_CYCLE:
            return cycle_error(worker.path())
        if job.status == abi.SCORING_CYCLE:
            return self._scoring_cycle(root)
        if job.status == abi.TOO_MANY:
            return MemoryLimitError(
                f"there are over {phases.MOST_STATES:,} states or {phases.MOST_MOVES:,} moves"
            )
        if job.status == abi.OVERFLOW:
            return UnsupportedGameError(abi.OVERFLOW_REASON)
        return StoppedRulesError(
            self._program.state_in(job.culprit) if job.culprit else root, reason
        )

    def _scoring_cycle(self, root: Any) -> Exception:
        """The kernel knows the states only by number, unless it is run again to keep them."""
        if not self._shelves_all:
            self._shelves_all = True
            self.verdict(root)
        parent, child = (
            self._program.state_at(next(islice(self.memory.shelved(), number, None)))
            for number in words_at(self.memory.atlas.bad_gain, 2)
        )
        return scoring_cycle_error(self._program.rules, parent, child, self._meter)
