"""Fit a layout to some sample values."""

from collections import defaultdict
from enum import Enum
from functools import reduce
from math import isfinite
from operator import or_
from typing import Any

import numpy as np

from cgframe.compiler.objects.equality import has_unclear_equality, key_fields
from cgframe.compiler.objects.instances import can_be_instance
from cgframe.compiler.objects.records import declared_fields, has_own
from cgframe.solving.keys.layouts import (
    CONTAINERS,
    UNORDERED,
    Array,
    Choice,
    Constant,
    Integer,
    Layout,
    Record,
    Sequence,
    Subset,
    digits_of,
    records_that_ignore,
    stored_attributes,
)

_LONGEST_RECORD = 4  # the items of a longer tuple share a layout, if they are of one type
_MOST_WORDS = 8  # more strings than this are spelled out
_LEAST_BITBOARD = 12  # bits
_MOST_MEMBERS = 1024
_DEEPEST = 12
_MAY_BE_EQUAL = int | float, str, tuple, set | frozenset


class NoLayoutError(Exception):
    """No layout can hold some values. The message names what they hold."""


def learn(values: list[Any], slack: int = 0, depth: int = 0) -> Layout:
    """Return a layout that holds the values. With `slack`, it holds larger numbers too."""
    if depth > _DEEPEST:
        raise NoLayoutError("values that nest without end")
    groups: dict[type, list[Any]] = defaultdict(list)
    for value in values:
        groups[int if type(value) is np.int64 else type(value)].append(value)
    alike = [[cls for cls in groups if issubclass(cls, base)] for base in _MAY_BE_EQUAL]
    mixed = {cls for classes in alike if len(classes) > 1 for cls in classes}
    options, constants = [], []
    for cls in sorted(groups, key=lambda cls: cls.__qualname__):
        found = _options(cls, groups[cls], slack, depth + 1)
        if cls is int and cls in mixed and len(numbers := {*map(int, groups[cls])}) <= _MOST_WORDS:
            found = [*map(Constant, sorted(numbers))]
        if cls in mixed:
            constants += [o.made({cls.__qualname__: cls}) for o in found if isinstance(o, Constant)]
            # Equal values of two types would get two keys.
            if len(set(constants)) < len(constants) or not isinstance(found[0], Constant):
                raise NoLayoutError(
                    f"a {cls.__name__} that may be equal to a value of another type"
                )
        options += found
    options.sort(key=lambda option: not isinstance(option, Constant))
    return Choice(tuple(options)) if len(options) > 1 else [*options, Constant(None)][0]


def _options(cls: Any, values: list[Any], slack: int, depth: int) -> list[Layout]:
    if issubclass(cls, Enum) and all(cls.__members__.get(v.name) is v for v in set(values)):
        return [
            Constant(member.name, cls.__qualname__)
            for member in dict.fromkeys(cls.__members__.values())
        ]
    if cls is bool or cls is type(None):
        return [Constant(False), Constant(True)] if cls is bool else [Constant(None)]
    if cls is int:
        return [_integer({*map(int, values)}, slack)]
    if cls is float and all(map(isfinite, values)):
        return [*map(Constant, sorted(set(values)))]
    if cls is str and (len(set(values)) <= _MOST_WORDS or {*map(len, values)} == {1}):
        return [*map(Constant, sorted(set(values)))]
    if cls is np.ndarray and len(forms := {(v.dtype.str, v.shape) for v in values}) == 1:
        return [Array(*forms.pop(), learn([v.ravel().tolist() for v in values], slack, depth))]
    if cls.__module__ == "builtins" and cls.__name__ in CONTAINERS:
        return [_container(cls, values, slack, depth)]
    return [_object(cls, values, slack, depth)]


def _integer(numbers: set[int], slack: int) -> Integer:
    least, spare = min(numbers), max(slack - 1, 0)
    bits = max(max(numbers), ~least, 1).bit_length()
    if least < 0:
        return Integer(-1 << bits + spare, (2 << bits + spare) - 1)
    if bits >= _LEAST_BITBOARD and not slack and len(numbers) > bits:
        return Integer(0, reduce(or_, numbers))
    return Integer(0, (1 << bits + spare) - 1)


def _container(cls: Any, values: list[Any], slack: int, depth: int) -> Layout:
    name, lengths = cls.__name__, {*map(len, values)}
    length = lengths.pop() if len(lengths) == 1 and min(lengths) else None
    if cls is tuple and length and (length <= _LONGEST_RECORD or len({*map(type, values[0])}) > 1):
        return Record(name, _parts(values, slack, depth))
    if cls is dict and length:
        names = tuple(values[0])
        if {*map(type, names)} == {str} and all(v.keys() == values[0].keys() for v in values):
            return Record(
                name, _parts([[v[n] for n in names] for v in values], slack, depth), names
            )
    items = [item for value in values for item in value]
    if name not in UNORDERED:
        return Sequence(name, learn(items, slack, depth), length)
    member = learn(members := list(dict.fromkeys(items)), slack, depth)
    if any(records_that_ignore(member)):
        raise NoLayoutError("a set of objects whose equality ignores an attribute")
    digits = sorted(digits_of(member, each) for each in members)
    mapped = learn([v for d in values for v in d.values()], slack, depth) if cls is dict else None
    widest = max(map(len, digits), default=0)
    as_sequence = max(map(len, values)) * (widest + 1)
    if digits and widest <= 64 and len(digits) <= min(as_sequence, _MOST_MEMBERS):
        return Subset(name, member, tuple(digits), mapped)
    return Sequence(name, Record("tuple", (member, mapped)) if mapped else member, None)


def _parts(rows: list[Any], slack: int, depth: int) -> tuple[Layout, ...]:
    return tuple(learn(list(column), slack, depth) for column in zip(*rows, strict=True))


def _object(cls: Any, values: list[Any], slack: int, depth: int) -> Layout:
    if issubclass(cls, tuple) and declared_fields(cls) and not has_own(cls, "__eq__"):
        return Record(cls.__qualname__, _parts(values, slack, depth))
    if not can_be_instance(cls):
        raise NoLayoutError(f"a {cls.__name__}")
    names = list(stored_attributes(values[0]))
    compared = key_fields(cls, names, is_whole=False)
    if cls.__eq__ is object.__eq__ or has_unclear_equality(cls) or any(compared.values()):
        raise NoLayoutError(f"a {cls.__name__}, which is not compared just by its attributes")
    fields = [*map(stored_attributes, values)]
    if not names or any(each.keys() != set(names) for each in fields):
        raise NoLayoutError(f"a {cls.__name__}, whose attributes come and go")
    declared = [field.name for field in declared_fields(cls) or () if field.name in names]
    names = [*declared, *sorted(set(names) - set(declared))]
    parts = _parts([[each[name] for name in names] for each in fields], slack, depth)
    return Record(
        cls.__qualname__, parts, tuple(names), tuple(n for n in names if n not in compared)
    )
