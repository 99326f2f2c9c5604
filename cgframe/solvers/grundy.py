"""Sprague and Grundy's theory: a state of an impartial game is worth one heap of Nim."""

from collections.abc import Generator, Sequence
from functools import reduce
from math import inf
from operator import xor
from random import Random

from typing_extensions import override

from cgframe.display.notation import format_move
from cgframe.errors import CycleError, FalseHintError, UnsupportedGameError, brief
from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.game.optional import find_optional, has_independent_parts, may_repeat
from cgframe.game.snapshots import hashable
from cgframe.runtime.limits import Limits, Meter
from cgframe.solvers.hint_checks import sums
from cgframe.solvers.hint_checks.allowance import Allowance
from cgframe.solvers.hint_checks.impartiality import require_impartial
from cgframe.solvers.hint_checks.lines import random_line, random_lines
from cgframe.solvers.support.base import DirectSolver
from cgframe.solvers.support.trampoline import Call


class Grundy(DirectSolver[State, Move]):
    """Sprague-Grundy values, part by part, for impartial games that the last mover wins."""

    name = "grundy"
    _tree = None
    allows_repetition = True  # so that it declines with a cycle to show

    def __init__(
        self,
        game: ExtraTurnGame[State, Move],
        limits: Limits | Meter | None = None,
        *,
        hints: bool = True,
    ) -> None:
        super().__init__(game, limits)
        self._splits = hints and has_independent_parts(game)
        self._has_one_margin = sums.ignores_its_state(find_optional(game, "final_gain"))
        self._allowance, self._moves_played = Allowance(game, self.meter), 0
        self._endings: dict[int, State] = {}  # a finished state for each final gain
        self._finished: set[State] = set()  # parts

    @override
    def search(self, state: State) -> tuple[int, Move]:
        value = self._margin(state, is_a_case=True)
        moves = self.rules.moves(state)
        children = self._children(state, moves)
        if self._splits:
            sums.require_sum(self.rules, state, children, self.grundy_value)
        pairs = zip(moves, children, strict=True)
        return value, next(move for move, to in pairs if value < 0 or not self.grundy_value(to))

    @override
    def value_of(self, state: State) -> int:
        return self._margin(state, is_a_case=not self._endings)

    def checked_grundy_value(self, state: State) -> int:
        """A state's Grundy value, once the game is seen to be of the kind that has one."""
        value = self.grundy_value(state := hashable(state))
        require_impartial(self.rules, state, self.grundy_value)
        self._test_parts(state)
        return value

    def require_sum(self, state: State) -> None:
        """Raise an error unless the Grundy value of a state's parts follows from its moves."""
        self._note_if_finished(state)
        children = self._children(state, self.rules.moves(state))
        sums.require_sum(self.rules, state, children, self.grundy_value)

    def grundy_value(self, state: State) -> int:
        parts = self._parts(state)
        try:
            for part in parts:
                if part not in self.table:
                    self.recurse(self._least_excluded, part)
        except CycleError as error:
            if may_repeat(self.rules.game):
                raise _declined(f"play can go on for ever: {error.cycle}") from None
            raise
        return reduce(xor, map(self.table.__getitem__, parts), 0)

    def _margin(self, state: State, *, is_a_case: bool) -> int:
        is_fresh = not self._endings
        wins = self.grundy_value(state)
        if is_a_case:
            self._test_parts(state)
        (loss, one), *others = self._endings.items()
        if others and not is_fresh:  # one of them may be an earlier case's
            self.table.clear()
            self._endings.clear()
            return self._margin(state, is_a_case=True)
        if others:
            problem = (
                f"Grundy values do not give margins: final_gain({brief(one)}) is {loss}, "
                f"but final_gain({brief(others[0][1])}) is {others[0][0]}"
            )
            raise (
                FalseHintError(problem, "independent_parts")
                if self._splits
                else UnsupportedGameError(problem)
            )
        return -loss if wins else loss

    def _least_excluded(self, part: State) -> Generator[Call, int, int]:
        """The least value that no move reaches. A sum's value is its parts' exclusive or."""
        reached, known = set(), self.table.get
        self.meter.positions += 1
        if not (moves := self.rules.moves(part)):
            self._finished.add(part)
            self._note_if_finished(part)
        self._moves_played += len(moves)
        for child in self._children(part, moves):
            total, parts = 0, self._parts(child)
            for each in parts:
                value = known(each)
                total ^= (yield (each,)) if value is None else value
            if not (total or self._has_one_margin) and self._finished.issuperset(parts):
                self._note_if_finished(child)  # its parts may hide how the game was lost
            reached.add(total)
        self.table[part] = least = sums.least_excluded(reached)
        return least

    def _parts(self, state: State) -> Sequence[State]:
        if not self._splits:
            return (state,)
        if not (parts := self.rules.parts(state)):
            self._note_if_finished(state)
        return parts

    def _children(self, state: State, moves: Sequence[Move]) -> list[State]:
        edges = self.rules.edges(state, moves)
        for move, _, gain, extra_turn in edges:
            if gain or extra_turn:
                name = format_move(self.rules.game, state, move)
                does = f"gains {brief(gain)}" if gain else "keeps the turn"
                raise _declined(f"at the state {brief(state)}, the move {name} {does}")
        return [edge[1] for edge in edges]

    def _test_parts(self, start: State) -> None:
        """Try the hint along random games, and see how those end, which the parts do not show."""
        if not self._splits:
            return
        moves, self._moves_played = self._allowance.grant(self._moves_played / 10), 0
        random, seen = Random(0), set()
        with self._allowance.spending() as meter:
            if not (self._has_one_margin and self._endings):
                line = random_line(self.rules, start, random, meter, inf)
                self._note_if_finished(line[-1])
            for line, budget in random_lines(self.rules, start, moves, meter):
                self._note_if_finished(line[-1])
                with budget:
                    for state in (line[-1], *random.sample(line, len(line))):
                        if state not in seen:
                            meter.tick(2 * len(self.rules.moves(state)))
                            self.require_sum(state)
                            seen.add(state)
        if not self._endings:
            raise _declined(f"play does not end from {brief(start)}")

    def _note_if_finished(self, state: State) -> None:
        if not self.rules.moves(state):
            if (gain := self.rules.final_gain(state)) >= 0:
                raise _declined(
                    f"a player with no move must lose, but the final_gain at {brief(state)} "
                    f"is {brief(gain)}"
                )
            self._endings.setdefault(gain, state)


def _declined(reason: str) -> UnsupportedGameError:
    return UnsupportedGameError(f"the game has no Grundy value: {reason}")
