"""Stopping at the first item tells whether there is one as surely as making them all."""

import pytest

from cgframe.compiler.functions import compile_function
from cgframe.compiler.library.any_item import gives_items


def comprehension(n):
    return [] if n == 4 else sorted([9 // (5 - k) for k in range(n)], key=abs)


def appended(n):
    moves = []
    for k in range(n):
        if k not in moves:
            moves.append(9 // (5 - k))
    if not moves and n < -1:
        moves.extend([n])
    return moves or [0] * (n == 0)


def handed_on(n):
    return tuple(appended(n))


def emptied_later(n):
    moves = []
    moves.append(n)
    if n % 2:
        moves.pop()
    return moves


def dropped_later(n):
    moves = []
    moves.append(n)
    if n % 2:
        return []
    return moves


def dropped_when_filled_in(n):
    moves = []
    if not moves:
        moves.append(0)
        if n % 2:
            return []
    return moves


def aliased(n):
    moves = []
    other = moves
    moves.append(n)
    del other[: n % 2]
    return moves


def generator_or_list(n):
    return (k for k in range(n)) or [1]  # noqa: SIM222


def caught_later(n):
    try:
        return [6 // (n - k) for k in range(3)]
    except ZeroDivisionError:
        return []


def compiled_test(function):
    return compile_function(lambda n: gives_items(function, n), (0,))


@pytest.mark.parametrize(
    "function",
    [
        comprehension,
        appended,
        handed_on,
        emptied_later,
        dropped_later,
        dropped_when_filled_in,
        aliased,
        generator_or_list,
        caught_later,
    ],
)
def test_the_answer_is_that_of_the_whole_function(function):
    compiled = compiled_test(function)
    for n in range(-3, 6):
        assert compiled(n) is bool(list(function(n)))


@pytest.mark.parametrize("function", [comprehension, appended, handed_on])
def test_later_items_are_not_made(function):
    with pytest.raises(ZeroDivisionError):
        function(9)
    assert compiled_test(function)(9) is True
