"""Treat a class's constructor arguments as options, and convert them strictly by their types."""

import ast
import inspect
import json
import operator
import re
import sys
import types
import typing
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from functools import cache
from typing import Any

from cgframe.errors import InputError, brief, suggest
from cgframe.game.faults import blame
from cgframe.loading.words import MOST_DIGITS
from cgframe.runtime.signatures import signature_of


@cache
def parameters(cls: type) -> dict[str, inspect.Parameter]:
    named = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
    return {name: p for name, p in signature_of(cls).parameters.items() if p.kind in named}


def options_of(game: object) -> dict[str, Any]:
    """Return the options that a game was built with, as far as its attributes tell."""
    cls: type = type(game)
    return {name: getattr(game, name) for name in parameters(cls) if hasattr(game, name)}


def choices(cls: type, name: str) -> tuple[Any, ...]:
    """Return the values that an option may take, if its type lists them."""
    kind = _type_of(cls, name)
    if kind is bool:
        return False, True
    return typing.get_args(kind) if typing.get_origin(kind) is typing.Literal else ()


def build(cls: type, options: Mapping[str, Any]) -> Any:
    """Build a game from converted options. A `ValueError` from the class means a bad option."""
    for name, parameter in parameters(cls).items():
        if name not in options and parameter.default is parameter.empty:
            form = _form_that_works(cls, name, is_setting=True)
            raise InputError(f"{cls.__name__} needs a value for the option {name!r}{form}")
    try:
        return cls(**options)
    except ValueError as error:
        raise InputError(f"bad option: {error.args[0] if error.args else error}") from None
    except Exception as error:
        raise blame(error, cls.__name__, *options.values())  # noqa: B904 (blame sets the cause)


def convert(cls: type, options: Mapping[str, Any]) -> dict[str, Any]:
    """Convert options from Python or JSON values."""
    return {name: _convert(cls, name, [value], value) for name, value in options.items()}


def parse_settings(cls: type, settings: Iterable[str]) -> dict[str, Any]:
    """Parse `KEY=VALUE` texts, whose value is JSON, Python, a comma list or a bare word."""
    options: dict[str, Any] = {}
    for setting in settings:
        name, equals, text = (part.strip() for part in setting.partition("="))
        if not equals:
            raise InputError(f"an option is given as KEY=VALUE, not {brief(setting)}")
        words = [word.strip() for word in text.removesuffix(",").split(",")] if text else []
        readings = [_json_or_word(text), text, [*map(_json_or_word, words)], words]
        if "," in text and readings[0] == text and _type_of(cls, name) is Any:
            del readings[:2]
        if not isinstance(literal := python_literal(text), _NoLiteral):
            readings.insert(readings[0] != text and readings[1] == text, literal)  # after JSON
        value = _convert(cls, name, readings, text, is_setting=True)
        if options.setdefault(name, value) != value:
            raise InputError(f"the option {name!r} is given twice, with different values")
    return options


class _NoLiteral:
    """What `python_literal` gives for any other text."""


def python_literal(text: str) -> object:
    """Return the container, quoted string or `None` that a text spells in Python, if it does."""
    if re.match(r"[([{']|None$", text) and not re.search(rf"\w{{{MOST_DIGITS}}}", text):
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            tree = ast.parse(text, mode="eval")
            value = ast.literal_eval(tree)
            # A key that is given twice is refused, as it is in JSON.
            dicts = (node for node in ast.walk(tree) if isinstance(node, ast.Dict))
            if all(len(ast.literal_eval(node)) == len(node.keys) for node in dicts):
                return value
    return _NoLiteral()


@cache
def json_decoder() -> json.JSONDecoder:
    """Return a decoder that raises `ValueError` for repeated keys, NaN and huge numbers."""

    def integer(digits: str) -> int:
        if len(digits) > MOST_DIGITS:
            raise ValueError(f"a number is over the limit of {MOST_DIGITS} digits")
        return int(digits)

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            raise ValueError("a key is given twice")
        return found

    def refuse(word: str) -> None:
        raise ValueError(f"{word} is not a number")

    return json.JSONDecoder(parse_int=integer, object_pairs_hook=unique, parse_constant=refuse)


def _json_or_word(text: str) -> Any:
    try:
        return json_decoder().decode(text.lower() if text in ("True", "False") else text)
    except (ValueError, RecursionError):
        return text


def _convert(
    cls: type, name: str, readings: Sequence[Any], given: Any, *, is_setting: bool = False
) -> Any:
    """Return the first of the readings that has the option's type."""
    kind = _type_of(cls, name)
    for reading in readings:
        if type(reading) is kind:
            return reading
        with suppress(Exception):  # cattrs raises many kinds
            return _converter().structure(reading, kind)
    wanted = kind.__name__ if isinstance(kind, type) else str(kind).replace("typing.", "")
    raise InputError(
        f"the option {name!r} must be of type {wanted}, not {brief(given)}"
        + _form_that_works(cls, name, is_setting=is_setting)
    )


def _form_that_works(cls: type, name: str, *, is_setting: bool) -> str:
    from cgframe.loading.option_examples import as_setting, examples_of

    kind = _type_of(cls, name)
    for text in examples_of(kind, parameters(cls)[name].default):
        with suppress(Exception):
            _converter().structure(json.loads(text), kind)
            form = f"--set {as_setting(name, text)}" if is_setting else f'"{name}": {text}'
            return f"; write it as in {form}"
    return ""


@cache
def _type_of(cls: type, name: str) -> Any:
    if name not in (known := parameters(cls)):
        raise InputError(f"{cls.__name__} has no option {brief(name)}. {suggest(name, known)}")
    for owner in (cls, inspect.getattr_static(cls, "__init__")):
        with suppress(NameError, KeyError, TypeError):
            return typing.get_type_hints(owner)[name]
    with suppress(NameError, KeyError, TypeError):  # another field's annotation may be at fault
        alone = types.SimpleNamespace(__annotations__={name: known[name].annotation})
        if known[name].annotation is not inspect.Parameter.empty:
            return typing.get_type_hints(alone, vars(sys.modules[cls.__module__]))[name]
    return _type_like(known[name].default)


def _type_like(default: object) -> Any:
    """Return the type of an option without an annotation."""
    if isinstance(default, tuple):
        kinds = {_type_like(item) for item in default}
        return types.GenericAlias(tuple, (kinds.pop() if len(kinds) == 1 else Any, ...))
    return type(default) if isinstance(default, int | float | str) else Any


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if type(value) in (list, tuple) else value


@cache
def _converter() -> Any:
    import cattrs

    def only(*kinds: type, then: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
        def hook(value: Any, kind: Any) -> Any:
            if not isinstance(value, kinds) or (isinstance(value, bool) and bool not in kinds):
                raise TypeError(kind)
            return then(value, kind)

        return hook

    def first_that_fits(value: Any, union: Any) -> Any:
        for kind in typing.get_args(union):
            with suppress(Exception):
                return converter.structure(value, kind)
        raise TypeError(union)

    def literal(value: Any, kind: Any) -> Any:
        (match,) = (x for x in typing.get_args(kind) if type(x) is type(value) and x == value)
        return match

    def made_from(*origins: Any) -> Callable[[Any], bool]:
        return lambda kind: (typing.get_origin(kind) or kind) in origins

    def as_kind(value: Any, kind: Any) -> Any:
        return kind(value)

    # Left alone, cattrs reads "false" as true, 2.9 as 2, and "12" as the tuple (1, 2).
    lenient = cattrs.Converter()
    converter = cattrs.Converter(forbid_extra_keys=True, detailed_validation=False)
    containers = (tuple, list, set, frozenset, Sequence, Set)

    def container(value: Any, kind: Any) -> Any:
        items = typing.get_args(kind) or (Any,)
        if typing.get_origin(kind) is not tuple or items[-1] is Ellipsis:
            items = items[:1] * len(value)
        converted = [converter.structure(*pair) for pair in zip(value, items, strict=True)]
        return lenient.structure(converted, typing.get_origin(kind) or kind)

    converter.register_structure_hook(int, only(object, then=lambda v, k: k(operator.index(v))))
    converter.register_structure_hook(float, only(int, float, then=as_kind))
    converter.register_structure_hook(bool, only(bool, then=as_kind))
    converter.register_structure_hook(str, only(str, then=as_kind))
    for matches, hook in (
        (made_from(type(None)), only(type(None), then=lambda *_: None)),
        (made_from(Any), lambda value, _: _frozen(value)),
        (made_from(*containers), only(list, tuple, set, frozenset, range, then=container)),
        (made_from(typing.Union, types.UnionType), first_that_fits),
        (made_from(typing.Literal), literal),
    ):
        converter.register_structure_hook_func(matches, hook)
    return converter
