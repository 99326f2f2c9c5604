"""Code that may depend on the order of a set stops, and other code gives Python's result."""

import functools

import pytest
from set_order_samples import NUMBERS, Bound, Free

from cgframe.compiler.functions import StoppedError, compile_function


def functions_of(cls):
    return {name: member for name, member in vars(cls).items() if callable(member)}


SAMPLES = functions_of(Free) | functions_of(Bound)


@functools.cache
def compiled(name):
    function = SAMPLES[name]
    return compile_function(
        lambda s, frozen: function(s if frozen else set(s)),
        (frozenset(NUMBERS), True),
        optimize=False,
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", functions_of(Free))
def test_code_that_is_free_of_the_order_runs(name):
    for is_frozen in (True, False):
        assert compiled(name)(frozenset(NUMBERS), is_frozen) == SAMPLES[name](set(NUMBERS))


@pytest.mark.slow
@pytest.mark.parametrize("name", functions_of(Bound))
def test_code_that_may_depend_on_the_order_stops(name):
    for is_frozen in (True, False):
        with pytest.raises(StoppedError, match=r"order of a set \(set_order_samples.py, line"):
            compiled(name)(frozenset(NUMBERS), is_frozen)
