"""Give the library its intrinsics: the memory of containers, and questions about types."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from cgframe.compiler.front import containers, displays, numbers, schemas, values
from cgframe.compiler.front.attributes import call_method, unwrap_enum
from cgframe.compiler.front.constants import object_in
from cgframe.compiler.front.context import NONE_VALUE, Context, RefusalError, Value
from cgframe.compiler.front.registry import Intrinsic
from cgframe.compiler.front.unrolling import Unrolled
from cgframe.compiler.front.values import boolean, integer, literal_of, tuple_of
from cgframe.compiler.ir import types, workspace
from cgframe.compiler.ir.blocks import Operand
from cgframe.compiler.ir.types import CHAR, INT, Container, EnumMember, FixedTuple, FrozenSeq
from cgframe.compiler.objects.object_types import part_without_key
from cgframe.compiler.objects.records import overrides

_MAX_UNROLLED = 16
MISSING: Any = object()  # an argument that was left out


def intrinsic(write: Callable[..., Value]) -> Intrinsic:
    """Make an intrinsic that is written once for each type that its arguments may have."""

    @wraps(write)
    def by_cases(t: Context, *given: Value) -> Value:
        return values.dispatch_all(t, given, lambda *each: write(t, *each))

    return Intrinsic(by_cases)


def word_of(t: Context, value: Value) -> Operand:
    return numbers.clamped(t, index_of(t, value))


def index_of(t: Context, value: Value) -> Value:
    """Return a value as `operator.index` does."""

    def convert(each: Value) -> Value:
        if types.is_number((each := unwrap_enum(t, each)).type):
            return numbers.unary(t, "pos", each)
        if issubclass(each.type.cls, int):
            raise RefusalError(f"a {types.name_of(each.type)} does not compile here; use an int")
        return call_method(t, each, "__index__")

    if (result := values.dispatch(t, value, convert)).type is types.UNKNOWN:
        raise RefusalError
    return result


@Intrinsic
def unsupported(t: Context, reason: Value) -> Value:
    raise RefusalError(object_in(reason))


@Intrinsic
def as_word(t: Context, number: Value) -> Value:
    return integer(word_of(t, number))


@Intrinsic
def is_literal(t: Context, number: Value) -> Value:
    return boolean(literal_of(number) is not None)


@Intrinsic
def is_fixed_tuple(t: Context, value: Value) -> Value:
    """Return whether it has a fixed number of items."""
    return boolean(isinstance(value.type, FixedTuple))


@Intrinsic
def is_char(t: Context, value: Value) -> Value:
    return boolean(value.type is CHAR)


@Intrinsic
def all_indexable(t: Context, sequences: Value) -> Value:
    """Return whether each item is a sequence whose items can be read by index."""
    typ = sequences.type
    typs = typ.items if isinstance(typ, FixedTuple) else [containers.item_type(t, sequences)]
    members = [member for each in typs for member in types.members_of(each)]
    return boolean(all(displays.is_indexable(Value(member)) for member in members))


@Intrinsic
def may_hold(t: Context, value: Value, cls: Value) -> Value:
    parts = types.contents_of(value.type, t.inference.item_of)
    return boolean(any(issubclass(part.cls, object_in(cls)) for part in parts))


@Intrinsic
def may_override(t: Context, value: Value, methods: Value) -> Value:
    """Tell whether the value, or anything in it, has its own version of one of these methods."""
    classes = {part.cls for part in types.contents_of(value.type, t.inference.item_of)}
    return boolean(any(overrides(cls, name) for cls in classes for name in object_in(methods)))


@Intrinsic
def may_change(t: Context, value: Value) -> Value:
    return boolean(types.is_mutable(value.type))


@intrinsic
def is_instance(t: Context, value: Value) -> Value:
    return boolean(isinstance(value.type, types.Instance))


@intrinsic
def has_schema(t: Context, value: Value, base: Value) -> Value:
    return boolean(schemas.has_schema(value, object_in(base)))


@intrinsic
def is_constant(t: Context, container: Value) -> Value:
    """Return whether a container is sure to outlive the call."""
    assert isinstance(container.type, Container)
    has_mark = partial(t.inference.has_mark, container.type.item_var)
    return boolean(has_mark(types.OUTLIVES) and not has_mark(types.MADE))


@Intrinsic
def unrolled(t: Context, count: Value) -> Value:
    """Return `range(count)`, for a loop that is unrolled if the count is a small literal."""
    if (number := literal_of(count)) is not None and number <= _MAX_UNROLLED:
        return tuple_of(Unrolled, [count])
    return tuple_of(range, [integer(0), count, integer(1)])


@Intrinsic
def make(t: Context, cls: Value, *items: Value) -> Value:
    return tuple_of(object_in(cls), items)


@Intrinsic
def map_tuple(t: Context, function: Value, items: Value) -> Value:
    """Return a tuple of a function's results, which is a fixed tuple if the given one is."""
    if isinstance(items.type, FixedTuple):
        return tuple_of(tuple, [t.call(function, item) for item in values.items_of(items)])
    return t.use(tuple, t.use(map, function, items))


@intrinsic
def length(t: Context, items: Value) -> Value:
    return integer(containers.length(t, items))


@intrinsic
def position(t: Context, items: Value, index: Value) -> Value:
    return integer(containers.position(t, items, word_of(t, index)))


@intrinsic
def get_at(t: Context, items: Value, index: Value) -> Value:
    return containers.get_at(t, items, word_of(t, index))


@Intrinsic
def set_at(t: Context, container: Value, index: Value, item: Value) -> Value:
    containers.set_at(t, container, word_of(t, index), item)
    return NONE_VALUE


@intrinsic
def copy_into(t: Context, container: Value, index: Value, items: Value) -> Value:
    containers.copy_into(t, container, word_of(t, index), items)
    return NONE_VALUE


@intrinsic
def resize(t: Context, container: Value, count: Value) -> Value:
    containers.resize(t, container, word_of(t, count))
    return NONE_VALUE


@intrinsic
def view(t: Context, cls: Value, items: Value) -> Value:
    """Return the items as a tuple, string or frozenset that shares their memory."""
    held = containers.view(t, items, object_in(cls))
    return Value(types.STR, held.parts) if held.type.cls is str else held


@intrinsic
def subview(t: Context, cls: Value, items: Value, start: Value, count: Value) -> Value:
    return containers.subview(t, items, word_of(t, start), word_of(t, count), object_in(cls))


@intrinsic
def fixed_slice(t: Context, items: Value, start: Value, step: Value, count: Value) -> Value:
    """Return a slice as a fixed tuple. The count is a literal."""
    first, stride = word_of(t, start), word_of(t, step)
    offsets = (t.op("add", first, t.op("mul", stride, n)) for n in range(literal_of(count) or 0))
    return tuple_of(tuple, [containers.get_at(t, items, offset) for offset in offsets])


@intrinsic
def concat(t: Context, cls: Value, *pieces: Value) -> Value:
    """Return a new tuple, string, list, deque or set of the items of all the pieces, in order."""
    if object_in(cls) is tuple and all(isinstance(piece.type, FixedTuple) for piece in pieces):
        return tuple_of(tuple, [item for piece in pieces for item in values.items_of(piece)])
    join = containers.concat if object_in(cls) in (tuple, str) else containers.container_of
    return join(t, object_in(cls), pieces)


@intrinsic
def new(t: Context, cls: Value, capacity: Value, factory: Value = NONE_VALUE) -> Value:
    if factory.parts:
        raise RefusalError("a defaultdict's factory must be a class, a function or a lambda")
    return containers.new_container(t, object_in(cls), word_of(t, capacity), factory.type)


@intrinsic
def factory_of(t: Context, container: Value) -> Value:
    assert isinstance(container.type, Container)
    return Value(container.type.factory)


@intrinsic
def header(t: Context, container: Value, offset: Value) -> Value:
    return integer(containers.field(t, container, literal_of(offset) or 0))


@intrinsic
def set_header(t: Context, container: Value, offset: Value, word: Value) -> Value:
    containers.set_field(t, container, literal_of(offset) or 0, word.parts[0])
    return NONE_VALUE


@intrinsic
def drop_first(t: Context, container: Value) -> Value:
    count = t.op("sub", containers.length(t, container), 1)
    rest = containers.subview(t, container, 1, count, tuple)
    containers.resize(t, container, rest.parts[1])
    containers.set_field(t, container, workspace.DATA, rest.parts[0])
    capacity = containers.field(t, container, workspace.CAPACITY)
    containers.set_field(t, container, workspace.CAPACITY, t.op("sub", capacity, 1))
    return NONE_VALUE


@intrinsic
def from_code(t: Context, code: Value) -> Value:
    return Value(CHAR, (word_of(t, code),))


@intrinsic
def rank(t: Context, value: Value) -> Value:
    return integer(t.catalogue.rank(value.type.cls, object_in(value)))


@intrinsic
def raw_key(t: Context, value: Value) -> Value:
    """Return what tells a value from others of its rank: a number, or a tuple."""
    match (value := unwrap_enum(t, value)).type:
        case FixedTuple():
            return tuple_of(tuple, values.items_of(value))
        case types.CHAR:
            return tuple_of(tuple, [integer(value.parts[0])])
        case FrozenSeq(cls) if cls is str:
            return Value(FrozenSeq(tuple, INT), value.parts)
        case FrozenSeq() | Container():
            return containers.view(t, value)
        case EnumMember():
            return integer(value.parts[0])
    return value if types.is_number(value.type) else integer(0)


@intrinsic
def require_hashable(t: Context, value: Value) -> Value:
    if _is_unhashable(value.type):
        t.stop("TypeError")
    if part := part_without_key(value.type):
        raise RefusalError(
            f"a {types.name_of(part)} does not compile in a set or as a key; use integers, "
            "strings, tuples, frozensets, enums, and frozen records that compare by their fields"
        )
    return NONE_VALUE


def _is_unhashable(typ: types.Type) -> bool:
    holds_one = isinstance(typ, FixedTuple) and any(map(_is_unhashable, typ.items))
    return typ.cls.__hash__ is None or holds_one


@Intrinsic
def is_narrow(t: Context, number: Value) -> Value:
    return boolean(number.type == INT)
