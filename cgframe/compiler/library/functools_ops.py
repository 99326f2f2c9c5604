"""Implement `functools.cache` and `partial`."""

import functools
from typing import Any

from cgframe.compiler.front.context import NONE_VALUE, Context, RefusalError, Value
from cgframe.compiler.front.registry import Intrinsic, helper, machine, stands_for
from cgframe.compiler.front.values import items_of
from cgframe.compiler.ir import workspace
from cgframe.compiler.ir.types import Container, Known
from cgframe.compiler.library.dicts import add_pair, index_of_key
from cgframe.compiler.library.frozen import lasting_copy
from cgframe.compiler.library.intrinsics import get_at, intrinsic, require_hashable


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
        add_pair(table, lasting_copy(arguments), lasting_copy(result))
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
