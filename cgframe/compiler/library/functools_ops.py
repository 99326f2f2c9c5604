"""`functools.cache` and `partial`."""

import functools
from typing import Any

from cgframe.compiler.front import containers, values
from cgframe.compiler.front.context import NOTHING, Context, RefusalError, Value
from cgframe.compiler.front.registry import Intrinsic, helper, machine, stands_for
from cgframe.compiler.front.values import dispatch, items_of, row
from cgframe.compiler.ir import types, workspace
from cgframe.compiler.ir.types import WORD, Box, Known, Row, Seq
from cgframe.compiler.ir.workspace import INDEX, INDEX_MASK
from cgframe.compiler.library.dicts import add_pair, place_of
from cgframe.compiler.library.intrinsics import intrinsic, peek, require_hashable


def _copy(t: Context, value: Value) -> Value:
    """A copy of all that a value holds, whose containers the rules may not change."""

    def copy(each: Value) -> Value:
        if isinstance(kind := each.type, Row):
            return row(kind.cls, [_copy(t, item) for item in items_of(each)])
        if not isinstance(kind, Seq | Box):
            return each
        cell = t.facts.cell(t.site("copy"))
        holder = Value(Box(kind.cls, cell, getattr(kind, "factory", types.NONE)))
        items = containers.in_any_order(t, each, cell) if isinstance(kind, Box) else each
        source, count = items.parts
        data = t.allocate(count, t.emit("size_of", WORD, detail=cell))
        with t.counting(count) as index:
            item = _copy(t, values.load_item(t, source, index, containers.item_type(t, each)))
            values.store_item(t, data, index, item, containers.admit(t, holder, item.type))
        if isinstance(kind, Seq):
            copied = types.STR if kind.cls is str else Seq(kind.cls, t.facts.item_of(cell))
            return Value(copied, (data, count))
        cell.root.is_constant = True
        assert isinstance(holder.type, Box)
        box = containers.with_header(t, holder.type, data, count, count)
        if issubclass(kind.cls, dict):
            _copy_index(t, each, box)
        return box

    values.require_lasting(value.type)
    return dispatch(t, value, copy)


def _copy_index(t: Context, source: Value, box: Value) -> None:
    with t.when(t.op("ne", mask := containers.field(t, source, INDEX_MASK), 0)):
        index = t.allocate(size := t.op("add", mask, 1))
        t.copy(index, t.op("to_pointer", containers.field(t, source, INDEX)), size)
        containers.set_field(t, box, INDEX, t.op("to_address", index))
        containers.set_field(t, box, INDEX_MASK, mask)


_copied = Intrinsic(_copy)


@helper
@Intrinsic
def kept_as_it_is(t: Context, value: Value) -> Value:
    """Python gives the same object each time, so a change to it would be seen by later calls."""
    return _copy(t, value) if types.is_mutable(value.type) else value


@Intrinsic
def _table_of(t: Context, function: Value, arguments: Value) -> Value:
    """A dict that lasts from call to call."""
    for argument in items_of(arguments):
        if not isinstance(argument.type, Known):  # such as the game
            require_hashable.write(t, argument)
    number = t.facts.caches.setdefault(function.type, len(t.facts.caches))
    if number >= workspace.MOST_CACHES:
        raise RefusalError(f"at most {workspace.MOST_CACHES} functions may be cached")
    address = t.op("advance", t.op("workspace"), workspace.CACHES + number * workspace.HEADER_WORDS)
    t.trace.caches.append(cell := t.facts.cell(t.facts.number(("cache", number))))
    return Value(Box(dict, cell), (address,))


@intrinsic
def _change_arenas(t: Context) -> Value:
    pairs = (workspace.TOP, workspace.LASTING_TOP), (workspace.END, workspace.LASTING_END)
    for one, other in pairs:
        first, second = t.arena_word(one), t.arena_word(other)
        t.set_arena_word(one, second)
        t.set_arena_word(other, first)
    return NOTHING


@helper
@machine
def remembered(function: Any, arguments: Any) -> Any:
    table = _table_of(function, arguments)
    if (at := place_of(table, arguments)) < 0:
        result = function(*arguments)
        _change_arenas()
        at = len(table)
        add_pair(table, _copied(arguments), _copied(result))
        _change_arenas()
    return peek(table, at)[1]


@stands_for(functools.cache)
def cached(function: Any, /) -> Any:
    """For a nested function, whose results last only as long as it does."""
    results: dict[Any, Any] = {}

    def ask(*arguments: Any) -> Any:
        if arguments not in results:
            results[arguments] = function(*arguments)
        return results[arguments]

    return ask


@stands_for(functools.lru_cache)
def cached_up_to(maxsize: Any = 128) -> Any:
    return cached if maxsize is None or isinstance(maxsize, int) else cached(maxsize)


@stands_for(functools.partial)
def partly_applied(function: Any, /, *first: Any) -> Any:
    return lambda *rest: function(*first, *rest)
