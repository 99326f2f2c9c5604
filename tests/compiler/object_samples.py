"""Functions that change and copy objects, clean up after themselves, or write to a silent log."""

import copy
import logging
from collections import defaultdict
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TypedDict

log = logging.getLogger("object_samples")
log.setLevel(logging.WARNING)


class Board:
    moves_made = 0

    def __init__(self, rows):
        self.rows, self.turn = rows, 1

    def copy(self):
        other = Board([row[:] for row in self.rows])
        other.turn = self.turn
        return other

    def make_move(self, row, col):
        self.rows[row][col] = self.turn
        self.turn, self.moves_made = -self.turn, self.moves_made + 1


@dataclass
class Hand:
    cards: list
    score: int = 0
    seen: dict = field(default_factory=dict)


class Seat(TypedDict):
    cards: list


class Link:
    def __init__(self, value):
        self.value, self.next = value, self


class Shoe:
    def __init__(self, cards, rules):
        self.cards, self.rules = cards, rules

    def __deepcopy__(self, memo):
        return Shoe(copy.deepcopy(self.cards, memo), self.rules)


class Pickled:
    def __getstate__(self):
        return {}


class Recorder:
    def __init__(self, events):
        self.events = events

    def __enter__(self):
        self.events.append("in")
        return len(self.events)

    def __exit__(self, cls, error, trace):
        self.events.append("out" if cls is None else "error")
        return cls is IndexError


@contextmanager
def tried(cells, at):
    cells[at] += 1
    try:
        yield cells
    finally:
        cells[at] -= 1


@cache
def cached_hand(score):
    return Hand([], score)


START = Board([[0, 0], [0, 0]])
NEIGHBOURS = defaultdict(list, {1: [2, 3]})


def a_copy_changes_alone(a, b):
    first = Board([[a, b], [b, a]])
    second = first.copy()
    second.make_move(0, 1)
    return first.rows, first.turn, first.moves_made, second.rows, second.turn, second.moves_made


def an_alias_changes_too(a, b):
    hand = Hand([a])
    hands = [hand, hand, Hand([a])]
    hands[1].score += b
    return hands, hands[0] is hand, hands[2] is hand, hands[2] == Hand([a])


def a_shallow_copy_shares_its_lists(a, b):
    first = Hand([a])
    second, third = copy.copy(first), replace(first, score=b)
    second.score = a
    second.cards.append(b)
    third.seen[a] = b
    return first, second, third


def a_deep_copy_shares_nothing(a, b):
    first = {"hands": [Hand([a]), Hand([b])]}
    second = copy.deepcopy(first)
    second["hands"][0].cards.append(b)
    return first, second


def a_typed_dict_is_a_dict(a, b):
    seat = Seat(cards=[a])
    copy.copy(seat)["cards"].append(b)
    return seat


def a_deep_copy_keeps_one_row_as_one(a, b):
    rows = copy.deepcopy([[a, a]] * 2)
    rows[0][0] = b
    return rows


def a_deep_copy_of_a_cycle(a, b):
    one, other = Link(a), Link(b)
    one.next, other.next = other, one
    twin = copy.deepcopy(one)
    twin.next.next.value += 10
    return twin.value, one.value, twin.next is other


def a_deep_copy_by_the_class(a, b):
    first = Shoe([a], [b])
    second = copy.deepcopy(first)
    return second.cards is first.cards, second.rules is first.rules


def a_deep_copy_of_a_constant(a, b):
    board = copy.deepcopy(START)
    board.make_move(a % 2, b % 2)
    return board.rows, START.rows


def an_attribute_that_is_not_yet_set(a, b):
    boards = [Board([]), Board([])]
    boards[0].winner = a
    return [getattr(board, "winner", None) for board in boards], hasattr(boards[1], "winner")


def finally_runs_on_every_way_out(a, b):
    events = []

    def attempt(way):
        for _ in range(2):
            try:
                if way == 0:
                    continue
                if way == 1:
                    break
                if way == 2:
                    return len(events)
                raise KeyError
            finally:
                events.append(way)
        return -1

    results = [attempt(way) for way in range(a)]
    try:
        attempt(b)
    except KeyError:
        results.append(-2)
    return results, events


def with_an_object(a, b):
    events = []
    with Recorder(events) as first, nullcontext(b) as given:
        events.append(str(first + given))
    with Recorder(events):
        events.append(events[a * b])
    with suppress(ZeroDivisionError):
        events.append(str(a // (b - 4)))
    return events


def with_a_generator(a, b):
    cells = [a, b]

    def total():
        with tried(cells, 1) as changed:
            return sum(changed)

    return total(), cells


def a_silent_message_still_has_its_effects(a, b):
    cells = [a, b, a]
    log.debug("took %s", cells.pop())
    log.info(f"took {cells.pop()} from {cells}")
    return cells, log.isEnabledFor(logging.DEBUG)


def a_missing_key_is_added(a, b):
    groups = defaultdict(list)
    return len(groups[a]), list(groups)


def a_missing_key_of_a_constant(a, b):
    return [len(NEIGHBOURS[key]) for key in (1, a, b)]


def a_message_that_is_written(a, b):
    log.warning("took %s", a)


def printing(a, b):
    print(a)


def a_constant_object_is_changed(a, b):
    START.turn = a


def a_list_that_may_be_a_constant_is_changed(a, b):
    (START.rows[0] if a else []).append(b)


def a_cached_object(a, b):
    cached_hand(a).score += b
    return cached_hand(a).score


def a_copy_by_pickling_methods(a, b):
    return copy.deepcopy(Pickled()) is None
