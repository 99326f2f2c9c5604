"""Small games for the page, each with one oddity."""

import os
import time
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
