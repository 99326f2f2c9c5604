"""Make the two strategies that pin a position's value, with any solver as the oracle."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from typing import Any, TypeAlias

from cgframe.display.notation import format_move, named_moves
from cgframe.errors import LimitError, brief
from cgframe.game.cases import Case
from cgframe.game.optional import hints_of, may_repeat
from cgframe.game.rules import Rules, move_value
from cgframe.game.snapshots import hashable
from cgframe.loading.registry import SolverSpec
from cgframe.proofs.files import OWNERS, BadProofError, Proof, check_proof
from cgframe.proofs.verify import Entry, Position
from cgframe.runtime.limits import Limits, Meter
from cgframe.solvers.support.trampoline import Call, recurse
from cgframe.solving.checked_solver import CheckedSolver

MOST_POSITIONS = 2_000_000

Step: TypeAlias = tuple[int, Position]
"""A move's gain for the owner of a strategy, and the position that it leads to."""


def build_proof(
    case: Case, about: str, solver: SolverSpec, limits: Limits, most: int = MOST_POSITIONS
) -> Proof:
    oracle, meter = CheckedSolver(solver, case.game, limits), Meter(limits)

    def build() -> Proof:
        meter.restart()
        proof = Proof(oracle.solve(case.state).value, about, {})
        for owner, claim in zip(OWNERS, (proof.value, -proof.value), strict=True):
            start = Position(hashable(case.state), is_owners_turn=owner == "mover")
            meter.note = f"the {owner}'s strategy"
            proof.strategies[owner] = _Strategy(oracle, meter, most).entries(start, claim)
        meter.note = "checking"
        check_proof(proof, case, meter)
        return proof

    return oracle.consistently(build)


class _Node:
    """A position of a strategy, with what its owner is sure to gain from there."""

    __slots__ = ("bound", "moves")

    def __init__(self, bound: int) -> None:
        self.bound = bound
        self.moves: dict[str, _Node] = {}  # none, if the game is over


class _Strategy:
    """One player's strategy. It is kept small by steering play to positions that it has already."""

    def __init__(self, oracle: CheckedSolver, meter: Meter, most: int) -> None:
        self._oracle, self._meter, self._most = oracle, meter, most
        self._rules, self._repeats = Rules(oracle.game), may_repeat(oracle.game)
        self._nodes: dict[tuple[Any, bool], _Node] = {}

    def entries(self, start: Position, claim: int) -> dict[int, Entry]:
        """Return the entries, in an order in which a move leads back only to close a cycle."""
        root = self._known(start) or recurse(self._prove, (start[:2], start, claim), self._meter)
        if root.bound < claim:
            raise self._failure(start, claim)
        numbers = {node: number for number, node in enumerate(_in_order(root), 1)}
        return {
            number: Entry(node.bound, {name: numbers.get(to) for name, to in node.moves.items()})
            for node, number in numbers.items()
        }

    def _known(self, position: Position) -> _Node | None:
        if (node := self._nodes.get(position[:2])) is None and not self._rules.moves(
            position.state
        ):
            gain = self._rules.final_gain(position.state)
            return _Node(gain if position.is_owners_turn else -gain)
        return node

    def _prove(
        self, key: tuple[Any, bool], here: Position, need: int
    ) -> Generator[Call, _Node, _Node]:
        """Make a node for an unfinished position that gains `need`, or improve the one it has."""
        if key not in self._nodes:
            self._meter.tick()
            if self._meter.positions > self._most:
                raise LimitError(
                    f"the proof needs over {self._most:,} positions, so none was written; "
                    "--max-positions allows more"
                )
        if self._repeats:  # play may come back here, so the bound must be final from the start
            self._nodes[key] = _Node(need := max(need, self._value(here)))
        steps = self._steps(here)
        moves, worths = {}, []
        for gain, there in [self._choice(here, steps, need)] if here.is_owners_turn else steps:
            node = self._known(there)
            if node is None or (node.moves and gain + node.bound < need):
                node = yield there[:2], there, need - gain
            if gain + node.bound < need:
                raise self._failure(there, need - gain)
            moves[there.move] = node
            worths.append(gain + node.bound)
        node = self._nodes.setdefault(key, _Node(need))
        node.bound, node.moves = min(worths), moves
        return node

    def _steps(self, here: Position) -> list[Step]:
        steps, is_owners = [], here.is_owners_turn
        for name, move in named_moves(self._rules, here.state).items():
            state, gain, extra_turn = self._rules.play(here.state, move)
            there = Position(state, is_owners == bool(extra_turn), here, name)
            steps.append((gain if is_owners else -gain, there))
        return steps

    def _choice(self, here: Position, steps: Sequence[Step], need: int) -> Step:
        """Choose the owner's move: to a position that is proved already, or else a cheap one."""
        if self._repeats and need > 0:  # only the solver knows which move makes progress
            best = format_move(
                self._rules.game, here.state, self._oracle.solve(here.state).best_move
            )
            return next(step for step in steps if step[1].move == best)
        if proved := [step for step in steps if self._is_proved(step, need)]:
            return proved[0]
        solutions = self._oracle.solve_each(there.state for _, there in steps)
        to_spare = [
            (step, move_value(step[0], step[1].is_owners_turn, solution.value) - need)
            for step, solution in zip(steps, solutions, strict=True)
        ]
        if not (enough := [pair for pair in to_spare if pair[1] >= 0]):
            raise self._failure(here, need)
        if len(enough) > 1:  # points to spare tend to end a game sooner
            enough.sort(key=lambda pair: self._cost(pair[0], need) / (3 + min(pair[1], 100)))
        return enough[0][0]

    def _is_proved(self, step: Step, need: int) -> bool:
        return (node := self._known(step[1])) is not None and step[0] + node.bound >= need

    def _cost(self, step: Step, need: int) -> float:
        """Estimate how much a move adds to the strategy, by looking two moves further."""
        (gain, there), cost = step, 0.0
        if there.is_owners_turn:
            return 0.5 if self._reaches_proved(step, need) else 2
        for reply in self._steps(there):
            if not self._is_proved(reply, need - gain):
                cost += 0.25 if self._reaches_proved(reply, need - gain) else 1
        return cost

    def _reaches_proved(self, step: Step, need: int) -> bool:
        gain, there = step
        return there.is_owners_turn and any(
            self._is_proved(next_step, need - gain) for next_step in self._steps(there)
        )

    def _value(self, position: Position) -> int:
        value = self._oracle.value_of(position.state)
        return value if position.is_owners_turn else -value

    def _failure(self, position: Position, need: int) -> BadProofError:
        hints = " or ".join(hints_of(self._rules.game))
        return BadProofError(
            f"the value that was found cannot be proved, so {hints or 'the solver'} is wrong. "
            f"From this position a player was to gain {need}, and cannot.\n"
            f"Moves: {'; '.join(position.line()) or '(none)'}\nState: {brief(position.state)}"
        )


def _in_order(root: _Node) -> Iterator[_Node]:
    """Return the unfinished nodes below a root, in reverse postorder."""
    seen, order, waiting = {root}, [], [(root, iter(root.moves.values()))]
    while waiting and root.moves:
        children = waiting[-1][1]
        if child := next((each for each in children if each.moves and each not in seen), None):
            seen.add(child)
            waiting.append((child, iter(child.moves.values())))
        else:
            order.append(waiting.pop()[0])
    return reversed(order)
