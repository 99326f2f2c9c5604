"""Implement `functools.cache` and `partial`."""

import functools
from typing import Any

from cgframe.compiler.front import containers, values
from cgframe.compiler.front.context import NONE_VALUE, Context, RefusalError, Value
from cgframe.compiler.front.registry import Intrinsic, helper, machine, stands_for
from cgframe.compiler.front.values import dispatch, items_of, tuple_of
from cgframe.compiler.ir import types, workspace
from cgframe.compiler.ir.types import WORD, Container, FixedTuple, FrozenSeq, Known
from cgframe.compiler.ir.workspace import INDEX, INDEX_MASK
from cgframe.compiler.library.dicts import add_pair, index_of_key
from cgframe.compiler.library.intrinsics import get_at, intrinsic, require_hashable


def _copy(t: Context, value: Value) -> Value:
    """Return a copy of all that a value holds, whose containers the rules may not change."""

    def copy(each: Value) -> Value:
        if isinstance(typ := each.type, FixedTuple):
            return tuple_of(typ.cls, [_copy(t, item) for item in items_of(each)])
        if not isinstance(typ, FrozenSeq | Container):
            return each
        item_var = t.inference.item_var(t.site("copy"))
        holder = Value(Container(typ.cls, item_var, getattr(typ, "factory", types.NONE)))
        items = containers.in_any_order(t, each, item_var) if isinstance(typ, Container) else each
        source, count = items.parts
        data = t.allocate(count, t.emit("size_of", WORD, detail=item_var))
        with t.counting(count) as index:
            item = _copy(t, values.load_item(t, source, index, containers.item_type(t, each)))
            values.store_item(t, data, index, item, containers.admit(t, holder, item.type))
        if isinstance(typ, FrozenSeq):
            item_type = types.CHAR if typ.cls is str else t.inference.item_of(item_var)
            return Value(FrozenSeq(typ.cls, item_type), (data, count))
        item_var.root.is_constant = True
        assert isinstance(holder.type, Container)
        container = containers.with_header(t, holder.type, data, count, count)
        if issubclass(typ.cls, dict):
            _copy_index(t, each, container)
        return container

    values.require_storable(value.type)
    return dispatch(t, value, copy)


def _copy_index(t: Context, source: Value, container: Value) -> None:
    with t.when(t.op("ne", mask := containers.field(t, source, INDEX_MASK), 0)):
        index = t.allocate(size := t.op("add", mask, 1))
        t.copy(index, t.op("to_pointer", containers.field(t, source, INDEX)), size)
        containers.set_field(t, container, INDEX, t.op("to_address", index))
        containers.set_field(t, container, INDEX_MASK, mask)


_copied = Intrinsic(_copy)


@helper
@Intrinsic
def frozen_copy(t: Context, value: Value) -> Value:
    """Return a copy that may not change, since Python would give later calls the same object."""
    return _copy(t, value) if types.is_mutable(value.type) else value


@Intrinsic
def _table_of(t: Context, function: Value, arguments: Value) -> Value:
    """Return a dict that lasts from call to call."""
    for argument in items_of(arguments):
        if not isinstance(argument.type, Known):  # such as the game
            require_hashable.write(t, argument)
    number = t.inference.caches.setdefault(function.type, len(t.inference.caches))
    if number >= workspace.MAX_CACHES:
        raise RefusalError(f"at most {workspace.MAX_CACHES} functions may be cached")
    address = t.op("advance", t.op("workspace"), workspace.CACHES + number * workspace.HEADER_WORDS)
    t.trace.caches.append(item_var := t.inference.item_var(t.inference.number(("cache", number))))
    return Value(Container(dict, item_var), (address,))


@intrinsic
def _change_arenas(t: Context) -> Value:
    pairs = (workspace.TOP, workspace.CACHE_TOP), (workspace.END, workspace.CACHE_END)
    for one, other in pairs:
        first, second = t.arena_word(one), t.arena_word(other)
        t.set_arena_word(one, second)
        t.set_arena_word(other, first)
    return NONE_VALUE


@helper
@machine
def call_cached(function: Any, arguments: Any) -> Any:
    table = _table_of(function, arguments)
    if (at := index_of_key(table, arguments)) < 0:
        result = function(*arguments)
        _change_arenas()
        at = len(table)
        add_pair(table, _copied(arguments), _copied(result))
        _change_arenas()
    return get_at(table, at)[1]


@stands_for(functools.cache)
def cached(function: Any, /) -> Any:
    """Cache a nested function, whose results last only as long as it does."""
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
