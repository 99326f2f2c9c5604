"""Small games for the page, each with one oddity."""

import os
import random
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import attrs

from cgframe import Picture, Step
from cgframe.web import query_runner

MARKUP = '<img src="x" onerror="document.title=1">'


@attrs.frozen
class Stones:
    """Take one, three or four; whoever takes the last wins."""

    stones: int = 6
    prize: int = 1

    def initial_state(self):
        return self.stones

    def legal_moves(self, left):
        return [take for take in (1, 3, 4) if take <= left]

    def play(self, left, take):
        return Step(left - take)

    def final_gain(self, left):
        return -self.prize


@attrs.frozen
class Troubled(Stones):
    """Below four stones, its trouble begins."""

    trouble: Literal["none", "fault", "endless", "stuck"] = "none"

    def play(self, left, take):
        if left < 4 and self.trouble == "fault":
            raise ZeroDivisionError(MARKUP)
        while left < 4 and self.trouble == "stuck":
            pass
        return Step(left - take)

    def legal_moves(self, left):
        return [1, 3] if self.trouble == "endless" else super().legal_moves(left)

    def value_bounds(self, left):
        return -2, 5


class Late(Troubled):
    """Its trouble also uses up the time, by the server's clock."""

    def play(self, left, take):
        if left < 4 and self.trouble != "none":
            query_runner.monotonic = lambda: time.perf_counter() + 1000
        return super().play(left, take)


class Circling:
    """Both would rather go round than reach 3, which loses."""

    positions_may_repeat = True

    def initial_state(self):
        return 0

    def legal_moves(self, at):
        return [] if at == 3 else ["round", "out"]

    def play(self, at, move):
        return Step(3 if move == "out" else 1 - at)

    def final_gain(self, at):
        return 1


class Passing(Stones):
    """With five stones left, the player can only wait."""

    def legal_moves(self, left):
        return ["pass"] if left == 5 else super().legal_moves(left)

    def play(self, left, take):
        return Step(4 if take == "pass" else left - take)


@attrs.frozen
class Undrawable(Stones):
    """Two stones cannot be drawn."""

    trouble: Literal["fault", "stuck"] = "fault"

    def draw_text(self, case):
        if case.state == 2 and self.trouble == "fault":
            raise ZeroDivisionError
        try:
            while case.state == 2:
                pass
        except BaseException:
            print("it was stopped", flush=True)
            raise
        return f"State: {case.state}"


class Take:
    def __init__(self, count):
        self.count = count


class Nameless(Stones):
    """Its moves have no `repr`, and come in another order each time."""

    def legal_moves(self, left):
        takes = super().legal_moves(left)
        return [Take(take) for take in random.sample(takes, len(takes))]

    def play(self, left, take):
        return Step(left - take.count)


class Fickle(Stones):
    def format_move(self, left, take):
        return str(random.random())


@dataclass
class Heap:
    stones: list


@attrs.frozen
class Mutable(Stones):
    kind: Literal["list", "dict", "dataclass"] = "list"

    def _state(self, left):
        stones = [1] * left
        kinds = {"list": stones, "dict": dict(enumerate(stones)), "dataclass": Heap(stones)}
        return kinds[self.kind]

    def initial_state(self):
        return self._state(self.stones)

    def legal_moves(self, state):
        return super().legal_moves(len(getattr(state, "stones", state)))

    def play(self, state, take):
        return Step(self._state(len(getattr(state, "stones", state)) - take))


class Sum(Stones):
    def initial_state(self):
        return 40, 41

    def legal_moves(self, heaps):
        return [(at, take) for at, heap in enumerate(heaps) for take in (1, 2) if take <= heap]

    def play(self, heaps, move):
        return Step(tuple(heap - move[1] * (at == move[0]) for at, heap in enumerate(heaps)))

    def independent_parts(self, heaps):
        return [(heap,) for heap in heaps]


class Marked(Stones):
    __doc__ = MARKUP

    def format_move(self, left, take):
        return MARKUP

    def draw_text(self, case):
        return MARKUP


class MarkedPicture(Marked):
    __doc__ = MARKUP

    def draw_picture(self, case):
        picture = Picture()
        picture.text((0, 0), MARKUP, colour=f'">{MARKUP}')
        picture.spot(1, (0, 1))
        return picture


class Opener(Stones):
    def __init__(self, name: str = "plain", file: Path = Path(os.devnull), pairs: int = 3):
        super().__init__(2 * pairs)
