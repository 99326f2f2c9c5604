"""Translate variables, whose type may change as they are assigned.

A variable has a tag, and slots for each type that it is ever given. Branches can then meet with
no code, and a read needs only to know which types are possible there.
"""

from collections.abc import Iterable, Sequence

from cgframe.compiler.front import context
from cgframe.compiler.front.context import Binding, Context, RefusalError, Scope, Value
from cgframe.compiler.front.type_inference import Carried, Possibility
from cgframe.compiler.front.values import members_of, merge_arms
from cgframe.compiler.ir import joins, types
from cgframe.compiler.ir.blocks import Op, Slot
from cgframe.compiler.ir.types import WORD, Closure, Int, Type, Union, widths
from cgframe.compiler.order.trace import CHANGE, READ, Variable

_CHANGED = "a variable changes its type while a generator reads it"
_SECOND_CLASS = (
    "`{}` holds an iterator or a nested function from another round of a loop, or from an inner "
    "function; make the iterator a list, or define the function before the loop"
)


def owner_of(t: Context, name: str) -> tuple[Scope, context.Bindings] | None:
    """Return the scope that owns a variable, and its bindings when it made the inner scope."""
    scope, bindings = t.scope, t.scope.bindings
    while name not in scope.definition.variables and name[0] != "?":
        if scope.routine.outer is None or name in scope.definition.globals:
            return None
        scope, bindings = scope.routine.outer, scope.routine.at_creation
    return scope, bindings


def bind_parameter(t: Context, name: str, value: Value) -> None:
    t.scope.given[name] = value.type
    if name in t.scope.definition.assigned_once and not isinstance(value.type, Union):
        t.scope.bindings = {**t.scope.bindings, name: Binding((value.type,), value)}
    else:
        assign(t, name, value)


def assign(t: Context, name: str, value: Value) -> None:
    """Assign a variable. A name that starts with ? is the compiler's own, and is not declared."""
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
        t.inference.carry(Carried(scope.site, name), possibilities)
        t.trace.note(CHANGE, Variable(scope, name))
    else:
        scope.bindings = {**scope.bindings, name: Binding(possibilities, value)}
    _require_not_eager(t, scope, name, is_constant=False)


def read(t: Context, name: str, scope: Scope, bindings: context.Bindings) -> Value:
    if name in scope.definition.shared:
        _require_not_eager(t, scope, name, is_constant=False)
        return _read_slots(t, scope, name, (None, Carried(scope.site, name)))
    binding = bindings.get(name, context.UNBOUND)
    if scope is t.scope:
        _note_markers(t, binding.possibilities)
        return binding.value or _read_slots(t, scope, name, binding.possibilities)
    is_assigned_once = name in scope.definition.assigned_once
    value = binding.value if is_assigned_once and binding.value else _read_outer(t, scope, name)
    _require_not_eager(t, scope, name, is_assigned_once and not types.is_mutable(value.type))
    return value


def narrow(t: Context, name: str, value: Value) -> None:
    """Narrow a variable to the type that a branch has shown it to have."""
    typs = _expanded(t, name, t.scope.bindings[name].possibilities)
    fitting = tuple(typ for typ in typs if typ and joins.fits(typ, value.type))
    t.scope.bindings = {**t.scope.bindings, name: Binding(fitting, value)}


def enter_loop(t: Context, site: int, names: Iterable[str]) -> None:
    bindings = dict(t.scope.bindings)
    for name in names:
        bindings[name] = Binding(
            (*bindings.get(name, context.UNBOUND).possibilities, Carried(site, name))
        )
    t.scope.bindings = bindings


def repeat_loop(t: Context, site: int, names: Iterable[str], point: context.Point) -> None:
    for name in names:
        t.inference.carry(Carried(site, name), point.bindings[name].possibilities)


def leave_loop(site: int, names: Iterable[str], point: context.Point) -> context.Point:
    """Mark the variables at a `break`, so that a later read shows. The marker carries no type."""
    bindings = dict(point.bindings)
    for name in names:
        possibilities, value = bindings[name]
        bindings[name] = Binding((*possibilities, Carried(~site, name)), value)
    return context.Point(point.block, bindings)


def at_any_time(t: Context, before: context.Bindings, names: Iterable[str]) -> context.Bindings:
    """Return the variables, wherever code that assigns these names may have been broken off."""
    bindings = dict(before)
    for name in names:
        earlier = before.get(name, context.UNBOUND).possibilities
        bindings[name] = Binding((*earlier, *t.scope.ever.get(name, ())))
    return bindings


def result_of(t: Context, returned: Value) -> Value:
    """Return what a function gives its caller: for an `__init__`, the object that it has built."""
    scope = t.scope
    return read(t, name, scope, scope.bindings) if (name := scope.routine.builds) else returned


def reread(t: Context, reads: Iterable[tuple[Scope, str]]) -> None:
    """Allow for the present types in code that was translated earlier and runs again here."""
    for scope, name in list(reads):
        t.inference.carry(Carried(scope.site, name), _possible_now(t, scope, name))
        t.outer_reads.append((scope, name))


def unify_outer_reads(t: Context) -> None:
    """Unify the containers in each variable that a closure reads. A tag cannot tell them apart."""
    for scope, name in dict.fromkeys(t.outer_reads):
        alike: dict[object, Type] = {}
        for typ in scope.ever.get(name, ()):
            if isinstance(typ, Type):
                joins.join(alike.setdefault(types.shape_of(typ), typ), typ)


def _possible_now(t: Context, scope: Scope, name: str) -> tuple[Possibility, ...]:
    t.trace.note(READ, Variable(scope, name))
    if scope.is_running:
        _note_markers(t, now := scope.bindings.get(name, context.UNBOUND).possibilities)
        return now
    _note_markers(t, [Carried(scope.site, name)])
    return tuple(scope.ever.get(name, ()))


def _note_markers(t: Context, possibilities: Iterable[Possibility]) -> None:
    t.trace.markers.update(each for each in possibilities if isinstance(each, Carried))


def _read_outer(t: Context, scope: Scope, name: str) -> Value:
    """Read an outer scope's variable. The code may run at any later time, so it checks the tag."""
    t.outer_reads.append((scope, name))
    now = _possible_now(t, scope, name)
    rereads = Carried(scope.site, name)
    later = [typ for typ in t.inference.carried(rereads) if typ and not types.is_second_class(typ)]
    t.inference.allowed_for(rereads, frozenset(_expanded(t, name, (None, *now, *later))))
    value = _read_slots(t, scope, name, (None, *now, *later))
    if name in scope.definition.assigned_in_loop and types.is_second_class(typ := value.type):
        routine = t.closures[typ.site] if isinstance(typ, Closure) else None
        if not routine or routine.outer is not scope or routine.defaults:
            raise RefusalError(_SECOND_CLASS.format(name))
    return value


def _require_not_eager(t: Context, scope: Scope, name: str, is_constant: bool) -> None:
    if not is_constant and t.function in t.eager_generators and scope.owner is not t.function:
        raise RefusalError(
            f"a recursive generator cannot use `{name}`, which may change; return a list instead"
        )


def _tag(scope: Scope, name: str) -> Slot:
    return scope.tags.setdefault(name, Slot(WORD, scope.owner))


def _slots(scope: Scope, name: str, typ: Type) -> list[Slot]:
    """Return a variable's slots for a type. Numbers of one width share them, and need no tag."""
    key = name, widths(typ) if types.is_number(typ) else types.shape_of(typ)
    if key not in scope.slots:
        scope.slots[key] = [Slot(bits, scope.owner) for bits in widths(typ)]
    return scope.slots[key]


def _write(t: Context, scope: Scope, name: str, value: Value) -> None:
    for slot, part in zip(_slots(scope, name, value.type), value.parts, strict=True):
        t.set(slot, part)
    if types.is_number(value.type):
        (own,) = widths(value.type)
        for bits in (64, 128, 256):
            if own < bits <= t.inference.precision.bits:
                t.set(_slots(scope, name, Int(bits))[0], t.resize(value.parts[0], own, bits))


def _expanded(t: Context, name: str, possibilities: Sequence[Possibility]) -> list[Type | None]:
    typs: dict[Type | None, None] = {}
    markers = [possibility for possibility in possibilities if isinstance(possibility, Carried)]
    for possibility in possibilities:
        if isinstance(possibility, Carried):
            carried = t.inference.carried(possibility)
            if any(typ and types.is_second_class(typ) for typ in carried):
                raise RefusalError(_SECOND_CLASS.format(name))
            typs.update(dict.fromkeys(carried))
        else:
            typs[possibility] = None
    for marker in markers:  # one that comes round again is refused in the next pass
        storable = frozenset(typ for typ in typs if not (typ and types.is_second_class(typ)))
        t.inference.allowed_for(marker, storable)
    return list(typs)


def _read_slots(t: Context, scope: Scope, name: str, possibilities: Sequence[Possibility]) -> Value:
    possible = _expanded(t, name, possibilities)
    typs = [typ for typ in possible if typ]
    if types.UNKNOWN in typs:
        return context.REFUSED
    if not typs:
        t.stop("NameError")
    number = joins.join_all([typ for typ in typs if types.is_number(typ)])
    groups: dict[object, list[Type]] = {}
    for typ in typs:
        shape = number if types.is_number(typ) else types.shape_of(typ)
        groups.setdefault(shape, []).append(typ)

    def load(group: list[Type]) -> Value:
        typ = joins.join_all(group)
        return Value(typ, tuple(map(t.get, _slots(scope, name, typ))))

    if len(groups) == 1 and None not in possible:
        return load(typs)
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
    return merge_arms(t, arms)


def _clear_at_start(scope: Scope, name: str) -> None:
    if name not in scope.cleared and scope.start:
        scope.cleared.add(name)
        scope.start.ops.insert(0, Op("set", WORD, (0,), (), _tag(scope, name)))
