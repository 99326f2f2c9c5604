"""Sprague and Grundy's theory: a state of an impartial game is worth one heap of Nim."""

from collections.abc import Generator, Sequence
from functools import reduce
from operator import xor
from random import Random
from typing import Any

from typing_extensions import override

from cgframe.display.notation import format_move
from cgframe.errors import CycleError, GameError, UnsupportedGameError, brief
from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.game.optional import has_independent_parts, may_repeat
from cgframe.game.rules import cycle_error, hashable
from cgframe.runtime.limits import Limits
from cgframe.solvers.base import DirectSolver, blaming_unhashable
from cgframe.solvers.recursion import Call, recurse

_FIRST_MOVES, _LATER_MOVES = 20_000, 100  # that random games may list, from each state asked about


class Grundy(DirectSolver[State, Move]):
    """Sprague-Grundy values, part by part, for impartial games that the last mover wins."""

    name = "grundy"
    allows_repetition = True  # so that it declines with a cycle to show

    def __init__(
        self, game: ExtraTurnGame[State, Move], limits: Limits | None = None, *, hints: bool = True
    ) -> None:
        super().__init__(game, limits)
        self._splits = hints and has_independent_parts(game)
        self._random, self._budget = Random(0), _FIRST_MOVES
        self._endings: dict[int, State] = {}  # a finished state for each final gain

    @override
    def search(self, state: State) -> tuple[int, Move]:
        value = self.value_of(state)
        moves = self.rules.moves(state)
        for move, child in zip(moves, self._children(state, moves), strict=True):
            if value < 0 or not self.grundy_value(child):
                return value, move
        raise GameError(
            f"by its independent_parts {brief(state)} is a win, but no move wins there; "
            "`cgframe check` will say why"
        )

    @override
    def value_of(self, state: State) -> int:
        wins = self.grundy_value(state)
        self._play_out(state)
        (loss, one), *others = self._endings.items()
        if others:
            raise UnsupportedGameError(
                f"Grundy values do not give margins: final_gain({brief(one)}) is {loss}, "
                f"but final_gain({brief(others[0][1])}) is {others[0][0]}"
            )
        return -loss if wins else loss

    def checked_grundy_value(self, state: State) -> int:
        """It also looks at the state's own moves and at an ending, which the hint may hide."""
        value = blaming_unhashable(self, self.grundy_value, hashable(state, "the state"))
        self._children(state, self.rules.moves(state))
        self._play_out(state)
        return value

    def grundy_value(self, state: State) -> int:
        parts = self._parts(state)
        try:
            for part in parts:
                if part not in self.table:
                    recurse(self._least_excluded, (part,), self.meter)
        except CycleError as error:
            if may_repeat(self.rules.game):
                raise _declined(f"play can go on for ever: {error.cycle}") from None
            raise
        return reduce(xor, map(self.table.__getitem__, parts), 0)

    def _least_excluded(self, part: State) -> Generator[Call, int, int]:
        """The least value that no move reaches. A sum's value is its parts' exclusive or."""
        reached, known = set(), self.table.get
        self.meter.positions += 1
        if not (moves := self.rules.moves(part)):
            self._note_if_finished(part)
        for child in self._children(part, moves):
            total = 0
            for each in self._parts(child):
                value = known(each)
                total ^= (yield (each,)) if value is None else value
            reached.add(total)
        self.table[part] = least = next(n for n in range(len(reached) + 1) if n not in reached)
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

    def _play_out(self, start: State) -> None:
        """See how some whole games end, since the parts show only their own endings."""
        budget = self._budget
        must_finish = budget == _FIRST_MOVES
        while self._splits and budget > 0:
            path = {(state := start): None}
            while (moves := self.rules.moves(state)) and (budget > 0 or must_finish):
                self.meter.tick(0)
                if (state := self._children(state, [self._random.choice(moves)])[0]) in path:
                    raise cycle_error([*path, state])
                path[state], budget = None, budget - len(moves)
            self._note_if_finished(state)
            budget, must_finish = budget - _LATER_MOVES // 4, False
        self._budget = _LATER_MOVES

    def _note_if_finished(self, state: Any) -> None:
        if not self.rules.moves(state):
            if (gain := self.rules.final_gain(state)) >= 0:
                raise _declined(
                    f"a player with no move must lose, but the final_gain at {brief(state)} "
                    f"is {brief(gain)}"
                )
            self._endings.setdefault(gain, state)


def _declined(reason: str) -> UnsupportedGameError:
    return UnsupportedGameError(f"the game has no Grundy value: {reason}")
