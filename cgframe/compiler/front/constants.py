"""The Python objects that compiled code reads: globals, fields, defaults and literals.

A small one that no option can change is written into the code. Any other is read from the
workspace, so that the same code serves other values of its type.
"""

import builtins
from collections.abc import Callable, Hashable
from types import BuiltinMethodType, FunctionType, MethodType, MethodWrapperType
from typing import Any

from cgframe.compiler.front.context import Context, RefusalError, Value
from cgframe.compiler.front.registry import Intrinsic
from cgframe.compiler.front.values import literal_of, row
from cgframe.compiler.ir import types, workspace
from cgframe.compiler.ir.blocks import Operand
from cgframe.compiler.ir.builder import is_within
from cgframe.compiler.ir.types import Int, Known, Member, Row, Seq, Type
from cgframe.compiler.objects.catalogue import BOXES, MisfitError, fields_in, members_in
from cgframe.compiler.objects.marshalling import Pointer, float_bits
from cgframe.compiler.objects.records import ABSENT

_WRITTEN_LENGTHS = range(17)  # of the tuples that are written into the code
_MOST_WRITTEN_PARTS = 128
_MOST_WRITTEN_LETTERS = 256


def constant(t: Context, thing: Any, *, written: bool = False) -> Value:
    if isinstance(thing, (FunctionType, Intrinsic, type)):
        return t.known(thing)
    if written and type(thing) is int and is_within(thing, types.WORD):
        return Value(types.INT, (thing,), thing)
    if isinstance(thing, MethodType):
        return row(MethodType, [t.known(thing.__func__), constant(t, thing.__self__)])
    if isinstance(thing, BuiltinMethodType | MethodWrapperType):
        if type(owner := thing.__self__) in (*BOXES, tuple, str, frozenset, int):
            unbound = getattr(type(owner), thing.__name__)
            return row(MethodType, [t.known(unbound), constant(t, owner)])
        return t.known(thing)
    kind = _type_of(t, thing, written=written)
    if isinstance(kind, Known):
        return Value(kind, (), thing)
    if written and (value := _written(t, thing, kind)):
        return value._replace(origin=thing)
    kind = _type_of(t, thing, written=False)
    return Value(kind, _load(t, thing, kind, types.widths(kind)), thing)


def pointer_to(t: Context, memory: Pointer) -> Operand:
    return _load(t, memory, types.INT, (types.POINTER,))[0]


def _load(t: Context, thing: object, kind: Type, widths: tuple[int, ...]) -> tuple[Operand, ...]:
    if id(thing) not in t.constant_places or types.is_number(kind) or kind.cls is str:
        # Equal numbers may be one object by chance, which must not shape the code.
        t.constant_places[id(thing)] = t.constant_words
        t.constants.append((thing, kind))
        t.constant_words += types.size_of(kind)
    constants = t.op("fixed", t.op("advance", t.op("workspace"), workspace.CONSTANTS))
    return t.load_all(constants, t.constant_places[id(thing)], widths, "constant")


def object_in(value: Value) -> Any:
    """The Python object that a value is sure to be, or else `ABSENT`."""
    if isinstance(value.type, Known):
        return value.type.thing
    if value.type is types.NONE:
        return None
    if value.origin is ABSENT and (number := literal_of(value)) is not None:
        return bool(number) if value.type is types.BOOL else number
    if value.origin is ABSENT and value.type.cls is tuple and value.items is not None:
        things = tuple(map(object_in, value.items))
        return ABSENT if any(thing is ABSENT for thing in things) else things
    return value.origin


def ask_python(t: Context, key: Hashable, ask: Callable[[], object]) -> Any:
    """Have Python work something out, once. Where it raises, the code stops."""
    if key not in t.facts.answers:
        try:
            t.facts.answers[key] = [ask()]
        except Exception as error:
            t.facts.answers[key] = type(error)
    answer = t.facts.answers[key]
    if not isinstance(answer, list):
        t.stop(t.reason_for(answer))
    return answer[0]


def outside_name(t: Context, function: FunctionType, name: str) -> Value:
    """What a name means in a function, if it is not a variable of the compiled code."""
    if name in function.__code__.co_freevars:
        cell = (function.__closure__ or ())[function.__code__.co_freevars.index(name)]
        thing = ask_python(t, (t.catalogue.known(cell),), lambda: cell.cell_contents)
    else:
        thing = function.__globals__.get(name, vars(builtins).get(name, ABSENT))
    if thing is ABSENT:
        t.stop("NameError")
    return constant(t, thing, written=True)


def _type_of(t: Context, thing: object, *, written: bool) -> Type:
    if (key := (id(thing), written and isinstance(thing, tuple))) not in t.facts.constant_types:
        try:
            kind = t.catalogue.type_of(thing, _WRITTEN_LENGTHS if key[1] else ())
        except MisfitError as error:
            raise RefusalError(f"a constant here {error}") from None
        t.facts.constant_types[key] = thing, kind
    kind = t.facts.constant_types[key][1]
    t.facts.need_bits(widest(kind))
    return kind


def widest(kind: Type) -> int:
    parts = types.contents_of(kind, lambda cell: cell.root.item)
    return max((part.bits for part in parts if isinstance(part, Int)), default=types.WORD)


def _written(t: Context, thing: Any, kind: Type) -> Value | None:
    match kind:
        case Int() | types.BOOL:
            return Value(kind, (int(thing),))
        case types.NONE | Known():
            return Value(kind)
        case types.CHAR:
            return Value(kind, (ord(thing),))
        case types.FLOAT:
            return Value(kind, (float_bits(thing),))
        case types.STR if len(thing) <= _MOST_WRITTEN_LETTERS:
            return Value(kind, (t.table([*map(ord, thing)]), len(thing)))
        case Seq(cls) if cls is bytes and len(thing) <= _MOST_WRITTEN_LETTERS:
            return Value(kind, (t.table(thing), len(thing)))
        case Member(cls):
            return Value(kind, (members_in(cls).index(thing),))
        case Row(cls, kinds) if len(types.widths(kind)) <= _MOST_WRITTEN_PARTS:
            items = []
            for field, item_kind in zip(fields_in(thing), kinds, strict=True):
                if not (item := _written(t, field, item_kind)):
                    return None
                items.append(item._replace(origin=field))
            return row(cls, items)
    return None
