"""Record which of Python's functions and methods the library implements, and their traits."""

import inspect
from collections.abc import Callable, Collection
from functools import cached_property
from types import FunctionType
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

FUNCTIONS: dict[object, object] = {}  # by the real function or class
METHODS: dict[tuple[object, str], object] = {}  # by class and name
HELPERS: dict[str, object] = {}  # what the syntax needs, by name
CHANGES: dict[object, str] = {}  # the kind of change that each function makes
GENERATED = "generated"  # stands for the class in the methods that a record gets for free


class Intrinsic:
    """An intrinsic is a function that compiled code can call, and which writes the IR itself."""

    def __init__(self, write: Callable[..., Any]) -> None:
        self.write, self.__name__ = write, write.__name__
        self._counts: set[int] = set()  # of arguments, that it is known to take

    @cached_property
    def _signatures(self) -> list[inspect.Signature]:
        return [inspect.signature(self.write, follow_wrapped=inner) for inner in (True, False)]

    def takes(self, count: int, keywords: Collection[str]) -> bool:
        if not keywords and count in self._counts:
            return True
        try:
            for signature in self._signatures:
                signature.bind(None, *range(count), **dict.fromkeys(keywords))
        except TypeError:
            return False
        self._counts.update([] if keywords else [count])
        return True

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        raise TypeError(f"only compiled code can call {self.__name__}")


def stands_for(*originals: object) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        FUNCTIONS.update(dict.fromkeys(originals, function))
        return function

    return register


def method(names: str, *classes: object) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        METHODS.update({(cls, name): function for cls in classes for name in names.split()})
        return function

    return register


def helper(function: Function) -> Function:
    HELPERS[function.__name__] = function
    return function


def _trait(name: str) -> Callable[[Function], Function]:
    def mark(function: Function) -> Function:
        vars(function)[f"compiled_{name}"] = True
        return function

    return mark


machine = _trait("machine")
"""Mark a function whose arithmetic wraps around in 64 bits, and whose branches are not covered."""

shared = _trait("shared")
"""Mark a function to translate once for each set of types, not inline. It makes no container."""

recursive = _trait("recursive")
"""Mark a function that may call itself with the same types, as it walks objects that link up."""

indivisible = _trait("indivisible")
"""Mark a function that would leave a container half changed, so that no `except` catches it."""

by_cases = _trait("by_cases")
"""Mark a function to translate for each type that its arguments may have, so none is a union."""

generic = _trait("generic")
"""Mark a function that applies operators just as Python's does, so they may be a class's own."""

order_free = _trait("order_free")
"""Mark a function whose loops give the same variables in any order of the items, or else stop."""


def changes(kind: str) -> Callable[[Function], Function]:
    """Mark a function that changes its first argument, with the kind of the change."""

    def mark(function: Function) -> Function:
        CHANGES[function] = kind
        return function

    return mark


def has_trait(function: FunctionType, name: str) -> bool:
    return f"compiled_{name}" in vars(function)


def is_library_method(member: object) -> bool:
    return is_trusted(member) if isinstance(member, FunctionType) else isinstance(member, Intrinsic)


def is_trusted(function: FunctionType) -> bool:
    """Return whether a function is ours, so that its faults are reported at the calling line."""
    is_in_library = str(function.__module__).startswith("cgframe.compiler.library.")
    return is_in_library or has_trait(function, "machine")
