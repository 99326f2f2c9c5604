"""What the rest of the library is built on: the memory of containers, and questions about types."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from cgframe.compiler.front import containers, displays, numbers, values
from cgframe.compiler.front.attributes import call_method, plain
from cgframe.compiler.front.constants import object_in
from cgframe.compiler.front.context import NOTHING, Context, RefusalError, Value
from cgframe.compiler.front.registry import Intrinsic
from cgframe.compiler.front.statements import Unrolled
from cgframe.compiler.front.values import dispatch, dispatch_all, flag, integer, literal_of, row
from cgframe.compiler.ir import types, workspace
from cgframe.compiler.ir.blocks import Operand
from cgframe.compiler.ir.types import CHAR, INT, Box, Member, Row, Seq
from cgframe.compiler.objects.catalogue import part_without_key
from cgframe.compiler.objects.records import overrides

_MOST_UNROLLED = 16
MISSING: Any = object()  # an argument that was left out


def intrinsic(write: Callable[..., Value]) -> Intrinsic:
    """It is written once for each type that its arguments may have."""

    @wraps(write)
    def by_cases(t: Context, *given: Value) -> Value:
        return dispatch_all(t, given, lambda *each: write(t, *each))

    return Intrinsic(by_cases)


def word_of(t: Context, value: Value) -> Operand:
    return numbers.clamped(t, index_of(t, value))


def index_of(t: Context, value: Value) -> Value:
    """As `operator.index` gives it."""

    def convert(each: Value) -> Value:
        if types.is_number((each := plain(t, each)).type):
            return numbers.unary(t, "pos", each)
        if issubclass(each.type.cls, int):
            raise RefusalError(f"a {types.name_of(each.type)} does not compile here; use an int")
        return call_method(t, each, "__index__")

    if (result := dispatch(t, value, convert)).type is types.UNKNOWN:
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
    return flag(literal_of(number) is not None)


@Intrinsic
def is_row(t: Context, value: Value) -> Value:
    """Whether it has a fixed number of items."""
    return flag(isinstance(value.type, Row))


@Intrinsic
def is_char(t: Context, value: Value) -> Value:
    return flag(value.type is CHAR)


@Intrinsic
def all_laid_out(t: Context, sequences: Value) -> Value:
    """Whether each item is a sequence whose items can be read by index."""
    kind = sequences.type
    kinds = kind.items if isinstance(kind, Row) else [containers.item_type(t, sequences)]
    members = [member for each in kinds for member in types.members_of(each)]
    return flag(all(displays.is_laid_out(Value(member)) for member in members))


@Intrinsic
def may_hold(t: Context, value: Value, cls: Value) -> Value:
    parts = types.contents_of(value.type, t.facts.item_of)
    return flag(any(issubclass(part.cls, object_in(cls)) for part in parts))


@Intrinsic
def may_override(t: Context, value: Value, methods: Value) -> Value:
    """Tell whether the value, or anything in it, has its own version of one of these methods."""
    classes = {part.cls for part in types.contents_of(value.type, t.facts.item_of)}
    return flag(any(overrides(cls, name) for cls in classes for name in object_in(methods)))


@Intrinsic
def may_change(t: Context, value: Value) -> Value:
    return flag(types.is_mutable(value.type))


@intrinsic
def is_constant(t: Context, box: Value) -> Value:
    assert isinstance(box.type, Box)
    return flag(t.facts.is_constant(box.type.cell))


@Intrinsic
def unrolled(t: Context, count: Value) -> Value:
    """`range(count)`, with a literal number in each round if the count is a small literal."""
    if (number := literal_of(count)) is not None and number <= _MOST_UNROLLED:
        return row(Unrolled, [count])
    return row(range, [integer(0), count, integer(1)])


@Intrinsic
def make(t: Context, cls: Value, *items: Value) -> Value:
    return row(object_in(cls), items)


@Intrinsic
def mapped(t: Context, function: Value, items: Value) -> Value:
    """A tuple of a function's results, which keeps a type for each item if the given one does."""
    if isinstance(items.type, Row):
        return row(tuple, [t.call(function, item) for item in values.items_of(items)])
    return t.use(tuple, t.use(map, function, items))


@intrinsic
def length(t: Context, items: Value) -> Value:
    return integer(containers.length(t, items))


@intrinsic
def position(t: Context, items: Value, index: Value) -> Value:
    return integer(containers.position(t, items, word_of(t, index)))


@intrinsic
def peek(t: Context, items: Value, index: Value) -> Value:
    return containers.peek(t, items, word_of(t, index))


@Intrinsic
def poke(t: Context, box: Value, index: Value, item: Value) -> Value:
    containers.poke(t, box, word_of(t, index), item)
    return NOTHING


@intrinsic
def paste(t: Context, box: Value, index: Value, items: Value) -> Value:
    containers.paste(t, box, word_of(t, index), items)
    return NOTHING


@intrinsic
def resize(t: Context, box: Value, count: Value) -> Value:
    containers.resize(t, box, word_of(t, count))
    return NOTHING


@intrinsic
def view(t: Context, cls: Value, items: Value) -> Value:
    """The items as a tuple, string or frozenset that shares their memory."""
    held = containers.view(t, items, object_in(cls))
    return Value(types.STR, held.parts) if held.type.cls is str else held


@intrinsic
def window(t: Context, cls: Value, items: Value, start: Value, count: Value) -> Value:
    return containers.window(t, items, word_of(t, start), word_of(t, count), object_in(cls))


@intrinsic
def picked(t: Context, items: Value, start: Value, step: Value, count: Value) -> Value:
    """A tuple of fixed length. The count is a literal."""
    first, stride = word_of(t, start), word_of(t, step)
    places = (t.op("add", first, t.op("mul", stride, n)) for n in range(literal_of(count) or 0))
    return row(tuple, [containers.peek(t, items, place) for place in places])


@intrinsic
def joined(t: Context, cls: Value, *pieces: Value) -> Value:
    """A new tuple, string, list, deque or set of the items of all the pieces, in their order."""
    if object_in(cls) is tuple and all(isinstance(piece.type, Row) for piece in pieces):
        return row(tuple, [item for piece in pieces for item in values.items_of(piece)])
    join = containers.joined if object_in(cls) in (tuple, str) else containers.boxed
    return join(t, object_in(cls), pieces)


@intrinsic
def new(t: Context, cls: Value, capacity: Value, factory: Value = NOTHING) -> Value:
    if factory.parts:
        raise RefusalError("a defaultdict's factory must be a class, a function or a lambda")
    return containers.new_box(t, object_in(cls), word_of(t, capacity), factory.type)


@intrinsic
def factory_of(t: Context, box: Value) -> Value:
    assert isinstance(box.type, Box)
    return Value(box.type.factory)


@intrinsic
def header(t: Context, box: Value, place: Value) -> Value:
    return integer(containers.field(t, box, literal_of(place) or 0))


@intrinsic
def set_header(t: Context, box: Value, place: Value, word: Value) -> Value:
    containers.set_field(t, box, literal_of(place) or 0, word.parts[0])
    return NOTHING


@intrinsic
def drop_first(t: Context, box: Value) -> Value:
    rest = containers.window(t, box, 1, t.op("sub", containers.length(t, box), 1), tuple)
    containers.resize(t, box, rest.parts[1])
    containers.set_field(t, box, workspace.DATA, rest.parts[0])
    capacity = containers.field(t, box, workspace.CAPACITY)
    containers.set_field(t, box, workspace.CAPACITY, t.op("sub", capacity, 1))
    return NOTHING


@intrinsic
def from_code(t: Context, code: Value) -> Value:
    return Value(CHAR, (word_of(t, code),))


@intrinsic
def rank(t: Context, value: Value) -> Value:
    return integer(t.catalogue.rank(value.type.cls, object_in(value)))


@intrinsic
def bare(t: Context, value: Value) -> Value:
    """What tells a value from others of its rank: a number, or a tuple."""
    match (value := plain(t, value)).type:
        case Row():
            return row(tuple, values.items_of(value))
        case types.CHAR:
            return row(tuple, [integer(value.parts[0])])
        case Seq(cls) if cls is str:
            return Value(Seq(tuple, INT), value.parts)
        case Seq() | Box():
            return containers.view(t, value)
        case Member():
            return integer(value.parts[0])
    return value if types.is_number(value.type) else integer(0)


@intrinsic
def require_hashable(t: Context, value: Value) -> Value:
    if _is_unhashable(value.type):
        t.stop("TypeError")
    if part := part_without_key(value.type):
        raise RefusalError(
            f"a {types.name_of(part)} does not compile in a set or as a key; use integers, "
            "strings, tuples, frozensets, enums, and records that compare by their fields"
        )
    return NOTHING


def _is_unhashable(kind: types.Type) -> bool:
    is_row_of_them = isinstance(kind, Row) and any(map(_is_unhashable, kind.items))
    return kind.cls.__hash__ is None or is_row_of_them


@Intrinsic
def is_narrow(t: Context, number: Value) -> Value:
    return flag(number.type == INT)
