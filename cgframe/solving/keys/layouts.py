"""Layouts, which say how a state is written as bits. They are part of table format 2.

Each part of a layout can `write` one value and `read` many. No value's bits begin another's, and
numbers, strings and tuples of them keep their order.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum
from functools import cached_property
from typing import Any, TypeAlias

import attrs
import numpy as np

from cgframe.game.snapshots import fields_of
from cgframe.solving.keys.bits import BitReader, BitWriter, Numbers, as_keys

Classes: TypeAlias = Mapping[str, Any]
"""The game's own classes, by their qualified names. A layout holds only the names."""

CONTAINERS: dict[str, Callable[[Any], Any]] = {
    "str": "".join,
    **{cls.__name__: cls for cls in (tuple, list, bytes, set, frozenset, dict)},
}
UNORDERED = "set", "frozenset", "dict"


class MisfitError(Exception):
    """A value has no place in a layout."""


def bits_to_choose(count: int) -> int:
    return (count - 1).bit_length()


@attrs.frozen
class Constant:
    """One value, which takes no bits: `None`, a number, a string, or an enum's member."""

    value: bool | float | str | None
    enum: str = ""  # if it names a class, the value is the name of a member

    def accepts(self, value: Any) -> bool:
        if isinstance(value, Enum):
            return type(value).__qualname__ == self.enum and value.name == self.value
        kinds = (bool, int) if type(self.value) is bool else (type(self.value),)
        return not self.enum and type(value) in kinds and value == self.value

    def write(self, value: Any, out: BitWriter) -> None:
        _require(self.accepts(value))

    def made(self, classes: Classes) -> Any:
        return classes[self.enum][self.value] if self.enum else self.value

    def read(self, source: BitReader, rows: Numbers, classes: Classes) -> list[Any]:
        return [self.made(classes)] * len(rows)


@attrs.frozen(slots=False)
class Integer:
    """A whole number. Those bits of `number - low` that are set in the mask are written."""

    low: int
    mask: int

    @cached_property
    def runs(self) -> list[tuple[int, int]]:
        """The shift and length of each run of ones in the mask, from the highest."""
        digits = f"{self.mask:b}"
        return [(len(digits) - run.end(), len(run[0])) for run in re.finditer("1{1,62}", digits)]

    def accepts(self, value: Any) -> bool:
        return type(value) in (int, bool, np.int64)

    def write(self, value: Any, out: BitWriter) -> None:
        _require(self.accepts(value) and not (number := int(value) - self.low) & ~self.mask)
        for shift, length in self.runs:
            out.put(number >> shift & (1 << length) - 1, length)

    def read(self, source: BitReader, rows: Numbers, classes: Classes) -> list[Any]:
        dtype = np.int64 if max(self.mask, abs(self.low)) < 1 << 62 else object
        numbers = np.full(len(rows), self.low, dtype)
        for shift, length in self.runs:
            numbers += source.take(length, rows).astype(dtype, copy=False) << shift
        return list(numbers.tolist())


@attrs.frozen
class Choice:
    """One of several kinds of value: the number of the first option that fits, then its bits."""

    options: tuple[Layout, ...]

    def accepts(self, value: Any) -> bool:
        return any(option.accepts(value) for option in self.options)

    def write(self, value: Any, out: BitWriter) -> None:
        for number, option in enumerate(self.options):
            if option.accepts(value):
                out.put(number, bits_to_choose(len(self.options)))
                return option.write(value, out)
        raise MisfitError

    def read(self, source: BitReader, rows: Numbers, classes: Classes) -> list[Any]:
        numbers = source.take(bits_to_choose(len(self.options)), rows)
        values = [
            iter(option.read(source, rows[numbers == number], classes))
            for number, option in enumerate(self.options)
        ]
        return [next(values[number]) for number in numbers.tolist()]


@attrs.frozen
class Record:
    """Fixed parts, each with its own layout: of a tuple, of an object, or of a dict by their names.

    Attributes:
        type: `tuple`, `dict`, or the name of a class.
        names: Of the attributes or keys. A tuple has none, even if it is a named one.
        ignored: The attributes that equality ignores. They are written apart from the key.
    """

    type: str
    parts: tuple[Layout, ...]
    names: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()

    def accepts(self, value: Any) -> bool:
        return type(value).__qualname__ == self.type

    def write(self, value: Any, out: BitWriter) -> None:
        _require(self.accepts(value))
        if not self.names:
            _require(isinstance(value, tuple) and len(value) == len(self.parts))
            for part, item in zip(self.parts, tuple.__iter__(value), strict=True):
                part.write(item, out)
            return
        fields = value if type(value) is dict else stored_attributes(value)
        _require(fields.keys() == set(self.names))
        for name, part in zip(self.names, self.parts, strict=True):
            if writer := out.rest if name in self.ignored else out:
                part.write(fields[name], writer)

    def read(self, source: BitReader, rows: Numbers, classes: Classes) -> list[Any]:
        is_ignored = [name in self.ignored for name in self.names] or [False] * len(self.parts)
        columns = [
            part.read(source.rest if is_apart else source, rows, classes)
            for part, is_apart in zip(self.parts, is_ignored, strict=True)
        ]
        tuples = _across(columns, len(rows))
        if self.type in CONTAINERS:
            return [dict(zip(self.names, t, strict=True)) for t in tuples] if self.names else tuples
        cls = classes[self.type]
        if not self.names:
            return [tuple.__new__(cls, parts) for parts in tuples]
        objects = [object.__new__(cls) for _ in tuples]
        for name, column in zip(self.names, columns, strict=True):
            for made, value in zip(objects, column, strict=True):
                object.__setattr__(made, name, value)
        return objects


@attrs.frozen
class Sequence:
    """Items with one layout. With no fixed `length`, a 1 comes before each and a 0 after the last.

    The items of a set, and the pairs of a dict, are in the order of their bits.
    """

    type: str
    item: Layout
    length: int | None

    def accepts(self, value: Any) -> bool:
        return type(value).__qualname__ == self.type

    def write(self, value: Any, out: BitWriter) -> None:
        _require(self.accepts(value) and self.length in (None, len(value)))
        if self.type in UNORDERED:
            items = value.items() if self.type == "dict" else value
            value = sorted(items, key=lambda item: digits_of(self.item, item))
        marks = int(self.length is None)
        for item in value:
            out.put(marks, marks)
            self.item.write(item, out)
        out.put(0, marks)

    def read(self, source: BitReader, rows: Numbers, classes: Classes) -> list[Any]:
        if self.length is not None:
            columns = [self.item.read(source, rows, classes) for _ in range(self.length)]
            return [*map(CONTAINERS[self.type], _across(columns, len(rows)))]
        lists: list[list[Any]] = [[] for _ in range(len(rows))]
        places = np.arange(len(rows))
        while len(places := places[source.take(1, rows[places]) == 1]):
            _append(lists, places, self.item.read(source, rows[places], classes))
        return [*map(CONTAINERS[self.type], lists)]


@attrs.frozen(slots=False)
class Subset:
    """A set or a dict of known members: for each, a bit for whether it is there, and its value.

    Attributes:
        members: Each one's bits in the layout `member`, as binary digits.
        value: That of a dict's values.
    """

    type: str
    member: Layout
    members: tuple[str, ...]
    value: Layout | None

    def accepts(self, value: Any) -> bool:
        return type(value).__qualname__ == self.type

    def write(self, value: Any, out: BitWriter) -> None:
        _require(self.accepts(value))
        held = {digits_of(self.member, member): member for member in value}
        for digits in self.members:
            out.put(digits in held, 1)
            if digits in held:
                member = held.pop(digits)
                if self.value:
                    self.value.write(value[member], out)
        _require(not held)

    def made(self, classes: Classes) -> tuple[Any, ...]:
        """Return all the members."""
        source = BitReader(as_keys([int(d.ljust(64, "0"), 2) for d in self.members], 1), 64)
        return tuple(self.member.read(source, np.arange(len(self.members)), classes))

    def read(self, source: BitReader, rows: Numbers, classes: Classes) -> list[Any]:
        lists: list[list[Any]] = [[] for _ in range(len(rows))]
        for member in self.made(classes):
            places = np.flatnonzero(source.take(1, rows))
            if self.value:
                values = self.value.read(source, rows[places], classes)
                _append(lists, places, [(member, value) for value in values])
            else:
                _append(lists, places, [member] * len(places))
        return [*map(CONTAINERS[self.type], lists)]


@attrs.frozen
class Array:
    """A NumPy array, as the list of its cells, row by row."""

    dtype: str
    shape: tuple[int, ...]
    cells: Layout

    def accepts(self, value: Any) -> bool:
        return type(value) is np.ndarray

    def write(self, value: Any, out: BitWriter) -> None:
        _require(self.accepts(value) and (value.dtype.str, value.shape) == (self.dtype, self.shape))
        self.cells.write(value.ravel().tolist(), out)

    def read(self, source: BitReader, rows: Numbers, classes: Classes) -> list[Any]:
        lists = self.cells.read(source, rows, classes)
        return [np.array(cells, self.dtype).reshape(self.shape) for cells in lists]


Layout: TypeAlias = Constant | Integer | Choice | Record | Sequence | Subset | Array
_KINDS: dict[str, Callable[..., Layout]] = {cls.__name__.lower(): cls for cls in Layout.__args__}


def to_json(layout: Any) -> Any:
    if isinstance(layout, tuple):
        return [*map(to_json, layout)]
    if not attrs.has(type(layout)):
        return layout
    fields = attrs.asdict(layout, recurse=False)
    return {"kind": type(layout).__name__.lower(), **{k: to_json(v) for k, v in fields.items()}}


def from_json(data: Any) -> Any:
    if isinstance(data, list):
        return tuple(map(from_json, data))
    if not isinstance(data, dict):
        return data
    return _KINDS[data["kind"]](**{k: from_json(v) for k, v in data.items() if k != "kind"})


def digits_of(layout: Layout, value: object) -> str:
    """Return the bits of a value, without any that equality ignores."""
    layout.write(value, out := BitWriter())
    return f"{1 << out.bits | out.number:b}"[1:]


def records_that_ignore(part: Any) -> Iterator[Record]:
    """Yield the records in a layout that have attributes which equality ignores."""
    if isinstance(part, Record) and part.ignored:
        yield part
    inner = attrs.astuple(part, recurse=False) if attrs.has(type(part)) else part
    for each in inner if isinstance(inner, tuple) else ():
        yield from records_that_ignore(each)


def stored_attributes(value: object) -> dict[str, Any]:
    """Return an object's attributes, but for those that it would work out again if need be."""
    cls = type(value)
    return {
        name: item
        for name, item in fields_of(value).items()
        if not isinstance(getattr(cls, name, None), cached_property)
    }


def _require(fits: object) -> None:
    if not fits:
        raise MisfitError


def _across(columns: list[list[Any]], rows: int) -> list[tuple[Any, ...]]:
    return list(zip(*columns, strict=True)) if columns else [()] * rows


def _append(lists: list[list[Any]], places: Numbers, items: Iterable[Any]) -> None:
    for place, item in zip(places.tolist(), items, strict=True):
        lists[place].append(item)
