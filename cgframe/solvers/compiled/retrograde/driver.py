"""Python's side of the retrograde kernel: it gives it states to value, and memory as it asks."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from cgframe.compiler.objects.marshalling import Marshaller, words_at
from cgframe.errors import MemoryLimitError
from cgframe.game.optional import may_repeat
from cgframe.game.rules import cycle_error
from cgframe.runtime import resources
from cgframe.runtime.budget import BudgetSpentError
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled.bridge import abi
from cgframe.solvers.compiled.bridge.compiled_rules import CompiledRules
from cgframe.solvers.compiled.bridge.runner import Runner
from cgframe.solvers.compiled.bridge.thread_memory import ThreadMemory
from cgframe.solvers.compiled.bridge.threads import ThreadGroup
from cgframe.solvers.compiled.retrograde.graph_memory import GraphMemory
from cgframe.solvers.compiled.retrograde.kernel import abi as phases
from cgframe.solvers.compiled.retrograde.kernel.abi import MOST_MOVES, MOST_STATES, Graph
from cgframe.solvers.support.strong_solver import Verdict, scoring_cycle_error

_HELP_AFTER = 0.004  # seconds
_ROOT, _FOUND = (Graph.offset_of(name) // 8 for name in ("root", "found"))


class RetrogradeDriver(Runner[ThreadMemory]):
    """Values states, keeping one graph for them all. Only with `keeps_all` can it list them."""

    def __init__(self, compiled: CompiledRules, meter: Meter, *, keeps_all: bool) -> None:
        super().__init__(compiled, meter)
        self._most_threads = min(meter.threads, resources.core_count())  # those that wait, spin
        self._keeps_all, self.steps_reach_the_end = keeps_all, True
        self._make_graph()

    def _make_graph(self) -> None:
        """Make an empty graph, and load code for its keys."""
        self._is_sound, compiled = False, self.compiled
        self._paused_at: tuple[Any, Marshaller] | None = None  # a root, and what holds its words
        compiled.choose_widths()
        self.memory = GraphMemory(compiled.key_words, self._meter)
        self.graph = graph = self.memory.graph
        graph.repeats, graph.keeps_all = may_repeat(compiled.rules.game), self._keeps_all
        graph.second_number = min(max(compiled.keys.first_width(), 3), 60)
        self._threads = []
        self._link()
        self._addresses = int(self._thread(0).ctx), int(graph)
        self._is_sound = True

    def _thread(self, number: int) -> ThreadMemory:
        if number == len(self._threads):
            thread = ThreadMemory(self.compiled, number)
            thread.ctx.plan = self._code.address
            self._add_thread(thread)
        return self._threads[number]

    def verdict(self, state: Any) -> Verdict:
        """Value a state and all that it leads to, unless that has been done."""
        while (found := self._look_up(state)) is None:
            if not self._paused_at:
                self._paused_at = state, (writer := Marshaller(self.compiled.module.catalogue))
                self.graph.root = self.compiled.marshal(state, writer)
                self.graph.phase = phases.STARTING
            self._work(state)
            self._paused_at = None
        return found

    def component_of(self, state: Any) -> int:
        """Return the mark of a valued state's strongly connected component."""
        if self.graph.unmarked <= (number := self._number_of(state)):
            self._is_sound, self.graph.phase = False, phases.COMPONENTS
            self._work(state)
        return self.memory.component(number)

    def verdicts(self) -> Iterator[tuple[Any, Verdict]]:
        listed, may_split = set(), self.compiled.may_split_states()
        for number, address in enumerate(self.memory.states()):
            state, verdict = self.compiled.state_at(address), self.memory.verdict(number)
            assert verdict
            if may_split:
                if state in listed:
                    continue
                listed.add(state)
            yield state, verdict

    def _look_up(self, state: Any) -> Verdict | None:
        """Return a state's verdict if it has one. A paused search from another state is dropped."""
        if not self._is_sound:
            self._make_graph()
        if self._paused_at and self._paused_at[0] == state:
            return None
        self._paused_at = None  # looking takes the stack
        return None if (number := self._number_of(state)) < 0 else self.memory.verdict(number)

    def _number_of(self, state: Any) -> int:
        words, writer = self.memory.head.words, Marshaller(self.compiled.module.catalogue)
        words[_ROOT] = self.compiled.marshal(state, writer)
        return -1 if self._code.kernel["find"](0, *self._addresses) else words[_FOUND]

    def _work(self, root: Any) -> None:
        """Run the kernel to its end. Only a paused and audited descent outlasts an interruption."""
        graph, first = self.graph, self._threads[0].ctx
        while True:
            self._is_sound, run = False, ThreadGroup(int(graph))
            try:
                self._run(run)
            except BudgetSpentError:
                if run.stop(0) and (first.status, graph.phase) == (abi.PAUSED, phases.DESCENDING):
                    self._audit(run, keeps_limits=False)
                    self._is_sound = True
                raise
            self._audit(run, keeps_limits=False)
            if wide := [thread for thread in run.threads if thread.ctx.status == abi.WIDEN_KEYS]:
                self.compiled.samples.add(self.compiled.state_in(wide[0].ctx.culprit))
                self._make_graph()
                return
            for thread in run.threads:
                thread.empty_audit_log()
                self._recover(thread, root)
            if first.status == abi.DONE:
                self.memory.release("forward", "queue", "heap", "order")
                self._is_sound, self.steps_reach_the_end = True, not graph.gains_midgame
                return
            self._is_sound, graph.lock = graph.phase == phases.DESCENDING, 0
            self._meter.tick(0)

    def _threads_wanted(self, run: ThreadGroup) -> int:
        """Return one, until enumeration proves slow. No other phase is parallel."""
        is_slow = self._seconds > _HELP_AFTER or len(self._threads) > 1
        return self._most_threads if is_slow and self.graph.phase == phases.ENUMERATING else 1

    def _start_thread(self, run: ThreadGroup, number: int) -> None:
        entry = self._code.kernel["assist" if number else "work"]
        run.start(entry, self._thread(number), self._code, self.memory, self._paused_at)

    def _watch(self, run: ThreadGroup, seconds: float) -> bool:
        self._meter.note = "" if self.graph.phase < phases.COUNTING else "valuing them backwards"
        return False

    def _recover(self, thread: ThreadMemory, root: Any) -> None:
        """Supply what a halted thread lacks, or raise the error that it has met."""
        status, graph = thread.ctx.status, self.graph
        if status == abi.NEEDS_ROOM:
            self.memory.make_room(
                lambda: self._code.kernel["move_index"](0, *self._addresses),
                [graph.last_taken, *(t.ctx.round_entry for t in self._threads if t.ctx.round_size)],
            )
        elif thread.is_out_of_stack() or status == abi.LOG_FULL:
            if status == abi.LOG_FULL:
                thread.new_audit_log(8 * thread.log_bytes)
            else:
                thread.grow_stack(self._meter)
            thread.workspace.coverage = self.auditor.coverage  # a branch may not have been logged
            graph.phase = phases.STARTING if graph.phase == phases.DESCENDING else graph.phase
        elif status == abi.MAY_CYCLE:
            raise cycle_error(thread.path())
        elif status == abi.SCORING_CYCLE:
            raise self._scoring_cycle(root)
        elif status == abi.TOO_MANY:
            raise MemoryLimitError(f"there are over {MOST_STATES:,} states or {MOST_MOVES:,} moves")
        elif status not in (abi.DONE, abi.PAUSED):
            raise self._failure(thread, root)
        elif graph.phase == phases.SCATTERING:
            self.memory.release_scattered()

    def _scoring_cycle(self, root: Any) -> Exception:
        """Return the error for a gain on a cycle. To name the states, it has to keep them all."""
        if not self._keeps_all:
            self._keeps_all = True
            self.verdict(root)
        parent, child = (
            self.compiled.state_at(next(islice(self.memory.states(), number, None)))
            for number in words_at(self.graph.bad_gain, 2)
        )
        return scoring_cycle_error(self.compiled.rules, parent, child, self._meter)
