"""Compares the compiled program with CPython."""

import traceback
from collections import deque
from contextlib import suppress
from typing import NamedTuple

from cgframe.compiler.functions import StoppedError, compile_function
from cgframe.compiler.library.copy_out import working_copy
from cgframe.compiler.objects.catalogue import Catalogue, RetypeError
from cgframe.compiler.objects.instances import attributes_in, can_be_instance
from cgframe.compiler.translation import NotCompiledError

from .program import generate, loaded
from .watcher import TooLargeError, Watcher, instrument

SAME_REASONS = {
    "UnboundLocalError": "NameError",
    "a set or dict is changed while it is looped over": "RuntimeError",
}


class Failure(AssertionError):
    def __init__(self, kind, details, program):
        super().__init__(kind, details, program)
        self.kind, self.details, self.program = kind, details, program

    def __str__(self):
        return f"{self.kind}\n{self.details}\n\n{self.program}"


class Outcome(NamedTuple):
    value: object = None
    reason: str | None = None

    def __str__(self):
        return self.reason or repr(self.value)


class Run(NamedTuple):
    arguments: tuple
    outcome: Outcome
    overflowed: bool


def stopped(reason):
    return Outcome(reason=SAME_REASONS.get(reason, reason))


def canonical(value, seen=None):
    """A form that is equal only for values of the same types, whose containers are shared alike."""
    seen = {} if seen is None else seen
    if isinstance(value, list | dict | set | deque) or type(value).__eq__ is object.__eq__:
        if id(value) in seen:
            return seen[id(value)]
        seen[id(value)] = len(seen)
    if isinstance(value, dict):
        parts = [(canonical(key), canonical(item, seen)) for key, item in value.items()]
    elif isinstance(value, set | frozenset):
        parts = sorted(map(canonical, value), key=repr)
    elif isinstance(value, list | tuple | deque):
        parts = [canonical(item, seen) for item in value]
    elif can_be_instance(type(value)):
        parts = [(name, canonical(v, seen)) for name, v in sorted(attributes_in(value).items())]
    else:
        parts = value
    return type(value), parts


def interpret(main, arguments):
    try:
        return Outcome(main(*arguments))
    except Exception as error:
        if isinstance(error, OverflowError) or "keys changed" in str(error):
            raise TooLargeError from error  # these depend on how CPython is built
        # A generator turns a StopIteration into a RuntimeError on its way out.
        return stopped(type(error.__cause__ or error).__name__)


def python_runs(program, main):
    """What `main` does in CPython, leaving out the runs that are too large."""
    watcher, runs = Watcher(program.bits), []
    with loaded(program.source, instrument(program.source), **watcher.names()) as watched:
        for arguments in program.arguments:
            watcher.reset()
            try:
                watcher.see(interpret(watched, arguments))
            except TooLargeError:
                continue
            runs.append(Run(arguments, interpret(main, arguments), watcher.overflowed))
    return runs


def difference(run, got):
    """The kind of failure, or None if the compiled code may do that."""
    expected = run.outcome
    if got.reason == "overflow":
        return None if run.overflowed else "false overflow"
    if got.reason == f"catching {expected.reason} is not compiled here":
        return None
    if got.reason != expected.reason:
        return f"{got.reason or 'a result'} instead of {expected.reason or 'a result'}"
    if canonical(got.value) == canonical(expected.value):
        return None
    return "wrong type" if got.value == expected.value else "wrong value"


def compiled_program(program, main, optimize):
    """Compile in one of several ways, none of which may change the result."""

    def copied_as_a_state(a, b, c):
        return working_copy(main(a, b, c))

    # Widening only shifts and powers must never be worse than 64 bits.
    way, catalogue = len(program.source), Catalogue()
    is_mixed = program.bits == 64 and way % 3 == 0
    width = {"bits": 128, "everywhere": False} if is_mixed else {"bits": program.bits}
    if way % 5:
        with suppress(RetypeError):
            catalogue.schema_in_sample({"cells": [], "turn": 0})
    function = main if way % 4 else copied_as_a_state
    return compile_function(function, (0, 0, 0), optimize=optimize, catalogue=catalogue, **width)


def check_program(program, optimize=False):
    """Raise a `Failure` if a program, or that of a seed, differs once compiled."""
    if isinstance(program, int):
        program = generate(program)

    def crash(stage, error):
        details = "".join(traceback.format_exception(error, limit=-6))
        return Failure(f"{type(error).__name__} while {stage}", details, program)

    with loaded(program.source) as main:
        runs = python_runs(program, main)
        try:
            compiled = compiled_program(program, main, optimize)
        except NotCompiledError as error:
            raise Failure("refused", str(error), program) from None
        except Exception as error:
            raise crash("compiling", error) from error
        for run in runs:
            try:
                got = Outcome(compiled(*run.arguments))
            except StoppedError as error:
                got = stopped(error.reason)
            except Exception as error:
                raise crash("running", error) from error
            # Besides the stop for its order, a set's order decides which error comes first.
            is_open = "unordered(" in program.source and (got.reason or run.outcome.reason)
            if not is_open and (kind := difference(run, got)):
                details = (
                    f"main{run.arguments} with bits={program.bits}, optimize={optimize}\n"
                    f"Python:   {run.outcome}\ncompiled: {got}"
                )
                raise Failure(kind, details, program)
