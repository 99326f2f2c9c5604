"""States that are handed to the kernel together, as its tasks."""

from array import array
from collections.abc import Sequence
from typing import Any, NamedTuple

from cgframe.compiler.objects.marshalling import Marshaller
from cgframe.errors import Proved
from cgframe.runtime.buffers import Buffer
from cgframe.solvers.compiled.bridge.abi import INFINITY, Context, Node, Task
from cgframe.solvers.compiled.bridge.audit import Transition
from cgframe.solvers.compiled.bridge.compiled_rules import CompiledRules, StoppedRulesError

MOST_TASKS = 500
_WORDS = Task.SIZE // 8
# These are read as plain words, which is quicker.
_READ = "goal", "state", "floor", "low", "high", "positions", "leaves", "best", "is_done"
_GOAL, _STATE, _FLOOR, _LOW, _HIGH, _POSITIONS, _LEAVES, _BEST, _IS_DONE = (
    Task.offset_of(name) // 8 for name in _READ
)
_NOTHING = array("q", [0] * (_WORDS - _STATE - 1))


class Answer(NamedTuple):
    """What the kernel has found for one state. With no goal, the bounds meet and it has a move."""

    low: int
    high: int
    best: Transition | None
    positions: int
    seconds: float  # its share of the time, by its positions


def finite(low: int, high: int) -> Proved:
    """Return the kernel's bounds, without those that stand for infinity."""
    return Proved(low if low > -INFINITY else None, high if high < INFINITY else None)


class Batch:
    """The tasks for some states, up to the first state that the compiled code cannot hold."""

    def __init__(self, compiled: CompiledRules, states: Sequence[Any], goal: int) -> None:
        self._compiled, self.states = compiled, states
        self._writer = Marshaller(compiled.module.catalogue)
        self._memory = Buffer(Task.SIZE * len(states) + 8)  # and then the next task's address
        self.count = self.given = 0  # of the tasks, and of the answers taken
        for state in states:
            try:
                address = compiled.marshal(state, self._writer)
            except StoppedRulesError:
                if not self.count:
                    raise
                break
            self._memory.words[_WORDS * self.count + _GOAL] = goal
            self._memory.words[_WORDS * self.count + _STATE] = address
            self.count += 1
        self.hand_out_again()

    def start_over(self) -> None:
        """Forget what was proved of the unanswered states, which points into the threads' logs."""
        for at in range(_WORDS * self.given, _WORDS * self.count, _WORDS):
            self._memory.words[at + _STATE + 1 : at + _WORDS] = _NOTHING

    def hand_out_again(self) -> None:
        self._memory.words[-1] = int(self._task(self.given))

    def describe_in(self, ctx: Context) -> None:
        ctx.first_task, ctx.last_task = (int(self._task(at)) for at in (self.given, self.count - 1))
        ctx.next_task = self._memory.end - 8

    def number_of(self, task: Task) -> int:
        return (int(task) - self._memory.address) // Task.SIZE

    def has_answer(self) -> bool:
        return self.given < self.count and bool(self._memory.words[_WORDS * self.given + _IS_DONE])

    def take_answer(self, seconds_a_position: float) -> Answer:
        words, at = self._memory.words, _WORDS * self.given
        self.given += 1
        best = Transition.of(node, self._compiled) if (node := Node(words[at + _BEST])) else None
        low, high = max(words[at + _FLOOR], words[at + _LOW]), words[at + _HIGH]
        positions = words[at + _POSITIONS] + words[at + _LEAVES]
        return Answer(low, high, best, positions, positions * seconds_a_position)

    def bounds(self) -> Proved:
        """Return the proved bounds on the value of the first unanswered state."""
        if self.given == self.count or not (task := self._task(self.given)).tests:
            return Proved()
        return finite(max(task.low, task.floor), task.high)

    def best_so_far(self) -> Transition | None:
        """Return the move that achieves the lower one of `bounds`."""
        best = self._task(self.given).best if self.given < self.count else None
        return Transition.of(best, self._compiled) if best else None

    def _task(self, number: int) -> Task:
        return Task(self._memory.address + Task.SIZE * number)
