"""Translate the Python objects that compiled code reads: globals, fields, defaults and literals.

A small one that no option can change is written into the code. Any other is read from the
workspace, so that the same code serves other values of its type.
"""

import builtins
from collections.abc import Callable, Hashable
from functools import partial
from types import BuiltinMethodType, FunctionType, MethodType, MethodWrapperType
from typing import Any

from cgframe.compiler.front.context import Context, RefusalError, Value
from cgframe.compiler.front.registry import Intrinsic
from cgframe.compiler.front.values import literal_of, tuple_of
from cgframe.compiler.ir import types, workspace
from cgframe.compiler.ir.blocks import Operand
from cgframe.compiler.ir.builder import is_within
from cgframe.compiler.ir.types import EnumMember, FixedTuple, FrozenSeq, Int, Known, Type
from cgframe.compiler.objects.catalogue import CONTAINERS, MarshallingError, members_in
from cgframe.compiler.objects.marshalling import Pointer, float_bits
from cgframe.compiler.objects.object_types import type_of_constant
from cgframe.compiler.objects.records import ABSENT, fields_in

_INLINE_LENGTHS = range(17)  # of the tuples that are written into the code
_MAX_INLINE_PARTS = 128
_MAX_INLINE_CHARS = 256


def constant(t: Context, obj: Any, *, written: bool = False) -> Value:
    if isinstance(obj, (FunctionType, Intrinsic, type)):
        return t.known(obj)
    if written and type(obj) is int and is_within(obj, types.WORD):
        return Value(types.INT, (obj,), obj)
    if isinstance(obj, MethodType):
        return tuple_of(MethodType, [t.known(obj.__func__), constant(t, obj.__self__)])
    if isinstance(obj, BuiltinMethodType | MethodWrapperType):
        if type(owner := obj.__self__) in (*CONTAINERS, tuple, str, frozenset, int):
            unbound = getattr(type(owner), obj.__name__)
            return tuple_of(MethodType, [t.known(unbound), constant(t, owner)])
        return t.known(obj)
    typ = _type_of(t, obj, written=written)
    if isinstance(typ, Known):
        return Value(typ, (), obj)
    if written and (value := _inlined(t, obj, typ)):
        return value._replace(origin=obj)
    typ = _type_of(t, obj, written=False)
    return Value(typ, _load(t, obj, typ, types.widths(typ)), obj)


def pointer_to(t: Context, memory: Pointer) -> Operand:
    return _load(t, memory, types.INT, (types.POINTER,))[0]


def _load(t: Context, obj: object, typ: Type, widths: tuple[int, ...]) -> tuple[Operand, ...]:
    if id(obj) not in t.constant_offsets or types.is_number(typ) or typ.cls is str:
        # Equal numbers may be one object by chance, which must not shape the code.
        t.constant_offsets[id(obj)] = t.constant_words
        t.constants.append((obj, typ))
        t.constant_words += types.size_of(typ)
    constants = t.op("fixed", t.op("advance", t.op("workspace"), workspace.CONSTANTS))
    return t.load_all(constants, t.constant_offsets[id(obj)], widths, "constant")


def object_in(value: Value) -> Any:
    """Return the Python object that a value is sure to be, or else `ABSENT`."""
    if isinstance(value.type, Known):
        return value.type.obj
    if value.type is types.NONE:
        return None
    if value.origin is ABSENT and (number := literal_of(value)) is not None:
        return bool(number) if value.type is types.BOOL else number
    if value.origin is ABSENT and value.type.cls is tuple and value.items is not None:
        objs = tuple(map(object_in, value.items))
        return ABSENT if any(obj is ABSENT for obj in objs) else objs
    return value.origin


def const_eval(t: Context, key: Hashable, ask: Callable[[], object]) -> Any:
    """Have Python work something out, once. Where it raises, the code stops."""
    if key not in t.inference.evaluated:
        try:
            t.inference.evaluated[key] = [ask()]
        except Exception as error:
            t.inference.evaluated[key] = type(error)
    answer = t.inference.evaluated[key]
    if not isinstance(answer, list):
        t.stop(t.reason_for(answer))
    return answer[0]


def compute(t: Context, call: "partial[Any]") -> object:
    """Make a call that may run the user's code, and note what came of it for the module."""
    try:
        outcome = call()
    except Exception as error:
        t.inference.computed.append((call, type(error)))
        raise
    t.inference.computed.append((call, outcome))
    return outcome


def computed(t: Context, key: Hashable, call: "partial[Any]") -> Any:
    return const_eval(t, key, lambda: compute(t, call))


def outside_name(t: Context, function: FunctionType, name: str) -> Value:
    """Return what a name means in a function, if it is not a variable of the compiled code."""
    if name in function.__code__.co_freevars:
        closure_cell = (function.__closure__ or ())[function.__code__.co_freevars.index(name)]
        obj = const_eval(t, (t.catalogue.known(closure_cell),), lambda: closure_cell.cell_contents)
    else:
        obj = function.__globals__.get(name, vars(builtins).get(name, ABSENT))
    if obj is ABSENT:
        t.stop("NameError")
    return constant(t, obj, written=True)


def _type_of(t: Context, obj: object, *, written: bool) -> Type:
    if (key := (id(obj), written and isinstance(obj, tuple))) not in t.inference.constant_types:
        try:
            typ = type_of_constant(t.catalogue, obj, _INLINE_LENGTHS if key[1] else ())
        except MarshallingError as error:
            raise RefusalError(f"a constant here {error}") from None
        t.inference.constant_types[key] = obj, typ
    typ = t.inference.constant_types[key][1]
    t.inference.need_bits(types.widest(typ))
    return typ


def _inlined(t: Context, obj: Any, typ: Type) -> Value | None:
    match typ:
        case Int() | types.BOOL:
            return Value(typ, (int(obj),))
        case types.NONE | Known():
            return Value(typ)
        case types.CHAR:
            return Value(typ, (ord(obj),))
        case types.FLOAT:
            return Value(typ, (float_bits(obj),))
        case types.STR if len(obj) <= _MAX_INLINE_CHARS:
            return Value(typ, (t.table([*map(ord, obj)]), len(obj)))
        case FrozenSeq(cls) if cls is bytes and len(obj) <= _MAX_INLINE_CHARS:
            return Value(typ, (t.table(obj), len(obj)))
        case EnumMember(cls):
            return Value(typ, (members_in(cls).index(obj),))
        case FixedTuple(cls, typs) if len(types.widths(typ)) <= _MAX_INLINE_PARTS:
            items = []
            for field, item_type in zip(fields_in(obj), typs, strict=True):
                if not (item := _inlined(t, field, item_type)):
                    return None
                items.append(item._replace(origin=field))
            return tuple_of(cls, items)
    return None
