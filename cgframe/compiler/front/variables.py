"""Variables, whose type may change as they are assigned.

A variable has a tag, and slots for each type that it is ever given. Branches can then meet with
no code, and a read needs only to know which types are possible there.
"""

from collections.abc import Iterable, Sequence

from cgframe.compiler.front.context import (
    REFUSED,
    UNBOUND,
    Binding,
    Bindings,
    Context,
    Point,
    RefusalError,
    Scope,
    Value,
)
from cgframe.compiler.front.type_inference import Carried, Possibility
from cgframe.compiler.front.values import gather, members_of
from cgframe.compiler.ir import joins, types
from cgframe.compiler.ir.blocks import Op, Slot
from cgframe.compiler.ir.types import WORD, Closure, Int, Type, Union, widths
from cgframe.compiler.order.trace import CHANGE, READ, Variable

_CHANGED = "a variable changes its type while a generator reads it"
_FLEETING = (
    "`{}` holds an iterator or a nested function from another round of a loop, or from an inner "
    "function; make the iterator a list, or define the function before the loop"
)


def owner_of(t: Context, name: str) -> tuple[Scope, Bindings] | None:
    """The scope whose variable this is, and its variables when it made the scope within it."""
    scope, bindings = t.scope, t.scope.bindings
    while name not in scope.definition.variables and name[0] != "?":
        if scope.routine.outer is None or name in scope.definition.globals:
            return None
        scope, bindings = scope.routine.outer, scope.routine.at_creation
    return scope, bindings


def bind_parameter(t: Context, name: str, value: Value) -> None:
    t.scope.given[name] = value.type
    if name in t.scope.definition.settled and not isinstance(value.type, Union):
        t.scope.bindings = {**t.scope.bindings, name: Binding((value.type,), value)}
    else:
        assign(t, name, value)


def assign(t: Context, name: str, value: Value) -> None:
    """A name that starts with ? is the translation's own, and needs no declaring."""
    if not (found := owner_of(t, name)):
        raise RefusalError(
            f"`{name}` is outside the rules, and cannot be assigned; return the value"
        )
    scope, members = found[0], members_of(value)
    for member in members:
        _write(t, scope, name, member)
    is_union = isinstance(value.type, Union)
    t.set(_tag(scope, name), value.parts[0] if is_union else t.catalogue.tag(value.type))
    possibilities = tuple(member.type for member in members)
    scope.ever.setdefault(name, {}).update(dict.fromkeys(possibilities))
    if name in scope.definition.shared:
        t.facts.carry(Carried(scope.site, name), possibilities)
        t.trace.note(CHANGE, Variable(scope, name))
    else:
        scope.bindings = {**scope.bindings, name: Binding(possibilities, value)}
    _require_no_reading_ahead(t, scope, name, is_steady=False)


def read(t: Context, name: str, scope: Scope, bindings: Bindings) -> Value:
    if name in scope.definition.shared:
        _require_no_reading_ahead(t, scope, name, is_steady=False)
        return _read_slots(t, scope, name, (None, Carried(scope.site, name)))
    binding = bindings.get(name, UNBOUND)
    if scope is t.scope:
        _note_markers(t, binding.possibilities)
        return binding.value or _read_slots(t, scope, name, binding.possibilities)
    is_settled = name in scope.definition.settled
    value = binding.value if is_settled and binding.value else _read_outer(t, scope, name)
    _require_no_reading_ahead(t, scope, name, is_settled and not types.is_mutable(value.type))
    return value


def narrow(t: Context, name: str, value: Value) -> None:
    """A branch has shown which of its types a variable has."""
    kinds = _expanded(t, name, t.scope.bindings[name].possibilities)
    fitting = tuple(kind for kind in kinds if kind and joins.fits(kind, value.type))
    t.scope.bindings = {**t.scope.bindings, name: Binding(fitting, value)}


def enter_loop(t: Context, site: int, names: Iterable[str]) -> None:
    bindings = dict(t.scope.bindings)
    for name in names:
        bindings[name] = Binding((*bindings.get(name, UNBOUND).possibilities, Carried(site, name)))
    t.scope.bindings = bindings


def repeat_loop(t: Context, site: int, names: Iterable[str], point: Point) -> None:
    for name in names:
        t.facts.carry(Carried(site, name), point.bindings[name].possibilities)


def leave_loop(site: int, names: Iterable[str], point: Point) -> Point:
    """Mark the variables at a `break`, so that a later read shows. The marker carries no type."""
    bindings = dict(point.bindings)
    for name in names:
        possibilities, value = bindings[name]
        bindings[name] = Binding((*possibilities, Carried(~site, name)), value)
    return Point(point.block, bindings)


def at_any_time(t: Context, before: Bindings, names: Iterable[str]) -> Bindings:
    """The variables, wherever code that assigns these names may have been broken off."""
    bindings = dict(before)
    for name in names:
        earlier = before.get(name, UNBOUND).possibilities
        bindings[name] = Binding((*earlier, *t.scope.ever.get(name, ())))
    return bindings


def result_of(t: Context, returned: Value) -> Value:
    """What a function gives its caller: for an `__init__`, the object that it has built."""
    scope = t.scope
    return read(t, name, scope, scope.bindings) if (name := scope.routine.builds) else returned


def reread(t: Context, reads: Iterable[tuple[Scope, str]]) -> None:
    """Code that was translated earlier runs again here, and must allow for these types too."""
    for scope, name in list(reads):
        t.facts.carry(Carried(scope.site, name), _possible_now(t, scope, name))
        t.outer_reads.append((scope, name))


def unite_outer_reads(t: Context) -> None:
    """A tag does not tell a list of one type from a list of another, so those must be one type."""
    for scope, name in dict.fromkeys(t.outer_reads):
        alike: dict[object, Type] = {}
        for kind in scope.ever.get(name, ()):
            if isinstance(kind, Type):
                joins.join(alike.setdefault(types.shape_of(kind), kind), kind)


def _possible_now(t: Context, scope: Scope, name: str) -> tuple[Possibility, ...]:
    t.trace.note(READ, Variable(scope, name))
    if scope.is_running:
        _note_markers(t, now := scope.bindings.get(name, UNBOUND).possibilities)
        return now
    _note_markers(t, [Carried(scope.site, name)])
    return tuple(scope.ever.get(name, ()))


def _note_markers(t: Context, possibilities: Iterable[Possibility]) -> None:
    t.trace.markers.update(each for each in possibilities if isinstance(each, Carried))


def _read_outer(t: Context, scope: Scope, name: str) -> Value:
    """The code may run at any later time, so the tag is checked whatever is possible now."""
    t.outer_reads.append((scope, name))
    now = _possible_now(t, scope, name)
    rereads = Carried(scope.site, name)
    later = [kind for kind in t.facts.carried(rereads) if kind and not types.is_fleeting(kind)]
    t.facts.allowed_for(rereads, frozenset(_expanded(t, name, (None, *now, *later))))
    value = _read_slots(t, scope, name, (None, *now, *later))
    if name in scope.definition.looped and types.is_fleeting(kind := value.type):
        routine = t.closures[kind.site] if isinstance(kind, Closure) else None
        if not routine or routine.outer is not scope or routine.defaults:
            raise RefusalError(_FLEETING.format(name))
    return value


def _require_no_reading_ahead(t: Context, scope: Scope, name: str, is_steady: bool) -> None:
    if not is_steady and t.function in t.reads_ahead and scope.owner is not t.function:
        raise RefusalError(
            f"a recursive generator cannot use `{name}`, which may change; return a list instead"
        )


def _tag(scope: Scope, name: str) -> Slot:
    return scope.tags.setdefault(name, Slot(WORD, scope.owner))


def _slots(scope: Scope, name: str, kind: Type) -> list[Slot]:
    """Numbers share slots by their width, so that they can be read without the tag."""
    key = name, widths(kind) if types.is_number(kind) else types.shape_of(kind)
    if key not in scope.slots:
        scope.slots[key] = [Slot(bits, scope.owner) for bits in widths(kind)]
    return scope.slots[key]


def _write(t: Context, scope: Scope, name: str, value: Value) -> None:
    for slot, part in zip(_slots(scope, name, value.type), value.parts, strict=True):
        t.set(slot, part)
    if types.is_number(value.type):
        (own,) = widths(value.type)
        for bits in (64, 128, 256):
            if own < bits <= t.facts.precision.bits:
                t.set(_slots(scope, name, Int(bits))[0], t.resize(value.parts[0], own, bits))


def _expanded(t: Context, name: str, possibilities: Sequence[Possibility]) -> list[Type | None]:
    kinds: dict[Type | None, None] = {}
    markers = [possibility for possibility in possibilities if isinstance(possibility, Carried)]
    for possibility in possibilities:
        if isinstance(possibility, Carried):
            carried = t.facts.carried(possibility)
            if any(kind and types.is_fleeting(kind) for kind in carried):
                raise RefusalError(_FLEETING.format(name))
            kinds.update(dict.fromkeys(carried))
        else:
            kinds[possibility] = None
    for marker in markers:  # one that comes round again is refused in the next pass
        storable = frozenset(kind for kind in kinds if not (kind and types.is_fleeting(kind)))
        t.facts.allowed_for(marker, storable)
    return list(kinds)


def _read_slots(t: Context, scope: Scope, name: str, possibilities: Sequence[Possibility]) -> Value:
    possible = _expanded(t, name, possibilities)
    kinds = [kind for kind in possible if kind]
    if types.UNKNOWN in kinds:
        return REFUSED
    if not kinds:
        t.stop("NameError")
    number = joins.join_all([kind for kind in kinds if types.is_number(kind)])
    groups: dict[object, list[Type]] = {}
    for kind in kinds:
        shape = number if types.is_number(kind) else types.shape_of(kind)
        groups.setdefault(shape, []).append(kind)

    def load(group: list[Type]) -> Value:
        kind = joins.join_all(group)
        return Value(kind, tuple(map(t.get, _slots(scope, name, kind))))

    if len(groups) == 1 and None not in possible:
        return load(kinds)
    tag, cases, arms = t.get(_tag(scope, name)), {}, []
    before, otherwise = t.block, t.new_block()
    for group in groups.values():
        t.block = t.new_block()
        cases.update(dict.fromkeys(map(t.catalogue.tag, group), t.block))
        arms.append((t.here(), load(group)))
    before.switch(tag, cases, otherwise if None in possible else t.block)
    if None in possible:
        _clear_at_start(scope, name)
        t.block = otherwise
        t.stop_if(t.op("ne", tag, 0), _CHANGED)
        t.end_with_stop("NameError")
    return gather(t, arms)


def _clear_at_start(scope: Scope, name: str) -> None:
    if name not in scope.cleared and scope.start:
        scope.cleared.add(name)
        scope.start.ops.insert(0, Op("set", WORD, (0,), (), _tag(scope, name)))
