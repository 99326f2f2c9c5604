"""Remove a whole run of one colour from a row of boxes and score the square of its length."""

from functools import reduce
from itertools import chain, cycle, groupby, islice, repeat, starmap
from operator import add, itemgetter

from cgframe import Step


def merge(runs):
    return tuple(
        (colour, reduce(add, map(itemgetter(1), group)))
        for colour, group in groupby(runs, key=itemgetter(0))
    )


class ColourRuns:
    def __init__(self, pattern="rgbbrgrrbgbggrb", length=14):
        self.boxes = list(islice(cycle(pattern), length))

    def initial_state(self):
        return merge(zip(self.boxes, repeat(1)))

    def legal_moves(self, runs):
        return map(itemgetter(0), sorted(enumerate(runs), key=lambda item: -item[1][1]))

    def play(self, runs, i):
        return Step(merge(chain(runs[:i], runs[i + 1 :])), gain=pow(runs[i][1], 2))

    def value_bounds(self, runs):
        most = sum(starmap(lambda _, n: n, runs)) ** 2
        return -most, most


TRUTH = [({}, 4, "memo")]
LARGE = {"length": 32}
