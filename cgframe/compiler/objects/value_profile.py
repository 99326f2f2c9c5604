"""Profile the samples of one type: the sizes that they share, and the widths to pack them in."""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from cgframe.compiler.ir import types
from cgframe.compiler.ir.types import CHAR, WORD, Channel, Type
from cgframe.compiler.objects.catalogue import Catalogue
from cgframe.compiler.objects.key_numbers import CHOICE, LENGTH, KeyNumbers, Path
from cgframe.compiler.objects.marshalling import Pointer, signed
from cgframe.compiler.objects.object_types import type_of_samples
from cgframe.runtime.buffers import Buffer

FIELD_WORDS = 3  # its bias, its width, and a mask of the bits beyond that
_MAX_FIELDS = 1 << 14
_MAX_FIXED_LENGTH = 128
_MIN_BITBOARD, _ROOMY_BITS = 20, 55


class SpeculatedShape(NamedTuple):
    """This is what all samples share. The code is compiled for it, and stops at any other value."""

    lengths: dict[Path, int]
    bitboards: dict[Path, int]  # large numbers with no sign, and how many bits they may take


def field_table() -> Pointer:
    """Return room for the widths of a profile's fields."""
    memory = Buffer(8 * FIELD_WORDS * _MAX_FIELDS)
    table = Pointer(memory.address)
    table.memory = memory
    return table


class ValueProfile(Channel):
    """This profiles the samples of a channel, and chooses the widths that pack its values.

    The widths are read at run time, so they can change without compiling again. A profile with a
    name is for values that must be fit to be keys.

    Attributes:
        is_by_value: Whether a copy of a value is equal to it. If not, a key holds the value whole,
            with the order of each dict, and with which of its parts are one object.
    """

    def __init__(self, name: str, samples: list[Any], catalogue: Catalogue) -> None:
        super().__init__(type_of_samples(catalogue, samples))
        self.name, self.samples, self.is_by_value = name, samples, True
        self._catalogue, self.table = catalogue, field_table()
        self._fields: dict[Path, int] = {}
        self._observed: dict[tuple[Hashable, int], list[tuple[Path, int]]] = {}
        self._shapes: dict[Hashable, SpeculatedShape] = {}

    def __getstate__(self) -> dict[str, object]:
        """Leave out the samples, and all that was learned from them but the type."""
        return vars(self) | {"samples": [], "_observed": {}, "_shapes": {}}

    def number_of(self, path: Path) -> int:
        return self._fields.setdefault(path, len(self._fields))

    def shape(self, typ: Type) -> SpeculatedShape:
        if (layout := self._layout(typ)) not in self._shapes:
            ranges = self._ranges(typ)
            lengths = {
                path[:-1]: low
                for path, (low, high) in ranges.items()
                if path[-1] == LENGTH and 0 < low == high <= _MAX_FIXED_LENGTH
            }
            bitboards = {p[:-1]: _room_for(p[:-1], ranges) for p in ranges if p[-1] == 0}
            bitboards = {path: bits for path, bits in bitboards.items() if bits}
            self._shapes[layout] = SpeculatedShape(lengths, bitboards)
        return self._shapes[layout]

    def choose_widths(self, typ: Type) -> int:
        """Fit the fields to the samples, and give the number of words that hold any of them."""
        ranges = self._ranges(typ)
        widths = {path: _least_bits(path, *ranges.get(path, (0, 0))) for path in self._fields}
        uses = [Counter(path for path, _ in observed) for observed in self._observations(typ)]
        most = {path: max((use[path] for use in uses), default=0) for path in widths}
        choices = (sum(n for path, n in s if path == CHOICE) for s in self._observations(typ))
        needed = max(choices, default=0) + sum(most[path] * bits for path, bits in widths.items())
        words = max(-(-needed // WORD), 1)
        spare = words * WORD - needed
        growing = [p for p in widths if most[p] and p[-1] is not CHAR and widths[p]]
        while growing := [p for p in growing if widths[p] < WORD and most[p] <= spare]:
            for path in growing:  # samples seldom show the largest numbers
                if most[path] <= spare:
                    widths[path], spare = widths[path] + 1, spare - most[path]
        self.table.words = table = self.table.memory.words[: FIELD_WORDS * len(widths)]
        for path, bits in widths.items():
            low, _ = ranges.get(path, (0, 0))
            bias = low if path[-1] is CHAR else -(1 << bits - 1) if low < 0 and bits < WORD else 0
            for at, word in enumerate((bias, bits, -1 << bits)):
                table[FIELD_WORDS * self._fields[path] + at] = signed(word)
        return words

    def first_width(self) -> int:
        """Return the bits of the first number that is packed."""
        return self.table.memory.words[1]

    def _layout(self, typ: Type) -> Hashable:
        """Return all that decides a value's numbers. What a container holds may yet widen."""
        parts = types.contents_of(typ)
        counts = self._catalogue.count_fields(), len(self._catalogue.originals)
        return *counts, *parts, *map(types.kind_of, parts)

    def _observations(self, typ: Type) -> Iterator[list[tuple[Path, int]]]:
        layout = self._layout(typ)
        for at, sample in enumerate(self.samples):
            if (layout, at) not in self._observed:
                numbers = KeyNumbers(self._catalogue, is_by_value=self.is_by_value)
                self._observed[layout, at] = list(numbers.of(sample, typ, (), not self.is_by_value))
            yield self._observed[layout, at]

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
        return min((high - low).bit_length(), WORD)
    bits = max(high, ~low).bit_length() + (low < 0)
    is_upper_word = isinstance(path[-1], int) and path[-1] >= WORD  # of a wide number
    return bits if is_upper_word else max(bits, 1)
