"""How the values of one type are packed into bits, chosen from samples of them."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sized
from typing import Any

from cgframe.compiler.form import types
from cgframe.compiler.form.types import CHAR, WORD, Int, Known, Member, Row, Seq, Type, Union
from cgframe.compiler.library.entries import Channel
from cgframe.compiler.objects.catalogue import Catalogue, fields_in, members_in
from cgframe.compiler.objects.marshalling import signed
from cgframe.runtime.buffers import Buffer

Path = tuple[Hashable, ...]  # from a whole value down to one of its numbers
ITEM, LENGTH, _CHOICE = "item", "length", "choice"
FIELD_WORDS = 3  # its bias, its width and its mask
_LAST = (1 << WORD - 1) - 1
_MOST_FIELDS = 1 << 14
_MOST_FIXED_LENGTH = 128
_ROW_LENGTHS = range(5)  # of the tuples that start with a type for each item


def bits_to_choose(choices: Sized) -> int:
    return max(len(choices) - 1, 0).bit_length()


class Form(Channel):
    """The code is compiled for the lengths that all samples share. Widths can change later."""

    def __init__(self, name: str, samples: list[Any], catalogue: Catalogue) -> None:
        super().__init__(types.join_all([catalogue.type_of(s, _ROW_LENGTHS) for s in samples]))
        self.name, self.samples = name, samples
        self.table = Buffer(8 * FIELD_WORDS * _MOST_FIELDS)
        self._fields: dict[Path, int] = {}
        self._surveys: dict[tuple[Type, int], list[tuple[Path, int]]] = {}
        self._lengths: dict[Type, dict[Path, int]] = {}

    def number_of(self, path: Path) -> int:
        return self._fields.setdefault(path, len(self._fields))

    def fixed_lengths(self, kind: Type) -> dict[Path, int]:
        if kind not in self._lengths:
            self._lengths[kind] = {
                path[:-1]: low
                for path, (low, high) in self._ranges(kind).items()
                if path[-1] == LENGTH and 0 < low == high <= _MOST_FIXED_LENGTH
            }
        return self._lengths[kind]

    def choose_widths(self, kind: Type) -> int:
        """Fit the fields to the samples, and give the number of words that hold any of them."""
        ranges, fixed = self._ranges(kind), self.fixed_lengths(kind)
        widths = {path: _least_bits(path, *ranges.get(path, (0, 0))) for path in self._fields}
        uses = [Counter(path for path, _ in survey) for survey in self._all_surveys(kind)]
        most = {path: max((use[path] for use in uses), default=0) for path in widths}
        choices = (sum(n for path, n in s if path[-1] == _CHOICE) for s in self._all_surveys(kind))
        needed = max(choices, default=0) + sum(
            most[path] * bits
            for path, bits in widths.items()
            if path[:-1] not in fixed or path[-1] != LENGTH
        )
        # The largest number that a word can hold is written in full.
        needed += WORD * sum(
            most[p] for p, (_, high) in ranges.items() if high == _LAST and p in most
        )
        words = max(-(-needed // WORD), 1)
        spare = words * WORD - needed
        growing = [path for path in widths if most[path] and path[-1] is not CHAR]
        while growing := [p for p in growing if widths[p] < WORD and most[p] <= spare]:
            for path in growing:  # samples seldom show the largest numbers
                if most[path] <= spare:
                    widths[path], spare = widths[path] + 1, spare - most[path]
        for path, bits in widths.items():
            low, _ = ranges.get(path, (0, 0))
            bias = low if path[-1] is CHAR else -(1 << bits - 1) if low < 0 else 0
            for at, word in enumerate((bias, bits, (1 << bits) - 1)):
                self.table.words[FIELD_WORDS * self._fields[path] + at] = signed(word)
        return words

    def _all_surveys(self, kind: Type) -> Iterator[list[tuple[Path, int]]]:
        for at, sample in enumerate(self.samples):
            if (kind, at) not in self._surveys:
                self._surveys[kind, at] = list(_numbers(sample, kind, ()))
            yield self._surveys[kind, at]

    def _ranges(self, kind: Type) -> dict[Path, tuple[int, int]]:
        seen: dict[Path, set[int]] = {}
        for survey in self._all_surveys(kind):
            for path, number in survey:
                seen.setdefault(path, set()).add(number)
        return {path: (min(numbers), max(numbers)) for path, numbers in seen.items()}


def _least_bits(path: Path, low: int, high: int) -> int:
    if path[-1] is CHAR:
        return (high - low + 1).bit_length()
    return min(max(high + 1, ~low).bit_length() + (low < 0), WORD)


def _numbers(thing: Any, kind: Type, path: Path) -> Iterator[tuple[Path, int]]:
    """Each number that packing writes, by its field; and the bits of each choice that it writes."""
    match kind:
        case Int(bits):
            yield from (((*path, shift), signed(thing >> shift)) for shift in range(0, bits, WORD))
        case types.CHAR:
            yield (*path, CHAR), ord(thing)
        case types.BOOL:
            yield (_CHOICE,), 1
        case Member(cls):
            yield (_CHOICE,), bits_to_choose(members_in(cls))
        case Row(_, items):
            for at, (field, item) in enumerate(zip(fields_in(thing), items, strict=True)):
                yield from _numbers(field, item, (*path, at))
        case Seq(_, item):
            yield (*path, LENGTH), len(thing)
            for each in thing:
                yield from _numbers(each, item, (*path, ITEM))
        case Union(members):
            yield (_CHOICE,), bits_to_choose(members)
            number = next(n for n, member in enumerate(members) if _is_member(thing, member))
            yield from _numbers(thing, members[number], (*path, number))


def _is_member(thing: object, kind: Type) -> bool:
    if isinstance(kind, Known):
        return thing is kind.thing
    if isinstance(kind, Row) and type(thing) is tuple:
        return kind.cls is tuple and len(thing) == len(kind.items)
    return type(thing) is kind.cls or (type(thing) is bool and isinstance(kind, Int))
