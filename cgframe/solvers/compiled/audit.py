"""Compare the compiled rules with the Python ones, at states that the search really meets."""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, NamedTuple

from cgframe.compiler.library.packing import FULL
from cgframe.compiler.running import Workspace
from cgframe.errors import DisagreementError, LimitError, brief
from cgframe.game.optional import has_candidate_moves, has_value_bounds
from cgframe.runtime.buffers import Buffer
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled.layout import INFINITY, Job, Record
from cgframe.solvers.compiled.program import Program

_CHILDREN_SAMPLED = 4  # besides those that took a new branch
_FIRST_ROOM = 1 << 20


class StoppedRulesError(Exception):
    """The compiled rules stopped at a state, for a reason that the compiler gave."""

    def __init__(self, state: Any, reason: str) -> None:
        super().__init__(reason)
        self.state, self.reason = state, reason


class _Move(NamedTuple):
    leads_to: Any
    gain: int
    extra_turn: bool


class Auditor:
    """Attributes:
    marks: The branches of the rules that have passed an audit.
    """

    def __init__(self, program: Program, meter: Meter) -> None:
        self._program, self._rules, self._meter = program, program.rules, meter
        self._workspace, self._random = Workspace(program.module), Random(0)
        self.marks = self._workspace.marks
        self._memory = Buffer(_FIRST_ROOM)

    def moves_of(self, state: Any) -> Sequence[Any]:
        rules = self._rules
        return rules.candidates(state) if has_candidate_moves(rules.game) else rules.moves(state)

    def audit(self, state: Any, *, wholly: bool = False) -> None:
        """Raise an error unless the compiled rules do at an unfinished state as Python does."""
        moves = self.moves_of(state)
        job, records = self._expand(state)
        if len(records) != len(moves):
            raise self._differs(state, f"{len(moves)} moves", f"{len(records)}")
        sampled = self._random.sample(range(len(moves)), min(len(moves), _CHILDREN_SAMPLED))
        chosen = sorted({*sampled, *(at for at, record in enumerate(records) if record.rank)})
        if (
            wholly
            or job.has_news
            or self._in_python(state, [moves[at] for at in chosen])
            != [self._move_in(records[at]) for at in chosen]
        ):
            self._compare_in_any_order(state, moves, records)  # a set may have made the moves
        for at in chosen:
            self._compare_hints(records[at])
        self.marks = self._workspace.marks

    def ask_python(self, state: Any) -> list[Any]:
        """The next states. Python's own error, if it has one near a state, is the best account."""
        children = dict.fromkeys(
            move.leads_to for move in self._in_python(state, self.moves_of(state))
        )
        for child in children:
            self._meter.tick(0)
            self._hints_in_python(child)
        return list(children)

    def _expand(self, state: Any) -> tuple[Job, list[Record]]:
        while True:
            memory, job = self._memory, Job(self._memory.address)
            job.root, job.stack_end = Record(memory.address + Job.SIZE), memory.end - 16
            job.is_audit, self._workspace.marks = 1, self.marks
            if not (reason := self._program.write_root(job, state)):
                job.children = job.root.end
                status = self._program.expand(self._workspace.address, int(job), int(job.root))
                reason = self._program.module.stops[status]
            if not reason:
                return job, list(_records(job))
            if reason != FULL:
                raise StoppedRulesError(state, reason)
            if not self._meter.fits(size := 4 * memory.words.nbytes):
                raise LimitError("a position has too many moves for the memory limit")
            self._memory = Buffer(size)

    def _in_python(self, state: Any, moves: Sequence[Any]) -> list[_Move]:
        edges = self._rules.edges(state, moves)
        return [_Move(child, _clamped(gain), bool(extra)) for _, child, gain, extra in edges]

    def _move_in(self, record: Record) -> _Move:
        state = self._program.unpacked(self._program.states, record.state)
        return _Move(state, _clamped(record.gain), bool(record.extra_turn))

    def _compare_in_any_order(
        self, state: Any, moves: Sequence[Any], records: list[Record]
    ) -> None:
        wanted, found = Counter(self._in_python(state, moves)), Counter(map(self._move_in, records))
        if wanted != found:
            one, other = (_told(next(iter(side))) for side in (wanted - found, found - wanted))
            raise self._differs(state, one, other)

    def _hints_in_python(self, state: Any) -> tuple[Any, ...]:
        rules = self._rules
        if not rules.moves(state):
            return ("a final gain of", _clamped(rules.final_gain(state)))
        bounds = rules.bounds(state) if has_value_bounds(rules.game) else (-INFINITY, INFINITY)
        key = (rules.key(state),) if self._program.has_keys else ()
        return ("a game that goes on, with the bounds and key", *map(_clamped, bounds), *key)

    def _compare_hints(self, record: Record) -> None:
        program, low, high = self._program, _clamped(record.low), _clamped(record.high)
        state = program.unpacked(program.states, record.state)
        words, *wanted = self._hints_in_python(state)
        key_address = int(record) + Record.SIZE
        found = [low, high]
        if program.has_keys and record.state != key_address:
            found.append(program.unpacked(program.keys, key_address))
        if found != (wanted * 2 if len(wanted) == 1 else wanted):
            raise self._differs(state, f"{words} {brief(wanted)[1:-1]}", brief(found)[1:-1])

    def _differs(self, state: Any, python: str, compiled: str) -> DisagreementError:
        return disagreement(state, f"Python gives {python}, and the compiled code {compiled}")


def disagreement(state: Any, how: str) -> DisagreementError:
    return DisagreementError(
        f"the compiled rules differ from the Python ones at the state {brief(state)}: {how}. "
        "Rules must give the same answer every time, whatever the order of a set; if these do, "
        "the fault is the compiler's",
        state,
    )


def _records(job: Job) -> Iterator[Record]:
    address, end = job.root.end, job.children
    while address < end:
        yield (record := Record(address))
        address = record.end


def _clamped(number: int) -> int:
    return max(-INFINITY, min(number, INFINITY))


def _told(move: _Move) -> str:
    again = " and an extra turn" * move.extra_turn
    return f"a move to {brief(move.leads_to)} with a gain of {move.gain}{again}"
