"""Written functions give Python's result once compiled, or stop where Python raises."""

import itertools
import operator
import sys

import library_samples
import pytest
import subset_samples
from programs.check import Outcome, interpret, stopped

from cgframe.compiler.functions import StoppedError, compile_function


def outcome(compiled, arguments):
    try:
        return Outcome(compiled(*arguments))
    except StoppedError as error:
        return stopped(error.reason)


@pytest.mark.slow
@pytest.mark.parametrize("function", subset_samples.SAMPLES + library_samples.SAMPLES)
def test_small_numbers(function):
    compiled = compile_function(function, (0, 0), bits=256 if function.__name__ == "powers" else 64)
    results = 0
    for arguments in itertools.product(range(-4, 8), repeat=2):
        wanted, got = interpret(function, arguments), outcome(compiled, arguments)
        assert got == wanted, arguments
        results += not wanted.reason
    assert results >= 4


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="later versions take any truth value")
def test_a_sort_stops_where_its_direction_is_too_wide_for_python():
    compiled = compile_function(lambda a: sorted([1, 2], reverse=a), (0,), optimize=False)
    assert compiled(2**31 - 1) == compiled(-(2**31)) == [2, 1]
    for direction in (2**31, -(2**31) - 1, 2**63 - 1):
        assert outcome(compiled, (direction,)) == Outcome(reason="OverflowError")


@pytest.mark.parametrize("bits", [64, 128, 256])
@pytest.mark.parametrize("name", "add sub mul floordiv mod lshift rshift xor".split())  # noqa: SIM905
def test_an_integer_overflows_exactly_when_it_is_too_wide(name, bits):
    function, top = getattr(operator, name), 1 << bits - 1
    edges = [
        n + nudge for n in (0, 63, 1 << 31, 1 << 62, top >> 1, top - 2) for nudge in (-1, 0, 1)
    ]
    numbers = [*edges, *(-n for n in edges), -top, bits - 1, bits, 3]
    compiled = compile_function(function, (0, 0), bits=bits)
    for a, b in itertools.product(numbers, repeat=2):
        wanted = interpret(function, (a, min(b, 999) if "shift" in name else b))
        if not wanted.reason and not -top <= wanted.value < top:
            wanted = Outcome(reason="overflow")
        assert outcome(compiled, (a, b)) == wanted, (a, b)
