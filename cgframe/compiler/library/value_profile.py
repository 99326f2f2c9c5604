"""Profile the samples of one type: the sizes that they share, and the widths to pack them in."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sized
from typing import Any, NamedTuple

from typing_extensions import override

from cgframe.compiler.front.context import Context, RefusalError, Value
from cgframe.compiler.ir import joins, types
from cgframe.compiler.ir.types import CHAR, WORD, FixedTuple, Int, Known, Type
from cgframe.compiler.library.entries import Channel
from cgframe.compiler.objects.catalogue import Catalogue, members_in, part_without_key
from cgframe.compiler.objects.equality import ignored_fields
from cgframe.compiler.objects.marshalling import Pointer, signed
from cgframe.compiler.objects.records import fields_in, has_own
from cgframe.runtime.buffers import Buffer

Path = tuple[Hashable, ...]  # from a whole value down to one of its numbers
ITEM, LENGTH, _CHOICE = "item", "length", "choice"
FIELD_WORDS = 3  # its bias, its width, and a mask of the bits beyond that
_MAX_FIELDS = 1 << 14
_MAX_FIXED_LENGTH = 128
_MIN_BITBOARD, _ROOMY_BITS = 20, 55
_FIXED_LENGTHS = range(5)  # of the tuples that start with a type for each item


def bits_to_choose(choices: Sized) -> int:
    return max(len(choices) - 1, 0).bit_length()


class SpeculatedShape(NamedTuple):
    """This is what all samples share. The code is compiled for it, and stops at any other value."""

    lengths: dict[Path, int]
    bitboards: dict[Path, int]  # large numbers with no sign, and how many bits they may take


class ValueProfile(Channel):
    """This profiles the samples of a channel, and chooses the widths that pack its values.

    The widths are read at run time, so they can change without compiling again. A profile with a
    name is for values that must be fit to be keys.
    """

    def __init__(self, name: str, samples: list[Any], catalogue: Catalogue) -> None:
        super().__init__(joins.join_all([catalogue.type_of(s, _FIXED_LENGTHS) for s in samples]))
        self.name, self.samples = name, samples
        self._memory = Buffer(8 * FIELD_WORDS * _MAX_FIELDS)
        self.table = Pointer(self._memory.address)
        self._fields: dict[Path, int] = {}
        self._observed: dict[tuple[Type, int], list[tuple[Path, int]]] = {}
        self._shapes: dict[Type, SpeculatedShape] = {}

    @override
    def held(self, t: Context, value: Value) -> Value:
        held = super().held(t, value)
        if self.name and (part := part_without_key(held.type, is_packed=True)):
            if isinstance(part, FixedTuple) and has_own(part.cls, "__eq__") and part.cls.__hash__:
                raise RefusalError(
                    f"the {self.name} is or holds a {types.name_of(part)}, whose __eq__ does more "
                    "than compare fields of one class; write `self.a == other.a and ...`, and "
                    "hash those fields"
                )
            raise RefusalError(
                f"the {self.name} is or holds a {types.name_of(part)}; use integers, strings, "
                "tuples, frozensets, enums, and dataclasses or NamedTuples"
            )
        if held.type is types.UNKNOWN:
            raise RefusalError
        return held

    def number_of(self, path: Path) -> int:
        return self._fields.setdefault(path, len(self._fields))

    def shape(self, typ: Type) -> SpeculatedShape:
        if typ not in self._shapes:
            ranges = self._ranges(typ)
            lengths = {
                path[:-1]: low
                for path, (low, high) in ranges.items()
                if path[-1] == LENGTH and 0 < low == high <= _MAX_FIXED_LENGTH
            }
            bitboards = {p[:-1]: _room_for(p[:-1], ranges) for p in ranges if p[-1] == 0}
            bitboards = {path: bits for path, bits in bitboards.items() if bits}
            self._shapes[typ] = SpeculatedShape(lengths, bitboards)
        return self._shapes[typ]

    def choose_widths(self, typ: Type) -> int:
        """Fit the fields to the samples, and give the number of words that hold any of them."""
        ranges = self._ranges(typ)
        widths = {path: _least_bits(path, *ranges.get(path, (0, 0))) for path in self._fields}
        uses = [Counter(path for path, _ in observed) for observed in self._observations(typ)]
        most = {path: max((use[path] for use in uses), default=0) for path in widths}
        choices = (sum(n for path, n in s if path[-1] == _CHOICE) for s in self._observations(typ))
        needed = max(choices, default=0) + sum(most[path] * bits for path, bits in widths.items())
        words = max(-(-needed // WORD), 1)
        spare = words * WORD - needed
        growing = [p for p in widths if most[p] and p[-1] is not CHAR and widths[p]]
        while growing := [p for p in growing if widths[p] < WORD and most[p] <= spare]:
            for path in growing:  # samples seldom show the largest numbers
                if most[path] <= spare:
                    widths[path], spare = widths[path] + 1, spare - most[path]
        self.table.words = self._memory.words[: FIELD_WORDS * len(widths)]
        for path, bits in widths.items():
            low, _ = ranges.get(path, (0, 0))
            bias = low if path[-1] is CHAR else -(1 << bits - 1) if low < 0 and bits < WORD else 0
            for at, word in enumerate((bias, bits, -1 << bits)):
                self._memory.words[FIELD_WORDS * self._fields[path] + at] = signed(word)
        return words

    def first_width(self) -> int:
        """Return the bits of the first number that is packed."""
        return self._memory.words[1]

    def _observations(self, typ: Type) -> Iterator[list[tuple[Path, int]]]:
        for at, sample in enumerate(self.samples):
            if (typ, at) not in self._observed:
                self._observed[typ, at] = list(_numbers(sample, typ, ()))
            yield self._observed[typ, at]

    def _ranges(self, typ: Type) -> dict[Path, tuple[int, int]]:
        seen: dict[Path, set[int]] = {}
        for observed in self._observations(typ):
            for path, number in observed:
                seen.setdefault(path, set()).add(number)
        return {path: (min(numbers), max(numbers)) for path, numbers in seen.items()}


def _room_for(path: Path, ranges: dict[Path, tuple[int, int]]) -> int:
    """Return how many bits a bitboard may take, or 0. Spare bits let LLVM drop checks of shifts."""
    low, high = ranges[(*path, 0)]
    upper = [ranges[p] for shift in range(WORD, 4 * WORD, WORD) if (p := (*path, shift)) in ranges]
    if any(map(any, upper)):
        return 0
    if upper:
        return WORD
    if low < 0 or high.bit_length() < _MIN_BITBOARD:
        return 0
    return _ROOMY_BITS if high.bit_length() <= _ROOMY_BITS - 4 else WORD - 1


def _least_bits(path: Path, low: int, high: int) -> int:
    if path[-1] is CHAR:
        return (high - low).bit_length()
    bits = max(high, ~low).bit_length() + (low < 0)
    is_upper_word = isinstance(path[-1], int) and path[-1] >= WORD  # of a wide number
    return bits if is_upper_word else max(bits, 1)


def _numbers(obj: Any, typ: Type, path: Path) -> Iterator[tuple[Path, int]]:
    """Yield each number that packing writes, by its field, and the bits of each choice."""
    match typ:
        case Int(bits):
            yield from (((*path, shift), signed(obj >> shift)) for shift in range(0, bits, WORD))
        case types.CHAR:
            yield (*path, CHAR), ord(obj)
        case types.BOOL:
            yield (_CHOICE,), 1
        case types.EnumMember(cls):
            yield (_CHOICE,), bits_to_choose(members_in(cls))
        case FixedTuple(cls, items):
            for at, (field, item) in enumerate(zip(fields_in(obj), items, strict=True)):
                if at not in (ignored_fields(cls) or ()):
                    yield from _numbers(field, item, (*path, at))
        case types.FrozenSeq(_, item):
            yield (*path, LENGTH), len(obj)
            for each in obj:
                yield from _numbers(each, item, (*path, ITEM))
        case types.Union(members):
            yield (_CHOICE,), bits_to_choose(members)
            number = next(n for n, member in enumerate(members) if _is_member(obj, member))
            yield from _numbers(obj, members[number], (*path, number))


def _is_member(obj: object, typ: Type) -> bool:
    if isinstance(typ, Known):
        return obj is typ.obj
    if isinstance(typ, FixedTuple) and type(obj) is tuple:
        return typ.cls is tuple and len(obj) == len(typ.items)
    return type(obj) is typ.cls or (type(obj) is bool and isinstance(typ, Int))
