"""Generated programs do the same compiled as in CPython. `python -m programs` runs many more."""

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from programs.check import Outcome, Run, check_program, difference, python_runs
from programs.program import Program, generate, loaded
from programs.reducer import reduce

PARTS = 6


def runs_of(program):
    with loaded(program.source) as main:
        return python_runs(program, main)


@pytest.mark.parametrize(
    "part", [1, *(pytest.param(part, marks=pytest.mark.slow) for part in (0, *range(2, PARTS)))]
)
# A smaller seed is not a smaller program, so there is nothing to shrink.
@settings(max_examples=10, phases=[Phase.generate])
@given(number=st.integers(0, 2**32))
def test_compiled_programs_agree_with_python(part, number):
    check_program(number * PARTS + part, optimize=part == 0)


@pytest.mark.slow
def test_most_runs_give_a_result():
    programs = [generate(seed) for seed in range(100)]
    finished = sum(not run.outcome.reason for program in programs for run in runs_of(program))
    assert finished >= 0.7 * sum(len(program.arguments) for program in programs)


@pytest.mark.parametrize(
    ("expression", "overflowed"),
    [
        ("a + (a - 1)", False),
        ("-a - a", False),
        ("a + a - 1", True),
        ("sum([a, a, -a])", True),
        ("divmod(-a - a, -1)[1]", True),
    ],
)
def test_overflow_is_allowed_only_where_an_integer_is_too_wide(expression, overflowed):
    (run,) = runs_of(Program(f"def main(a, b, c):\n    return {expression}\n", ((2**62, 0, 0),)))
    assert (difference(run, Outcome(reason="overflow")) is None) == overflowed


@pytest.mark.parametrize(
    ("expected", "got"),
    [([True], [1]), ([1], (1,)), ({(0, True)}, {(0, 1)}), ({1: 0, 2: 0}, {2: 0, 1: 0})],
)
def test_results_are_compared_strictly(expected, got):
    assert difference(Run((), Outcome(expected), False), Outcome(got))


def test_the_reducer_keeps_only_what_matters():
    source = "def main(a, b, c):\n    x = 1\n    if a:\n        y = b // c\n    return (x, a)\n"
    reduced = reduce(Program(source, ()), lambda program: "//" in program.source)
    assert reduced.source == "def main(a, b, c):\n    y = b // c\n    return ()\n"
