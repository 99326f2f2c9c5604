"""A program with its arguments, and the text that stores both."""

import ast
import itertools
import linecache
import sys
import types
import warnings
from contextlib import contextmanager
from random import Random
from typing import NamedTuple

from .writer import Writer

LOADS = itertools.count()


class Program(NamedTuple):
    source: str
    arguments: tuple
    bits: int = 64

    def __str__(self):
        return f"# {(self.bits, self.arguments)}\n{self.source}"

    @classmethod
    def from_text(cls, text):
        header, source = text.split("\n", 1)
        bits, arguments = ast.literal_eval(header.removeprefix("# "))
        return cls(source, arguments, bits)


def generate(seed):
    random = Random(seed)
    bits = random.choice((64, 64, 64, 128, 128, 256))
    # Unparsing drops the parentheses that the writer puts around everything.
    source = ast.unparse(ast.parse(Writer(random, bits).program())) + "\n"

    def small():
        return random.randint(-9, 12)

    def large():
        power = random.choice([n for n in (31, 32, 62, 63, 64, 126, 127, 255) if n < bits])
        number = random.choice((1, -1)) * 2**power + random.randint(-2, 2)
        return max(-(2 ** (bits - 1)), min(number, 2 ** (bits - 1) - 1))

    arguments = [tuple(random.randint(0, 3) for _ in "abc") for _ in range(2)]
    arguments += [(small(), small(), small()) for _ in range(3)]
    arguments += [tuple(random.sample([large(), small(), small()], 3)) for _ in range(2)]
    arguments.append((large(), large(), large()))
    return Program(source, tuple(arguments), bits)


@contextmanager
def loaded(source, tree=None, **names):
    """The `main` of a fresh module whose source `linecache` finds. `tree` replaces its code."""
    module = types.ModuleType(f"generated_{next(LOADS)}")
    path = module.__file__ = f"<{module.__name__}>.py"
    vars(module).update(names)
    linecache.cache[path] = (len(source), None, source.splitlines(keepends=True), path)
    sys.modules[module.__name__] = module
    try:
        with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
            code = compile(tree or source, path, "exec")
        exec(code, vars(module))
        yield module.main
    finally:
        del sys.modules[module.__name__]
        linecache.cache.pop(path, None)
