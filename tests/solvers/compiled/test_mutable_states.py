"""States that hold lists, dicts and objects, which the rules copy and then change."""

import copy
import logging
from collections import defaultdict
from dataclasses import dataclass

import pytest

from cgframe import CgframeError, Step, UnsupportedGameError, solve

log = logging.getLogger("mutable_states")


class Lists:
    """Take one or two from a heap, and score the heap's number for each."""

    def initial_state(self):
        return [[3], [4], [2]]

    def heaps(self, state):
        return state

    def legal_moves(self, state):
        heaps = self.heaps(state)
        return [(at, taken) for at in range(3) for taken in (1, 2) if heaps[at][0] >= taken]

    def copied(self, state):
        return copy.deepcopy(state)

    def play(self, state, move):
        at, taken = move
        state = self.copied(state)
        self.heaps(state)[at][0] -= taken
        return Step(state, at * taken)


class SharedRow(Lists):
    """The last two heaps are one list, so a move takes from both."""

    def initial_state(self):
        return [[3], *[[4]] * 2]


class SharedLater(Lists):
    """Equal heaps may be one list or two, which `==` does not tell."""

    def initial_state(self):
        return [[3], [2], [2]]

    def copied(self, state):
        return [heap[:] for heap in state]

    def play(self, state, move):
        state, gain, _ = super().play(state, move)
        if state[1] == state[2]:
            state[1] = state[2]
        return Step(state, gain)


class Dicts(Lists):
    def initial_state(self):
        return {"heaps": super().initial_state(), "name": "three heaps"}

    def heaps(self, state):
        return state["heaps"]


@dataclass
class Table:
    heaps: list


class Dataclasses(Lists):
    def initial_state(self):
        return Table(super().initial_state())

    def heaps(self, state):
        return state.heaps


class Board:
    def __init__(self, heaps):
        self.heaps = heaps


class ByIdentity(Dataclasses):
    def initial_state(self):
        return Board([[2], [2], [2]])


class Undoing(Lists):
    def legal_moves(self, state):
        state[0][0] += 1
        try:
            return [move for move in super().legal_moves(state) if move[0] or state[0][0] > move[1]]
        finally:
            state[0][0] -= 1


class MissingKeys(Lists):
    def __init__(self):
        self.bonus = defaultdict(int, {1: 5})

    def play(self, state, move):
        state, gain, _ = super().play(state, move)
        return Step(state, gain + self.bonus[move[0]])


class Logging(Lists):
    def play(self, state, move):
        log.debug("playing %s on %s", move, state)
        return super().play(state, move)


@pytest.mark.parametrize("solver", ["compiled", "compiled-retrograde"])
@pytest.mark.parametrize(
    "game",
    [
        Dicts,
        *(
            pytest.param(game, marks=pytest.mark.slow)
            for game in (SharedRow, SharedLater, Dataclasses, ByIdentity, Undoing, MissingKeys)
        ),
    ],
)
def test_the_value_is_pythons(game, solver):
    assert solve(game(), solver=solver).value == solve(game(), solver="memo").value


class ShallowCopy(Lists):
    def copied(self, state):
        return copy.copy(state)


class LateChange(Lists):
    """Only a state that random games seldom reach is changed."""

    def initial_state(self):
        return [[9], [4], [2]]

    def copied(self, state):
        return state if state == [[9], [0], [0]] else copy.deepcopy(state)


@pytest.mark.parametrize("game", [ShallowCopy, pytest.param(LateChange, marks=pytest.mark.slow)])
def test_rules_that_change_their_state_get_the_usual_error(game):
    with pytest.raises(CgframeError, match="change") as in_python:
        solve(game(), solver="memo")
    with pytest.raises(type(in_python.value), match="change"):
        solve(game(), solver="compiled-retrograde")


@pytest.mark.slow
def test_a_log_compiles_only_while_it_is_switched_off(caplog):
    assert solve(Logging(), solver="compiled").value == solve(Lists(), solver="memo").value
    caplog.set_level(logging.DEBUG, log.name)
    with pytest.raises(UnsupportedGameError, match="a log that is switched on"):
        solve(Logging(), solver="compiled")
