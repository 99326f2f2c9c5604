"""The thread that runs the valuing kernel, and the watch that Python keeps on it."""

from collections.abc import Iterator
from itertools import islice
from time import monotonic
from typing import Any

from cgframe.compiler.objects.catalogue import MisfitError
from cgframe.compiler.objects.marshalling import Writer, words_at
from cgframe.errors import MemoryLimitError, UnsupportedGameError
from cgframe.game.optional import may_repeat
from cgframe.game.rules import cycle_error
from cgframe.runtime.limits import Meter, StoppedError
from cgframe.solvers.compiled import layout
from cgframe.solvers.compiled.atlas import AtlasMemory
from cgframe.solvers.compiled.audit import AUDIT_SHARE, Auditor, StoppedRulesError
from cgframe.solvers.compiled.layout import INFINITY
from cgframe.solvers.compiled.linking import TAILOR_AFTER
from cgframe.solvers.compiled.program import OTHER_FORM, Program
from cgframe.solvers.compiled.shared_table import TableLayout
from cgframe.solvers.compiled.threads import Run
from cgframe.solvers.compiled.valuing import layout as phases
from cgframe.solvers.compiled.valuing.layout import Atlas
from cgframe.solvers.compiled.worker import Worker
from cgframe.solvers.valuing import Verdict, scoring_cycle_error

_ROOT, _FOUND = (Atlas.offset_of(name) // 8 for name in ("root", "found"))


class Surveyor:
    """Values states, in one atlas for them all."""

    def __init__(self, program: Program, auditor: Auditor, meter: Meter, shelves_all: bool) -> None:
        self._program, self._auditor, self._meter = program, auditor, meter
        self._repeats, self._shelves_all = may_repeat(program.rules.game), shelves_all
        self._seconds = self._auditing = 0.0
        self._paused_at: tuple[Any, Writer] | None = None
        self.steps_reach_the_end = True
        self._start_afresh()

    def _start_afresh(self) -> None:
        program, self._is_sound, self._paused_at = self._program, False, None
        program.choose_widths()
        self.memory = AtlasMemory(
            program.key_words, self._meter, repeats=self._repeats, shelves_all=self._shelves_all
        )
        self._linked = program.linked(TableLayout.holding(program.key_words, 0))
        self._linked.load(self._meter)
        self._worker = Worker(program, 0)
        self._worker.job.plan, self._worker.job.misfits = self._linked.address, INFINITY
        self._addresses = int(self._worker.job), int(self.memory.atlas)
        self._audit_new_code()
        self._is_sound = True

    def _audit_new_code(self) -> None:
        self._auditor.use(self._linked)
        self._worker.workspace.marks = self._auditor.marks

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
        job, atlas = self._worker.job, self.memory.atlas
        while True:
            self._is_sound = False
            self._run()
            if job.status == layout.DONE:
                self.memory.release("forward", "queue", "heap", "order")
                self._is_sound, self.steps_reach_the_end = True, not atlas.gains_midgame
                return
            if job.status == layout.WIDEN_KEYS:
                self._program.samples.add(self._program.state_in(job.culprit))
                self._start_afresh()
                return
            self._attend(root)
            self._is_sound = atlas.phase == phases.DESCENDING
            self._meter.tick(0)

    def _attend(self, root: Any) -> None:
        job, atlas = self._worker.job, self.memory.atlas
        reason = self._program.module.stops[job.rules_status]
        if job.status == layout.NEEDS_ROOM:
            self.memory.make_room(lambda: self._linked.kernel["move_index"](0, *self._addresses))
        elif self._worker.is_out_of_stack():
            self._worker.deepen(self._meter)
            job.limit = job.stack_end
            atlas.phase = phases.STARTING if atlas.phase == phases.DESCENDING else atlas.phase
        elif job.status != layout.PAUSED:
            raise self._failure(root, reason)
        elif atlas.phase == phases.SCATTERING:
            self.memory.give_back_scattered()

    def _run(self) -> None:
        meter, worker, began = self._meter, self._worker, monotonic()
        job, atlas = worker.job, self.memory.atlas
        before = meter.positions - job.positions
        if self._linked.take_tailored_code(meter):
            self._audit_new_code()
        run = Run(self._linked.kernel["work"], int(atlas), self._linked, self.memory)
        try:
            run.start(worker)
            while not run.has_ended():
                meter.note = "" if atlas.phase < phases.COUNTING else "valuing them backwards"
                meter.tick(before + job.positions - meter.positions)
                spent = self._seconds + (now := monotonic()) - began
                if worker.is_audit_log_filling() or (
                    spent >= TAILOR_AFTER and self._linked.tailor()
                ):
                    run.stop(0)
                self._audit()
                self._auditing += monotonic() - now
                if self._auditing < AUDIT_SHARE * spent:
                    job.next_sample = 0
        except StoppedError:
            if not (
                run.stop(0.5) and job.status == layout.PAUSED and atlas.phase == phases.DESCENDING
            ):
                raise
            self._audit()
            self._is_sound = True
            raise
        finally:
            atlas.is_abandoned = not run.stop(0)
            run.stop(0.5)
            meter.positions, meter.note = before + job.positions, ""
            self._seconds += monotonic() - began
        self._audit()
        worker.empty_audit_log()

    def _audit(self) -> None:
        for state in self._worker.states_to_audit():
            self._auditor.audit(state)

    def _failure(self, root: Any, reason: str) -> Exception:
        job = self._worker.job
        if job.status == layout.MAY_CYCLE:
            return cycle_error(self._worker.path())
        if job.status == layout.SCORING_CYCLE:
            return self._scoring_cycle(root)
        if job.status == layout.TOO_MANY:
            return MemoryLimitError(
                f"there are over {phases.MOST_STATES:,} states or {phases.MOST_MOVES:,} moves"
            )
        if job.status == layout.LOG_FULL:
            return UnsupportedGameError(layout.LOG_FULL_REASON)
        if job.status == layout.OVERFLOW:
            return UnsupportedGameError(layout.OVERFLOW_REASON)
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
