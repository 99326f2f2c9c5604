"""A digest of the code and data that a game's rules can reach.

It errs on the safe side. Where the rules reach anything that cannot be read, there is no digest.
"""

import builtins
import copy
import copyreg
import dis
import hashlib
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from importlib.util import resolve_name
from types import (
    BuiltinFunctionType,
    CodeType,
    EllipsisType,
    FunctionType,
    GetSetDescriptorType,
    MappingProxyType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
    NoneType,
)
from typing import Any

from cgframe.game.faults import nested_code

_RULES = {"legal_moves", "play", "final_gain", "subset_points"}
_ALWAYS_NAMED = "__getattr__", "__hash__", "__match_args__"
_ATOMS = {int, bool, float, complex, str, bytes, NoneType, EllipsisType}
_LOAD_GLOBAL, _LOAD_NAME = dis.opmap["LOAD_GLOBAL"], dis.opmap["LOAD_NAME"]
_IMMUTABLE_TYPE = 1 << 8  # the flag of a class that is written in C

# What these do depends only on their arguments, so their names stand for them.
_PURE_LIBRARIES = {
    *("abc", "array", "attr", "attrs", "bisect", "builtins", "collections", "contextlib", "copy"),
    *("copyreg", "dataclasses", "decimal", "enum", "fractions", "functools", "heapq", "itertools"),
    *("math", "numbers", "numpy", "operator", "random", "re", "reprlib", "statistics", "string"),
    *("struct", "thread", "types", "typing", "typing_extensions"),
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


def code_digest(*games: object, methods: Collection[str] = _RULES, also: object = ()) -> str | None:
    """Return a SHA-256 that changes with any edit of the rules, or `None` if none can be sure to.

    Take it before the games are played, since a game may keep what it has worked out.
    """
    return reach.hexdigest() if (reach := reach_of(games, methods, also, runs_code=True)) else None


def reach_of(
    games: Sequence[object], methods: Collection[str], also: object, *, runs_code: bool
) -> "Reach | None":
    """Return all that some methods of the games can reach, unless a part of it cannot be read.

    Without `runs_code`, a module that a function would import cannot be read unless it is loaded,
    and a cached property is left out unless it has been worked out.
    """
    reach = Reach({*methods, *_ALWAYS_NAMED}, {*map(id, games)}, runs_code=runs_code)
    try:
        reach.add(sys.implementation.cache_tag, games, also)
    except Exception:  # a game's own properties may raise anything
        return None
    return reach


class Reach:
    """A digest of all the data that some things reach, and of the methods that any code names.

    Attributes:
        objects: All but the numbers, strings and flat tuples, in the order that they were met.
            Where two digests are equal, the objects at the same place are alike.
    """

    def __init__(self, names: set[str], game_ids: set[int], *, runs_code: bool) -> None:
        self._runs_code = runs_code
        self._digest, self._names, self._game_ids = hashlib.sha256(), names, game_ids
        self.objects: list[object] = []
        self._numbers: dict[int, int] = {}  # by id
        self._unnamed: list[tuple[object, str, Callable[[], object]]] = []  # members, by owner

    def __contains__(self, thing: object) -> bool:
        return id(thing) in self._numbers

    def number_of(self, thing: object) -> int:
        return self._numbers[id(thing)]

    def hexdigest(self) -> str:
        return self._digest.hexdigest()

    def copy(self) -> "Reach":
        twin = copy.copy(self)
        twin._digest = self._digest.copy()
        for name in ("_names", "objects", "_numbers", "_unnamed"):
            setattr(twin, name, getattr(self, name).copy())
        return twin

    def add(self, *things: object) -> None:
        """Add some things, and then each member that their code names, which may name more."""
        self._add(*things)
        while due := [member for member in self._unnamed if member[1] in self._names]:
            self._unnamed = [member for member in self._unnamed if member[1] not in self._names]
            for owner, name, read in due:
                self._add(owner, name, read())

    def _add(self, *things: Any) -> None:
        for thing in things:
            kind = type(thing)
            if kind in _ATOMS:
                self._digest.update(f"{thing!a},".encode())
            elif id(thing) in self._numbers:
                self._digest.update(f"#{self._numbers[id(thing)]},".encode())
            else:
                is_flat = kind in (tuple, list) and _ATOMS.issuperset(map(type, thing))
                if kind is not frozenset and not (is_flat and kind is tuple):
                    self._numbers[id(thing)] = len(self.objects)
                    self.objects.append(thing)
                if is_flat:
                    self._digest.update(f"{thing!a},".encode())
                else:
                    self._digest.update(f"{kind.__name__}(".encode())
                    self._add(*self._parts(thing))
                    self._digest.update(b")")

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
        elif kind in (staticmethod, classmethod):
            yield thing.__wrapped__
        elif kind.__name__ == "_lru_cache_wrapper":
            yield thing.__wrapped__, thing.cache_parameters()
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
            yield code.co_name, _version_of(scope.get("__name__") or "")
            return
        yield code
        for part in nested_code(code):
            if _ESCAPES.intersection(part.co_names):
                raise _UnreadableError
            self._names.update(part.co_names, _strings_in(part.co_consts))
            numpy = sys.modules.get("numpy")
            for name in _globals_in(part):
                yield name in scope, (found := scope.get(name, vars(builtins).get(name)))
                if numpy and (found is numpy.load or (found is numpy and "load" in part.co_names)):
                    raise _UnreadableError
            if dis.opmap["IMPORT_NAME"] in part.co_code[::2]:
                yield from _imported_by(part, scope, self._runs_code)

    def _module_parts(self, module: ModuleType) -> Iterator[object]:
        if _is_library(module.__name__):
            yield module.__name__, _version_of(module.__name__)
        else:
            is_ours = module.__name__ == "cgframe"  # which finds its names when they are asked for
            names = module.__all__ if is_ours else sorted(vars(module))
            self._unnamed += [(module, name, partial(getattr, module, name)) for name in names]

    def _class_parts(self, cls: type) -> Iterator[object]:
        if _is_library_class(cls):
            yield cls.__module__, cls.__qualname__, _version_of(cls.__module__)
            return
        yield cls.__name__, type(cls), cls.__bases__
        for name, member in list(vars(cls).items()):
            if name in _INCIDENTAL:
                continue
            is_special = name.startswith("__")
            is_method = hasattr(type(member), "__get__") or (is_special and callable(member))
            if is_method == is_special or (is_method and _has_hooks(cls)):
                yield name, member
            else:
                yield from [name] * is_method  # that it is there may matter, as to a protocol
                self._unnamed.append((cls, name, partial(vars(cls).get, name)))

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
            if is_cached and (id(thing) in self._game_ids or cls.__module__.startswith("cgframe.")):
                read = getattr if self._runs_code else _held
                self._unnamed.append((thing, name, partial(read, thing, name, None)))
            elif kind is MemberDescriptorType and not name.startswith("__"):
                with suppress(AttributeError):
                    yield name, members[name].__get__(thing)
            elif name in getattr(thing, "__dict__", ()):
                yield name, vars(thing)[name]


def _held(thing: object, name: str, default: object) -> object:
    """Return a cached property's value, if it has one yet."""
    with suppress(AttributeError):
        if isinstance(slot := getattr(type(thing), name), MemberDescriptorType):
            return slot.__get__(thing)
    return getattr(thing, "__dict__", {}).get(name, default)


@lru_cache(maxsize=1024)
def _globals_in(code: CodeType) -> list[str]:
    """Return the global names that code reads. This is many times quicker than `dis`."""
    names, high = [], 0
    for operation, low in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        if operation in (_LOAD_GLOBAL, _LOAD_NAME):
            names.append(code.co_names[(high | low) >> (operation == _LOAD_GLOBAL)])
        high = (high | low) << 8 if operation == dis.EXTENDED_ARG else 0
    return names


def _imported_by(code: CodeType, scope: dict[str, Any], may_load: bool) -> Iterator[ModuleType]:
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for level, wanted, step in zip(steps, steps[1:], steps[2:], strict=False):
        if step.opname == "IMPORT_NAME":
            name = resolve_name("." * level.argval + step.argval, scope.get("__package__"))
            module = sys.modules.get(name)
            is_loaded = module and all(hasattr(module, each) for each in wanted.argval or ())
            if not (is_loaded or may_load):
                raise _UnreadableError
            yield __import__(step.argval, scope, None, wanted.argval, level.argval)


def _version_of(module: str) -> str:
    return str(sys.modules["numpy"].__version__) if module.startswith("numpy") else ""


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
