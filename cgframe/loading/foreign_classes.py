"""Turn a class that was written for easyAI or aima-python into a game class, with options."""

import inspect
from types import SimpleNamespace
from typing import Any

from cgframe.adapters import aima, easyai
from cgframe.runtime.signatures import signature_of

_LIBRARIES = ((easyai.METHODS, easyai.EasyAIGame), (aima.METHODS, aima.AimaGame))


def is_foreign_game(cls: type) -> bool:
    """Return whether a class has another library's rules, and not only their names."""
    for methods, _ in _LIBRARIES:
        if all(hasattr(cls, name) for name in methods):
            code = getattr(getattr(cls, methods[1]), "__code__", None)
            is_stub = code is not None and "NotImplementedError" in code.co_names
            return not (is_stub or inspect.isabstract(cls))
    return False


def adapted(cls: type) -> type:
    """Return a game class whose options are the arguments of another library's class."""
    base: Any = next(base for names, base in _LIBRARIES if all(hasattr(cls, n) for n in names))
    signature = signature_of(cls)
    takes_players = base is easyai.EasyAIGame and "players" in signature.parameters
    options = {n: p for n, p in signature.parameters.items() if n != "players" or not takes_players}

    def construct(self: Any, **given: Any) -> None:
        arguments = {name: _as_argument(value, options[name]) for name, value in given.items()}
        if takes_players:
            arguments["players"] = [SimpleNamespace(name=f"Player {n}") for n in (1, 2)]
        base.__init__(self, cls(**arguments))
        vars(self).update({name: given[name] for name in given if not hasattr(self, name)})

    members = {
        "__init__": construct,
        "__signature__": signature.replace(parameters=[*options.values()]),
        "__module__": cls.__module__,
        "__doc__": cls.__doc__,
    }
    return type(base)(cls.__name__, (base,), members)  # type: ignore[no-any-return]


def _as_argument(value: object, parameter: inspect.Parameter) -> object:
    """Give an option of no stated type as lists, not tuples, since these games may change it."""
    if parameter.annotation is not parameter.empty or type(parameter.default) is tuple:
        return value
    is_lone_item = type(parameter.default) is list and type(value) is not tuple
    return _as_lists((value,) if is_lone_item else value)


def _as_lists(value: object) -> object:
    return [*map(_as_lists, value)] if type(value) is tuple else value
