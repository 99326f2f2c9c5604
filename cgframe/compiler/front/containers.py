"""Read and write the memory of sequences and containers. The library's methods build on this."""

from collections.abc import Callable, Sequence

from cgframe.compiler.front import origins, values
from cgframe.compiler.front.context import Context, RefusalError, Value
from cgframe.compiler.front.values import coerce, items_of
from cgframe.compiler.ir import joins, types, workspace
from cgframe.compiler.ir.blocks import Operand
from cgframe.compiler.ir.types import WORD, Container, FixedTuple, FrozenSeq, Type
from cgframe.compiler.ir.workspace import CAPACITY, DATA, INDEX, INDEX_MASK, LENGTH, ORIGIN, VERSION
from cgframe.compiler.objects.schemas import Schema
from cgframe.compiler.order.trace import CHANGE, MAKE, READ, Holder

_MAX_SELECTED = 4  # a longer tuple is put in memory to be indexed
_REGIONS = {ORIGIN: "origin", DATA: "data", LENGTH: "length", CAPACITY: "capacity"}


def field(t: Context, container: Value, offset: int) -> Operand:
    if not isinstance(container.type, Container):
        raise _not_held(t, container)
    item_var, bits = container.type.item_var, types.POINTER if offset == DATA else WORD
    word = t.load(container.parts[0], offset, bits, _REGIONS.get(offset, "extra"))
    t.trace.note(READ, item_var)
    is_ordered = issubclass(container.type.cls, Sequence)
    if offset == DATA and is_ordered and item_var not in t.trace.hidden:
        t.trace.flows.append((item_var, word))
    return word


def set_field(t: Context, container: Value, offset: int, word: Operand) -> None:
    bits = types.POINTER if offset == DATA else WORD
    if offset == DATA:
        t.trace.flows.append((word, holder_of(container)))
        word = t.alias(word)
    t.store(container.parts[0], offset, word, bits, _REGIONS.get(offset, "extra"))


def holder_of(value: Value) -> Holder:
    """Return what stands for a container, an iterator or a sequence in the analysis of order."""
    if isinstance(value.type, Container):
        return value.type.item_var
    return value.type if isinstance(value.type, types.Generator) else value.parts[0]


def in_any_order(t: Context, value: Value, successor: Holder | None) -> Value:
    """Return the items as a sequence whose use does not show their order, but passes it on."""
    if not isinstance(value.type, FrozenSeq | Container):
        return value
    if successor:
        t.trace.flows.append((holder_of(value), successor))
    held = value if isinstance(value.type, FrozenSeq) else view(t, value)
    return Value(held.type, (t.alias(held.parts[0]), held.parts[1]))


def length(t: Context, value: Value) -> Operand:
    match value.type:
        case FrozenSeq():
            return value.parts[1]
        case Container():
            return field(t, value, LENGTH)
        case FixedTuple(_, items):
            return len(items)
        case types.CHAR:
            return 1
    raise _not_held(t, value)


def item_type(t: Context, value: Value) -> Type:
    match value.type:
        case FrozenSeq(_, item):
            return item
        case Container(_, item_var):
            return t.inference.item_of(item_var)
        case FixedTuple(_, items):
            return joins.join_all(items)
        case types.CHAR:
            return types.CHAR
    raise _not_held(t, value)


def _not_held(t: Context, value: Value) -> RefusalError:
    if issubclass(value.type.cls, Schema):
        t.catalogue.drop_schema(value.type.cls)
    if value.type is types.UNKNOWN:
        return RefusalError()
    name = types.name_of(value.type)
    return RefusalError(f"this use of a {name} does not compile; make it a plain tuple or list")


def view(t: Context, value: Value, cls: type = tuple) -> Value:
    """Return the items as a frozen sequence. A container's is good until its next change."""
    item = item_type(t, value)
    if isinstance(value.type, Container):
        return Value(FrozenSeq(cls, item), (field(t, value, DATA), field(t, value, LENGTH)))
    if not isinstance(value.type, FrozenSeq):
        value = coerce(t, value, FrozenSeq(value.type.cls, item))
    return Value(FrozenSeq(cls, item), value.parts)


def subview(t: Context, value: Value, start: Operand, count: Operand, cls: type) -> Value:
    whole = view(t, value, cls)
    t.trace.uses.append(whole.parts[0])
    words = t.op("mul", start, types.size_of(item_type(t, whole)))
    return Value(whole.type, (t.op("advance", whole.parts[0], words), count))


def position(t: Context, value: Value, index: Operand) -> Operand:
    """Check that an index is in range, and return it as counted from the front."""
    count = length(t, value)
    if isinstance(index, int):
        at = t.op("add", index, count) if index < 0 else index
        if isinstance(at, int) and isinstance(count, int):
            t.stop_if(not 0 <= at < count, "IndexError")
        else:
            t.stop_if(t.negate(t.op("below", at, count)), "IndexError")
        return at
    (slot,) = t.slots([WORD])
    t.set(slot, index)
    with t.when(t.negate(t.op("below", index, count)), rarely=True):
        t.set(slot, at := t.op("add", index, count))
        t.stop_if(t.negate(t.op("below", at, count)), "IndexError")
    return t.get(slot)


def get_at(t: Context, value: Value, index: Operand) -> Value:
    """Return the item at an index that is known to be in range."""
    if value.type is types.CHAR:
        return value
    if isinstance(value.type, FixedTuple) and isinstance(index, int):
        t.stop_if(not 0 <= index < len(value.type.items), "IndexError")
        return items_of(value)[index]
    item = item_type(t, value)
    if isinstance(value.type, FixedTuple) and (items := items_of(value)):
        is_inline = all(isinstance(part, int) for part in value.parts)
        if types.is_second_class(item) or (len(items) <= _MAX_SELECTED and not is_inline):
            return _selected(t, [coerce(t, each, item) for each in items], index)
    data = field(t, value, DATA) if isinstance(value.type, Container) else view(t, value).parts[0]
    return values.load_item(t, data, index, item)


def _selected(t: Context, items: list[Value], index: Operand) -> Value:
    typ, parts = items[0].type, items[0].parts
    for number, item in enumerate(items[1:], 1):
        is_it = t.op("eq", index, number)
        parts = tuple(
            t.op("select", is_it, new, old, bits=bits)
            for new, old, bits in zip(item.parts, parts, types.widths(typ), strict=True)
        )
    return Value(typ, parts)


def admit(t: Context, container: Value, item: Type) -> Type:
    """Make the container's type hold this item too, and give the type that its items have."""
    assert isinstance(container.type, Container)
    values.require_storable(item)
    joins.widen_items(container.type.item_var, item)
    return t.inference.item_of(container.type.item_var)


def note_change(t: Context, container: Value) -> None:
    if not isinstance(container.type, Container):
        raise _not_held(t, container)
    origins.require_new(t, container)
    t.trace.note(CHANGE, container.type.item_var)


def set_at(t: Context, container: Value, index: Operand, value: Value) -> None:
    note_change(t, container)
    held = coerce(t, value, item := admit(t, container, value.type))
    values.store_item(t, field(t, container, DATA), index, held, item)


def copy_into(t: Context, container: Value, index: Operand, source: Value) -> None:
    """Overwrite items from an index on. The source may be a view of the same container."""
    note_change(t, container)
    item = admit(t, container, item_type(t, source))
    data, count = coerce(t, view(t, source), FrozenSeq(tuple, item)).parts
    target = t.op("advance", field(t, container, DATA), t.op("mul", index, types.size_of(item)))
    t.copy(target, data, t.op("mul", count, types.size_of(item)), "move")


def resize(t: Context, container: Value, count: Operand) -> None:
    """Change a container's length. New items have no value until they are written."""
    note_change(t, container)
    assert isinstance(container.type, Container)
    with t.when(t.op("gt", count, field(t, container, CAPACITY)), rarely=True):
        size = t.emit("size_of", WORD, detail=container.type.item_var)
        old = field(t, container, LENGTH)
        capacity = t.op("add", count, t.op("add", old, 4))
        data = t.allocate(capacity, size)
        t.copy(data, t.alias(field(t, container, DATA)), t.op("mul", old, size))
        set_field(t, container, DATA, data)
        set_field(t, container, CAPACITY, capacity)
    if container.type.cls is not list:  # a loop over it must notice
        is_change = t.resize(t.op("ne", count, field(t, container, LENGTH)), 1, WORD)
        set_field(t, container, VERSION, t.op("add", field(t, container, VERSION), is_change))
    set_field(t, container, LENGTH, count)


def new_container(t: Context, cls: type, capacity: Operand, factory: Type = types.NONE) -> Value:
    typ = Container(cls, t.inference.item_var(t.site("container")), factory)
    data = t.allocate(capacity, t.emit("size_of", WORD, detail=typ.item_var))
    return with_header(t, typ, data, 0, capacity)


def container_of(t: Context, cls: type, pieces: Sequence[Value]) -> Value:
    """Return a new container of the items of all the pieces."""
    typ = Container(cls, t.inference.item_var(t.site("container")))
    item = joins.join_all([item_type(t, piece) for piece in pieces])
    data, count = concat(t, tuple, pieces, admit(t, Value(typ), item)).parts
    return with_header(t, typ, data, count, count)


def header_words(cls: type) -> int:
    return CAPACITY + 1 if cls is list else workspace.HEADER_WORDS


def with_header(
    t: Context, typ: Container, data: Operand, count: Operand, room: Operand, mark: str = types.MADE
) -> Value:
    container = Value(typ, (t.allocate(header_words(typ.cls)),))
    t.trace.note(MAKE, typ.item_var)
    typ.item_var.root.marks.add(mark)
    origins.set_origin(t, container.parts[0], workspace.NEW)
    set_header(t, container, data, count, room)
    return container


def set_header(t: Context, container: Value, data: Operand, count: Operand, room: Operand) -> None:
    for offset in range(DATA, header_words(container.type.cls)):
        set_field(t, container, offset, {DATA: data, LENGTH: count, CAPACITY: room}.get(offset, 0))


def copy_index(t: Context, twin: Value, source: Value, room: Callable[[Operand], Operand]) -> None:
    """Give a dict the index of another that has the same keys, in memory that `room` finds."""
    with t.when(t.op("ne", mask := field(t, source, INDEX_MASK), 0)):
        index = room(size := t.op("add", mask, 1))
        t.copy(index, t.op("to_pointer", field(t, source, INDEX)), size)
        set_field(t, twin, INDEX, t.op("to_address", index))
        set_field(t, twin, INDEX_MASK, mask)


def concat(t: Context, cls: type, pieces: Sequence[Value], item: Type | None = None) -> Value:
    """Return a new sequence of the items of all the pieces."""
    item = item or (types.CHAR if cls is str else joins.join_all([item_type(t, p) for p in pieces]))
    values.require_storable(item)
    starts: list[Operand] = [0]
    for piece in pieces:
        starts.append(t.op("add", starts[-1], length(t, piece)))
    data = t.allocate(starts[-1], size := types.size_of(item))
    result = t.alias(data)
    for start, piece in zip(starts, pieces, strict=False):
        if isinstance(piece.type, FixedTuple) or piece.type is types.CHAR:
            items = [piece] if piece.type is types.CHAR else items_of(piece)
            for offset, value in enumerate(items):
                values.store_item(t, data, t.op("add", start, offset), value, item)
        else:
            viewed = view(t, in_any_order(t, piece, result))
            source, count = coerce(t, viewed, FrozenSeq(tuple, item)).parts
            target = t.op("advance", data, t.op("mul", start, size))
            t.copy(target, source, t.op("mul", count, size))
    return Value(FrozenSeq(cls, item), (result, starts[-1]))
