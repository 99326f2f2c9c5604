"""A seeded sample of a game's states. Each call to the rules is checked as it is made."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import Random
from typing import Any

from cgframe.display.notation import format_move
from cgframe.errors import CgframeError, GameError, MutationError, UnhashableError, brief
from cgframe.game.identity import identity_advice
from cgframe.game.model import Step
from cgframe.game.mutation import fingerprint
from cgframe.game.optional import may_repeat
from cgframe.game.rules import Rules
from cgframe.runtime.clock import monotonic
from cgframe.testing.findings import CheckFailedError, changed_input
from cgframe.testing.nodes import StateNode
from cgframe.testing.valuation import value_children_first, value_with_repetition

# Counted in moves, so that a run repeats exactly; the seconds only stop very slow rules.
_BUDGETS = {"opening": 4_000, "whole": 24_000, "playouts": 25_000, "endings": 20_000}
_PHASE_SECONDS = 1.5
_PLAYOUTS = 40
_EQUAL_STATES_PLAYED = 200


class StateGraph:
    """The explored states: the opening, whole random games, and all below their last states."""

    def __init__(self, rules: Rules, random: Random) -> None:
        self.rules, self.random = rules, random
        self.nodes: dict[Any, StateNode] = {}
        self.playouts: list[list[StateNode]] = []
        self.solved_roots: list[StateNode] = []
        self._equal_states: list[tuple[StateNode, Any]] = []
        self._budget, self._deadline = 0, 0.0

    def explore(self) -> None:
        with classified(None):
            state = self._twice(None, "initial_state()", self.rules.initial_state)
        self._node(state, None)
        self._begin("opening")
        self._close(self.root, breadth_first=True)
        self._begin("whole")
        if self._close(self.root):
            self.solved_roots.append(self.root)
        self._begin("playouts")
        while len(self.playouts) < _PLAYOUTS and self._can_go_on():
            self.playouts.append(self._playout())
        self._solve_endings()
        for node, equal_state in self._equal_states[:_EQUAL_STATES_PLAYED]:
            self._play_side_by_side(node, equal_state)
        self._ask_again()
        value = value_with_repetition if may_repeat(self.rules.game) else value_children_first
        value(self.nodes.values())

    def path_to(self, goal: StateNode) -> list[tuple[StateNode, Any]]:
        """Return a shortest explored line from the opening, with the node before each move."""
        came: dict[StateNode, tuple[StateNode, Any] | None] = {self.root: None}
        queue = [self.root]
        for node in queue:
            for index, (child, _, _) in node.edges.items():
                if child not in came:
                    came[child] = node, node.moves[index]
                    queue.append(child)
        path = []
        while link := came.get(goal):
            path.append(link)
            goal = link[0]
        return path[::-1]

    def move_name(self, node: StateNode, move: Any) -> str:
        try:
            return format_move(self.rules.game, node.state, move)
        except CgframeError:
            return brief(move)

    def _begin(self, phase: str, share: int = 1) -> None:
        self._budget = _BUDGETS[phase] // share
        self._deadline = monotonic() + _PHASE_SECONDS / share

    def _can_go_on(self) -> bool:
        return self._budget > 0 and monotonic() < self._deadline

    def _node(self, state: Any, link: tuple[StateNode, int, int, bool] | None) -> StateNode:
        """Return the node of a state, linked to its parent before anything can fail there."""
        is_new = state not in self.nodes
        node = self.nodes[state] = StateNode(state) if is_new else self.nodes[state]
        if link:
            parent, index, gain, extra_turn = link
            parent.edges[index] = node, gain, extra_turn
        else:
            self.root = node
        if is_new:
            self._inspect(node)
        elif fingerprint(state) != node.fingerprint:
            self._equal_states.append((node, state))
        return node

    def _inspect(self, node: StateNode) -> None:
        with classified(node):
            node.moves = self._twice(
                node, "legal_moves", lambda: list(self.rules.moves(node.state))
            )
            if not node.moves:
                node.final_gain = self._twice(
                    node, "final_gain", lambda: self.rules.final_gain(node.state)
                )
        self._budget -= len(node.moves) // 20
        alike: dict[object, list[Any]] = {}  # so that unhashable moves are not all compared
        for move in node.moves:
            others = alike.setdefault((type(move), repr(fingerprint(move))), [])
            if move in others:
                raise CheckFailedError(
                    "distinct-moves", f"The move {brief(move)} is listed twice.", node
                )
            others.append(move)

    def _twice(self, node: StateNode | None, what: str, ask: Callable[[], Any]) -> Any:
        first = ask()
        if node and fingerprint(node.state) != node.fingerprint:
            raise changed_input(what, node)
        if first != (second := ask()):
            why = identity_advice(first, second)
            detail = f"{what} gave {brief(first)}, then {brief(second)}.{f' {why}.' * bool(why)}"
            raise CheckFailedError("repeatable", detail, node)
        return first

    def _step(self, node: StateNode, state: Any, move: Any) -> Step[Any]:
        before, step = fingerprint(move), self.rules.play(state, move)
        if fingerprint(move) != before:
            raise changed_input("play", node, "move")
        flag = step.extra_turn
        if not (type(flag).__name__ == "bool" or hasattr(flag, "__index__")):
            raise GameError(f"the extra_turn of play is {brief(flag)}, not True or False")
        return step._replace(extra_turn=bool(flag))

    def _follow(self, node: StateNode, index: int) -> StateNode:
        self._budget -= index not in node.edges
        if index not in node.edges:
            move = node.moves[index]
            with classified(node):
                step = self._twice(node, "play", lambda: self._step(node, node.state, move))
            self._node(step.state, (node, index, step.gain, step.extra_turn))
        return node.edges[index][0]

    def _close(self, start: StateNode, *, breadth_first: bool = False) -> bool:
        """Explore all below a node, if the budget allows."""
        found, waiting = {start}, [start]
        while waiting:
            node = waiting.pop(0 if breadth_first else -1)
            for index in range(0 if node.is_closed else len(node.moves)):
                if not self._can_go_on():
                    return False
                if (child := self._follow(node, index)) not in found:
                    found.add(child)
                    waiting.append(child)
        for node in found:
            node.is_closed = True
        return True

    def _playout(self) -> list[StateNode]:
        line = {(node := self.root): None}
        while node.moves and self._can_go_on():
            if (node := self._follow(node, self.random.randrange(len(node.moves)))) in line:
                break
            line[node] = None
        return list(line)

    def _solve_endings(self) -> None:
        for line in [] if self.root.is_closed else self.playouts:
            self._begin("endings", share=len(self.playouts))
            solved = None
            for node in reversed(line):
                if not self._close(node):
                    break
                solved = node
            self.solved_roots += [solved] if solved else []

    def _play_side_by_side(self, node: StateNode, equal_state: Any) -> None:
        """Play two equal states side by side, since a hidden difference may show only later."""
        pair = node.state, equal_state
        for _ in range(200):
            with classified(node):
                first, second = (self._behaviour(state) for state in pair)
            if first != second:
                detail = (
                    f"Play goes on differently from this state and the equal {brief(equal_state)}."
                )
                raise CheckFailedError("equal-states", detail, node)
            if isinstance(first, int):
                return
            move = self.random.choice(self.rules.moves(pair[0]))
            pair = self.rules.play(pair[0], move).state, self.rules.play(pair[1], move).state

    def _behaviour(self, state: Any) -> int | set[tuple[Any, ...]]:
        edges = {(child, gain, bool(extra)) for _, child, gain, extra in self.rules.edges(state)}
        return edges or self.rules.final_gain(state)

    def _ask_again(self) -> None:
        """Repeat early calls, to catch rules whose answers depend on what was asked in between."""
        for node in list(self.nodes.values())[:300]:
            with classified(node):
                same = list(self.rules.moves(node.state)) == node.moves and all(
                    self._step(node, node.state, node.moves[index]) == (child.state, gain, extra)
                    for index, (child, gain, extra) in node.edges.items()
                )
                same = same and (
                    bool(node.moves) or self.rules.final_gain(node.state) == node.final_gain
                )
            if not same:
                raise CheckFailedError(
                    "repeatable", "Asked again later, the rules answered differently.", node
                )


@contextmanager
def classified(node: StateNode | None) -> Iterator[None]:
    """Turn a `GameError` from the rules into a failure of the check that it belongs to."""
    try:
        yield
    except GameError as error:
        if isinstance(error, MutationError):
            raise changed_input("play", node) from None
        kind = "hashable-states" if isinstance(error, UnhashableError) else "return-types"
        raise CheckFailedError(
            "exceptions" if error.__cause__ else kind, str(error), node
        ) from None
