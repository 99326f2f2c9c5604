"""A digest of the code and data that a game's rules can reach.

It errs on the safe side. Where the rules reach anything that cannot be read, there is no digest.
"""

import copyreg
import dis
import hashlib
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from types import (
    BuiltinFunctionType,
    CodeType,
    FunctionType,
    GetSetDescriptorType,
    MappingProxyType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
)
from typing import Any

import numpy as np

from cgframe.game.faults import nested_code

_RULES = {"legal_moves", "play", "final_gain", "subset_points"}
_IMMUTABLE_TYPE = 1 << 8  # the flag of a class that is written in C

# What these do depends only on their arguments, so their names stand for them.
_PURE_LIBRARIES = {
    *("abc", "array", "attr", "attrs", "bisect", "builtins", "collections", "copy", "copyreg"),
    *("dataclasses", "decimal", "enum", "fractions", "functools", "heapq", "itertools", "math"),
    *("numbers", "numpy", "operator", "random", "re", "reprlib", "statistics", "string", "struct"),
    *("thread", "types", "typing", "typing_extensions"),
}
# Code that uses one of these may read a file, or something that it does not name.
_ESCAPES = {
    *("__builtins__", "__dict__", "__getattribute__", "__import__", "__subclasses__", "attrgetter"),
    *("eval", "exec", "fromfile", "genfromtxt", "getattr", "globals", "loadtxt", "memmap"),
    *("methodcaller", "open", "vars"),
}
# Special members of a class that play no part in a move, or that differ from run to run.
_INCIDENTAL = {"__annotate__", "__annotate_func__", "__init_subclass__", "_abc_impl"}


class _UnreadableError(Exception):
    """The rules reach something whose behaviour its code and data do not settle."""


def code_digest(game: object, methods: Collection[str] = _RULES) -> str | None:
    """Return a SHA-256 that changes with any edit of the rules, or `None` if none can be sure to.

    Take it before the game is played, since a game may keep what it has worked out.
    """
    names = set(methods)
    try:
        while True:  # a method counts once some code names it, and it may name more
            visit = _DigestPass(frozenset(names))
            visit.add(sys.implementation.cache_tag, np.__version__, game)
            if visit.names_met <= names:
                return visit.digest.hexdigest()
            names |= visit.names_met
    except Exception:  # a game's own properties and imports may raise anything
        return None


class _DigestPass:
    """One pass over all data that is reached, and over the methods that have the given names."""

    def __init__(self, names: frozenset[str]) -> None:
        self.digest, self.names_met, self._names = hashlib.sha256(), set[str](), names
        self._seen: dict[int, tuple[int, object]] = {}  # holding an object keeps its id its own

    def add(self, *things: Any) -> None:
        for thing in things:
            kind = type(thing)
            if kind in (int, bool, float, complex, str, bytes) or thing is None or thing is ...:
                self.digest.update(f"{thing!a},".encode())
            elif id(thing) in self._seen:
                self.digest.update(f"#{self._seen[id(thing)][0]},".encode())
            else:
                if kind not in (tuple, frozenset):
                    self._seen[id(thing)] = len(self._seen), thing
                self.digest.update(f"{kind.__name__}(".encode())
                self.add(*self._parts(thing))
                self.digest.update(b")")

    def _parts(self, thing: Any) -> Iterator[object]:
        kind = type(thing)
        if kind in (tuple, list):
            yield from thing
        elif kind in (set, frozenset):
            yield from sorted(thing, key=repr)
        elif kind in (dict, MappingProxyType):
            yield from thing.items()
        elif kind is CodeType:
            yield thing.co_code, thing.co_exceptiontable, thing.co_consts, thing.co_flags
            yield thing.co_names, thing.co_varnames, thing.co_freevars
            yield thing.co_argcount, thing.co_posonlyargcount, thing.co_kwonlyargcount
        elif kind is FunctionType:
            yield from self._function_parts(thing)
        elif kind is MethodType:
            yield thing.__func__, thing.__self__
        elif kind is BuiltinFunctionType:
            yield thing.__name__, thing.__self__
        elif kind is property:
            yield thing.fget, thing.fset
        elif kind is cached_property:
            yield thing.func
        elif kind in (MemberDescriptorType, GetSetDescriptorType):
            yield thing.__name__
        elif kind in (staticmethod, classmethod) or kind.__name__ == "_lru_cache_wrapper":
            yield thing.__wrapped__
        elif isinstance(thing, ModuleType):
            yield from self._module_parts(thing)
        elif isinstance(thing, type):
            yield from self._class_parts(thing)
        else:
            yield from self._instance_parts(thing)

    def _function_parts(self, function: FunctionType) -> Iterator[object]:
        code, scope = function.__code__, function.__globals__
        yield function.__defaults__, function.__kwdefaults__, vars(function)
        yield [cell.cell_contents for cell in function.__closure__ or ()]
        # What attrs writes differs from run to run, and only these two methods hold a choice.
        is_boilerplate = code.co_filename.startswith("<attrs") and (
            code.co_name not in ("__init__", "__eq__")
        )
        if is_boilerplate or (code.co_filename[0] != "<" and _is_library(scope.get("__name__"))):
            yield code.co_name
            return
        yield code
        for part in nested_code(code):
            if _ESCAPES.intersection(part.co_names):
                raise _UnreadableError
            self.names_met.update(part.co_names, _strings_in(part.co_consts))
            steps = [step for step in dis.get_instructions(part) if step.opname != "EXTENDED_ARG"]
            for at, step in enumerate(steps):
                if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                    yield step.argval in scope, (found := scope.get(step.argval))
                    if found is np.load or (found is np and "load" in part.co_names):
                        raise _UnreadableError
                elif step.opname == "IMPORT_NAME":
                    level, wanted = steps[at - 2].argval, steps[at - 1].argval
                    yield __import__(step.argval, scope, None, wanted, level)

    def _module_parts(self, module: ModuleType) -> Iterator[object]:
        if _is_library(module.__name__):
            yield module.__name__
        else:
            for name in sorted(vars(module).keys() & {*self._names, "__getattr__"}):
                yield name, vars(module)[name]

    def _class_parts(self, cls: type) -> Iterator[object]:
        if _is_library_class(cls):
            yield cls.__module__, cls.__qualname__
            return
        yield cls.__name__, type(cls), cls.__bases__
        for name, member in list(vars(cls).items()):
            is_special, is_method = name.startswith("__"), hasattr(type(member), "__get__")
            if name not in _INCIDENTAL and (
                name in self._names or is_method == is_special or (is_method and _has_hooks(cls))
            ):
                yield name, member

    def _instance_parts(self, thing: object) -> Iterator[object]:
        """Yield an object's class and data.

        A cached property of a game, or of a board of ours, is worked out if code names it. That of
        a state must not be, since a copy would carry the value to the next state.
        """
        yield (cls := type(thing))
        if _has_hooks(cls):
            reduce: Any = copyreg.dispatch_table.get(cls)
            recipe = reduce(thing) if reduce else thing.__reduce_ex__(4)
            for part in [recipe] if isinstance(recipe, str) else recipe:
                yield list(part) if isinstance(part, Iterator) else part
        members = {name: each for base in cls.__mro__[::-1] for name, each in vars(base).items()}
        for name in sorted({*members, *getattr(thing, "__dict__", ())} - _INCIDENTAL):
            kind = type(members.get(name))
            is_cached = kind is cached_property or (
                kind is MemberDescriptorType and "__getattr__" in members  # as attrs caches
            )
            if is_cached and ("initial_state" in members or cls.__module__.startswith("cgframe.")):
                if name in self._names:
                    yield name, getattr(thing, name, None)
            elif kind is MemberDescriptorType and not name.startswith("__"):
                with suppress(AttributeError):
                    yield name, members[name].__get__(thing)
            elif name in getattr(thing, "__dict__", ()):
                yield name, vars(thing)[name]


def _has_hooks(cls: type) -> bool:
    """Return whether a library's class is among the bases, which may call methods and hide data."""
    return any(
        _is_library_class(base) and base.__name__ not in ("ABC", "Generic", "Protocol")
        for base in cls.__mro__[:-1]
    )


def _is_library_class(cls: type) -> bool:
    """Return whether a library defines a class. One made by `exec` may only bear its name."""
    is_listed = getattr(sys.modules.get(cls.__module__), cls.__name__, None) is cls
    return bool(is_listed or cls.__flags__ & _IMMUTABLE_TYPE) and _is_library(cls.__module__)


def _is_library(module: str | None) -> bool:
    """Return whether a module is a pure library. Raise for another whose code is unreadable."""
    package = (module or "").partition(".")[0]
    file = getattr(sys.modules.get(package), "__file__", None) or sys.base_prefix
    is_standard = package in sys.stdlib_module_names and file.startswith(sys.base_prefix)
    if is_standard or package in ("attr", "attrs", "numpy", "typing_extensions"):
        if package.lstrip("_") not in _PURE_LIBRARIES:
            raise _UnreadableError
        return True
    own_file = getattr(sys.modules.get(module or ""), "__file__", None) or ""
    if own_file.endswith((".so", ".pyd")):
        raise _UnreadableError
    return False


def _strings_in(constants: tuple[object, ...]) -> Iterator[str]:
    """Yield the strings in constants, which may name attributes, as in `hasattr` or a pattern."""
    for constant in constants:
        if isinstance(constant, str):
            yield constant
        elif isinstance(constant, tuple):
            yield from _strings_in(constant)
