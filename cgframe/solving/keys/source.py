"""Write a layout as Python that compiles. This is the fast twin of its `write` and `read`.

Each part becomes two functions. `put(number, bits)` and `take(bits)` work on the key, and `rest` is
the one of them that works on the rest. Text from the layout goes in only as literals.
"""

import hashlib
import linecache
from collections.abc import Callable
from enum import Enum
from typing import Any

from cgframe.compiler.objects.records import fields_of, has_own, is_generated
from cgframe.errors import UnsupportedGameError
from cgframe.solving.keys.layouts import (
    CONTAINERS,
    UNORDERED,
    Choice,
    Classes,
    Constant,
    Integer,
    Layout,
    Record,
    Sequence,
    Subset,
    bits_to_choose,
)

_MAKERS = {name: name for name in CONTAINERS} | {"str": '"".join'}


def functions_for(layout: Layout, classes: Classes) -> tuple[Callable[..., Any], ...]:
    """Return `write(value, put, rest)`, which raises for a misfit, and `read(take, rest)`."""
    source = _Source(classes)
    number, text = source.add(layout), "\n".join(source.lines) + "\n"
    file = f"<keys {hashlib.sha256(text.encode()).hexdigest()[:16]}>"
    linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file
    exec(compile(text, file, "exec"), source.names)
    return source.names[f"write_{number}"], source.names[f"read_{number}"]


def _unless(condition: str) -> str:
    return f"if not ({condition}): raise OverflowError"


class _Source:
    """The text of the functions, and the constants that it names."""

    def __init__(self, classes: Classes) -> None:
        self._classes, self._count = classes, 0
        self.lines: list[str] = []
        self.names: dict[str, Any] = {"__name__": "keys", "Enum": Enum}

    def add(self, layout: Layout) -> int:
        """Write the two functions for a layout, and return the number in their names."""
        writing, reading = self._bodies(layout)
        self._count += 1
        self.lines.append(f"def write_{self._count}(value, put, rest):")
        self.lines += (f"    {line}" for line in (_unless(self._test(layout)), *writing))
        self.lines.append(f"def read_{self._count}(take, rest):")
        self.lines += (f"    {line}" for line in reading)
        return self._count

    def _name(self, value: object) -> str:
        self.names[name := f"CONSTANT_{len(self.names)}"] = value
        return name

    def _test(self, layout: Layout) -> str:
        """Return the condition that `accepts` tests."""
        match layout:
            case Constant(None):
                return "value is None"
            case Constant(enum=enum) if enum:
                return f"value is {self._name(layout.made(self._classes))}"
            case Constant(int() | str() as value):
                return f"not isinstance(value, Enum | float) and value == {self._name(value)}"
            case Integer():
                return "isinstance(value, int) and not isinstance(value, Enum)"
            case Choice():
                return "True"
            case Record(name) | Sequence(name) | Subset(name):
                return f"type(value) is {name if name in CONTAINERS else self._class(name)}"
        raise UnsupportedGameError("a state holds a float or a NumPy array")

    def _class(self, name: str) -> str:
        return self._name(self._classes[name])

    def _bodies(self, layout: Layout) -> tuple[list[str], list[str]]:
        match layout:
            case Constant():
                return [], [f"return {self._name(layout.made(self._classes))}"]
            case Integer(low, mask):
                puts = [f"put(number >> {at} & {(1 << n) - 1}, {n})" for at, n in layout.runs]
                takes = " | ".join(f"take({n}) << {at}" for at, n in layout.runs)
                check = _unless(f"number & {mask:d} == number")
                return [f"number = value - {low:d}", check, *puts], [f"return ({takes}) + {low:d}"]
            case Choice():
                return self._choice(layout)
            case Record():
                return self._record(layout)
            case Sequence():
                return self._sequence(layout)
            case Subset():
                return self._subset(layout)
        return [], []

    def _choice(self, choice: Choice) -> tuple[list[str], list[str]]:
        bits = bits_to_choose(len(choice.options))
        writing, reading = [], [f"number = take({bits})"]
        for number, option in enumerate(choice.options):
            writing += [f"if {self._test(option)}:", f"    put({number}, {bits})"]
            if not isinstance(option, Constant):
                writing.append(f"    write_{(inner := self.add(option))}(value, put, rest)")
                reading.append(f"if number == {number}: return read_{inner}(take, rest)")
            writing.append("    return")
        constants = [o.made(self._classes) for o in choice.options if isinstance(o, Constant)]
        last = f"return {self._name(tuple(constants))}[number]" if constants else "raise ValueError"
        return [*writing, "raise OverflowError"], [*reading, last]

    def _record(self, record: Record) -> tuple[list[str], list[str]]:
        count, names = len(record.parts), [ascii(str(name)) for name in record.names]
        is_object = bool(names) and record.type != "dict"
        writing, items = [] if is_object else [_unless(f"len(value) == {count}")], []
        for at, part in enumerate(record.parts):
            inner, key = self.add(part), names[at] if names else at
            is_apart = bool(names) and record.names[at] in record.ignored
            item = f"getattr(value, {key})" if is_object else f"value[{key}]"
            writing.append(f"write_{inner}({item}, {'rest' if is_apart else 'put'}, rest)")
            items.append(f"read_{inner}({'rest' if is_apart else 'take'}, rest)")
        if record.type == "tuple":
            return writing, [f"return ({', '.join(items)},)"]
        if record.type == "dict":
            return writing, [f"return {{{', '.join(map('{}: {}'.format, names, items))}}}"]
        cls = self._class(record.type)
        if not names or _takes_just(self._classes[record.type], record.names):
            return writing, [f"return {cls}({', '.join(items)})"]
        stores = map("object.__setattr__(made, {}, {})".format, names, items)
        return writing, [f"made = object.__new__({cls})", *stores, "return made"]

    def _sequence(self, sequence: Sequence) -> tuple[list[str], list[str]]:
        inner, length, make = self.add(sequence.item), sequence.length, _MAKERS[sequence.type]
        key = sequence.item.parts[0] if sequence.type == "dict" else sequence.item  # type: ignore[union-attr]
        if sequence.type in UNORDERED and not self._keeps_order(key):
            raise UnsupportedGameError(
                "a state holds a large set whose items do not sort as their keys do"
            )
        items = "value.items()" if sequence.type == "dict" else "value"
        loop = f"for item in {f'sorted({items})' if sequence.type in UNORDERED else items}:"
        write, read = f"    write_{inner}(item, put, rest)", f"read_{inner}(take, rest)"
        if length is None:
            reading = [
                "items = []",
                f"while take(1): items.append({read})",
                f"return {make}(items)",
            ]
            return [loop, "    put(1, 1)", write, "put(0, 1)"], reading
        reading = [f"return {make}([{read} for _ in range({length:d})])"]
        return [_unless(f"len(value) == {length:d}"), loop, write], reading

    def _keeps_order(self, layout: Layout) -> bool:
        match layout:
            case Choice(options):
                kinds = {
                    type(o.value) if isinstance(o, Constant) and not o.enum else None
                    for o in options
                }
                return kinds in ({str}, {bool})
            case Record(name, parts, ()) if name == "tuple" or not has_own(
                self._classes[name], "__lt__"
            ):
                return all(map(self._keeps_order, parts))
            case Sequence("str" | "bytes" | "tuple", item):
                return self._keeps_order(item)
        return isinstance(layout, Integer | Constant)

    def _subset(self, subset: Subset) -> tuple[list[str], list[str]]:
        members, item = self._name(subset.made(self._classes)), "member"
        writing = ["count = 0", f"for member in {members}:", "    is_in = int(member in value)"]
        writing += ["    put(is_in, 1)", "    count += is_in"]
        if subset.value:
            inner = self.add(subset.value)
            writing.append(f"    if is_in: write_{inner}(value[member], put, rest)")
            item = f"(member, read_{inner}(take, rest))"
        reading = f"return {_MAKERS[subset.type]}([{item} for member in {members} if take(1)])"
        return [*writing, _unless("count == len(value)")], [reading]


def _takes_just(cls: Any, names: tuple[str, ...]) -> bool:
    """Return whether a class is a record that is made from these fields, in this order."""
    fields = fields_of(cls) or ()
    if not is_generated(cls.__init__) or cls.__init__.__code__.co_kwonlyargcount:
        return False
    return names == tuple(field.name for field in fields if field.is_argument)
