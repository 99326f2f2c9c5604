"""The memory of sequences and containers. The library builds all their methods on this."""

from collections.abc import Sequence

from cgframe.compiler.front import values
from cgframe.compiler.front.context import Context, RefusalError, Value
from cgframe.compiler.front.values import coerce, items_of
from cgframe.compiler.ir import joins, types, workspace
from cgframe.compiler.ir.blocks import Operand
from cgframe.compiler.ir.types import CHAR, POINTER, WORD, Box, Row, Seq, Type, size_of, widths
from cgframe.compiler.ir.workspace import CAPACITY, DATA, LENGTH, VERSION
from cgframe.compiler.order.trace import CHANGE, MAKE, READ, Holder

_MOST_SELECTED = 4  # a longer row is put in memory to be indexed
_KINDS = {DATA: "data", LENGTH: "length", CAPACITY: "capacity"}


def field(t: Context, box: Value, place: int) -> Operand:
    assert isinstance(box.type, Box)
    cell, bits = box.type.cell, POINTER if place == DATA else WORD
    word = t.load(box.parts[0], place, bits, _KINDS.get(place, "extra"))
    t.trace.note(READ, cell)
    if place == DATA and issubclass(box.type.cls, Sequence) and cell not in t.trace.hidden:
        t.trace.flows.append((cell, word))
    return word


def set_field(t: Context, box: Value, place: int, word: Operand) -> None:
    bits = POINTER if place == DATA else WORD
    if place == DATA:
        t.trace.flows.append((word, holder_of(box)))
        word = t.alias(word)
    t.store(box.parts[0], place, word, bits, _KINDS.get(place, "extra"))


def holder_of(value: Value) -> Holder:
    """Return what stands for a container, an iterator or a sequence in the analysis of order."""
    if isinstance(value.type, Box):
        return value.type.cell
    return value.type if isinstance(value.type, types.Generator) else value.parts[0]


def in_any_order(t: Context, value: Value, heir: Holder | None) -> Value:
    """Return the items as a sequence whose use does not show their order, which an heir gets."""
    if not isinstance(value.type, Seq | Box):
        return value
    if heir:
        t.trace.flows.append((holder_of(value), heir))
    held = value if isinstance(value.type, Seq) else view(t, value)
    return Value(held.type, (t.alias(held.parts[0]), held.parts[1]))


def length(t: Context, value: Value) -> Operand:
    match value.type:
        case Seq():
            return value.parts[1]
        case Box():
            return field(t, value, LENGTH)
        case Row(_, items):
            return len(items)
        case types.CHAR:
            return 1
    raise _not_held(value)


def item_type(t: Context, value: Value) -> Type:
    match value.type:
        case Seq(_, item):
            return item
        case Box(_, cell):
            return t.facts.item_of(cell)
        case Row(_, items):
            return joins.join_all(items)
        case types.CHAR:
            return CHAR
    raise _not_held(value)


def _not_held(value: Value) -> RefusalError:
    if value.type is types.UNKNOWN:
        return RefusalError()
    name = types.name_of(value.type)
    return RefusalError(f"this use of a {name} does not compile; make it a plain tuple or list")


def view(t: Context, value: Value, cls: type = tuple) -> Value:
    """The items as an unchanging sequence. That of a container is good until the next change."""
    item = item_type(t, value)
    if isinstance(value.type, Box):
        return Value(Seq(cls, item), (field(t, value, DATA), field(t, value, LENGTH)))
    held = value if isinstance(value.type, Seq) else coerce(t, value, Seq(value.type.cls, item))
    return Value(Seq(cls, item), held.parts)


def window(t: Context, value: Value, start: Operand, count: Operand, cls: type) -> Value:
    whole = view(t, value, cls)
    t.trace.uses.append(whole.parts[0])
    words = t.op("mul", start, size_of(item_type(t, whole)))
    return Value(whole.type, (t.op("advance", whole.parts[0], words), count))


def position(t: Context, value: Value, index: Operand) -> Operand:
    """An index from the front, once it is seen to be in range."""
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


def peek(t: Context, value: Value, index: Operand) -> Value:
    """The item at an index that is known to be in range."""
    if value.type is CHAR:
        return value
    if isinstance(value.type, Row) and isinstance(index, int):
        t.stop_if(not 0 <= index < len(value.type.items), "IndexError")
        return items_of(value)[index]
    item = item_type(t, value)
    if isinstance(value.type, Row) and (items := items_of(value)):
        is_written = all(isinstance(part, int) for part in value.parts)
        if types.is_fleeting(item) or (len(items) <= _MOST_SELECTED and not is_written):
            return _selected(t, [coerce(t, each, item) for each in items], index)
    data = field(t, value, DATA) if isinstance(value.type, Box) else view(t, value).parts[0]
    return values.load_item(t, data, index, item)


def _selected(t: Context, items: list[Value], index: Operand) -> Value:
    kind, parts = items[0].type, items[0].parts
    for number, item in enumerate(items[1:], 1):
        is_it = t.op("eq", index, number)
        parts = tuple(
            t.op("select", is_it, new, old, bits=bits)
            for new, old, bits in zip(item.parts, parts, widths(kind), strict=True)
        )
    return Value(kind, parts)


def admit(t: Context, box: Value, item: Type) -> Type:
    """Make the container's type hold this item too, and give the type that its items have."""
    assert isinstance(box.type, Box)
    values.require_lasting(item)
    joins.widen_items(box.type.cell, item)
    return t.facts.item_of(box.type.cell)


def note_change(t: Context, box: Value) -> None:
    if not isinstance(box.type, Box):
        raise _not_held(box)
    t.changes.append((box.type.cell, t.place))
    t.trace.note(CHANGE, box.type.cell)


def poke(t: Context, box: Value, index: Operand, value: Value) -> None:
    note_change(t, box)
    held = coerce(t, value, item := admit(t, box, value.type))
    values.store_item(t, field(t, box, DATA), index, held, item)


def paste(t: Context, box: Value, index: Operand, source: Value) -> None:
    """Overwrite items from an index on. The source may be a view of the same container."""
    note_change(t, box)
    item = admit(t, box, item_type(t, source))
    data, count = coerce(t, view(t, source), Seq(tuple, item)).parts
    target = t.op("advance", field(t, box, DATA), t.op("mul", index, size_of(item)))
    t.copy(target, data, t.op("mul", count, size_of(item)), "move")


def resize(t: Context, box: Value, count: Operand) -> None:
    """New items have no value until they are written."""
    note_change(t, box)
    assert isinstance(box.type, Box)
    with t.when(t.op("gt", count, field(t, box, CAPACITY)), rarely=True):
        size, old = t.emit("size_of", WORD, detail=box.type.cell), field(t, box, LENGTH)
        capacity = t.op("add", count, t.op("add", old, 4))
        data = t.allocate(capacity, size)
        t.copy(data, t.alias(field(t, box, DATA)), t.op("mul", old, size))
        set_field(t, box, DATA, data)
        set_field(t, box, CAPACITY, capacity)
    if box.type.cls is not list:  # a loop over it must notice
        is_change = t.resize(t.op("ne", count, field(t, box, LENGTH)), 1, WORD)
        set_field(t, box, VERSION, t.op("add", field(t, box, VERSION), is_change))
    set_field(t, box, LENGTH, count)


def new_box(t: Context, cls: type, capacity: Operand, factory: Type = types.NONE) -> Value:
    kind = Box(cls, t.facts.cell(t.site("container")), factory)
    data = t.allocate(capacity, t.emit("size_of", WORD, detail=kind.cell))
    return with_header(t, kind, data, 0, capacity)


def boxed(t: Context, cls: type, pieces: Sequence[Value]) -> Value:
    """A new container of the items of all the pieces."""
    kind = Box(cls, t.facts.cell(t.site("container")))
    item = joins.join_all([item_type(t, piece) for piece in pieces])
    data, count = joined(t, tuple, pieces, admit(t, Value(kind), item)).parts
    return with_header(t, kind, data, count, count)


def with_header(t: Context, kind: Box, data: Operand, count: Operand, capacity: Operand) -> Value:
    words = CAPACITY + 1 if kind.cls is list else workspace.HEADER_WORDS
    box = Value(kind, (t.allocate(words),))
    t.trace.note(MAKE, kind.cell)
    for place in range(words):
        set_field(t, box, place, {DATA: data, LENGTH: count, CAPACITY: capacity}.get(place, 0))
    return box


def joined(t: Context, cls: type, pieces: Sequence[Value], item: Type | None = None) -> Value:
    """A new sequence of the items of all the pieces."""
    item = item or (CHAR if cls is str else joins.join_all([item_type(t, p) for p in pieces]))
    values.require_lasting(item)
    starts: list[Operand] = [0]
    for piece in pieces:
        starts.append(t.op("add", starts[-1], length(t, piece)))
    data = t.allocate(starts[-1], size := size_of(item))
    result = t.alias(data)
    for start, piece in zip(starts, pieces, strict=False):
        if isinstance(piece.type, Row) or piece.type is CHAR:
            for offset, value in enumerate([piece] if piece.type is CHAR else items_of(piece)):
                values.store_item(t, data, t.op("add", start, offset), value, item)
        else:
            viewed = view(t, in_any_order(t, piece, result))
            source, count = coerce(t, viewed, Seq(tuple, item)).parts
            target = t.op("advance", data, t.op("mul", start, size))
            t.copy(target, source, t.op("mul", count, size))
    return Value(Seq(cls, item), (result, starts[-1]))
