"""Implement dicts and defaultdicts, as pairs in the order of insertion with a hash index."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from cgframe.compiler.front import containers, schemas
from cgframe.compiler.front.constants import constant
from cgframe.compiler.front.context import NONE_VALUE, Context, Value
from cgframe.compiler.front.registry import (
    Intrinsic,
    by_cases,
    changes,
    helper,
    machine,
    method,
    recursive,
    shared,
    stands_for,
)
from cgframe.compiler.front.values import boolean
from cgframe.compiler.ir.types import LISTED, Container
from cgframe.compiler.ir.workspace import INDEX, INDEX_MASK, VERSION
from cgframe.compiler.library.comparing import hash_of, is_same, matches
from cgframe.compiler.library.frozen import frozen_copy
from cgframe.compiler.library.intrinsics import (
    MISSING,
    factory_of,
    get_at,
    has_schema,
    header,
    intrinsic,
    is_constant,
    length,
    make,
    new,
    require_hashable,
    set_at,
    set_header,
    unsupported,
    view,
)
from cgframe.compiler.library.lists import make_room
from cgframe.compiler.library.raw_memory import load, new_words, store
from cgframe.compiler.library.sequences import append, append_all, each_item
from cgframe.compiler.library.set_order import in_any_order, is_from_set, show_order, stop_for_order
from cgframe.compiler.library.sets import ITEMS, KEYS, VALUES, guarded_items
from cgframe.compiler.objects.marshalling import MAX_LINEAR_SEARCH
from cgframe.compiler.order.trace import APPEND, LOOK_UP, Effect


@machine
@shared
def index_of_key(pairs: Any, key: Any) -> int:
    """Return the index of a key's pair, or -1."""
    if length(pairs) <= MAX_LINEAR_SEARCH:
        for at in range(length(pairs)):
            if get_at(pairs, at)[0] == key:
                return at
        return -1
    slot = hash_of(key, 0)
    while number := load(header(pairs, INDEX), slot & header(pairs, INDEX_MASK)):
        if get_at(pairs, number - 1)[0] == key:
            return int(number - 1)
        slot += 1
    return -1


@machine
@shared
def _index_from(pairs: Any, first: int) -> None:
    """Enter the pairs from one on in the index. It is made anew for the first, or when it fills."""
    count, mask = length(pairs), header(pairs, INDEX_MASK)
    if count <= MAX_LINEAR_SEARCH:
        return
    if 2 * count > mask:
        first, mask = 0, (4 << count.bit_length()) - 1
        set_header(pairs, INDEX, new_words(mask + 1))
        set_header(pairs, INDEX_MASK, mask)
    index = header(pairs, INDEX)
    if first <= MAX_LINEAR_SEARCH:
        first = 0
        for slot in range(mask + 1):
            store(index, slot, 0)
    for at in range(first, count):
        slot = hash_of(get_at(pairs, at)[0], 0)
        while load(index, slot & mask):
            slot += 1
        store(index, slot & mask, at + 1)


def _find(pairs: Any, key: Any) -> int:
    require_hashable(key)
    return index_of_key(pairs, key)


@machine
def add_pair(pairs: Any, key: Any, value: Any) -> None:
    append(pairs, (key, value))
    _index_from(pairs, length(pairs) - 1)


def _remove_at(pairs: Any, at: int) -> Any:
    value = get_at(pairs, at)[1]
    make_room(pairs, at, 1, 0)
    _index_from(pairs, 0)
    return value


@method("__setitem__", dict)
def set_item(pairs: Any, key: Any, value: Any) -> None:
    if (at := _find(pairs, key)) < 0:
        add_pair(pairs, key, value)
    else:
        set_at(pairs, at, (get_at(pairs, at)[0], value))


@Intrinsic
def _looking_up(t: Context, pairs: Value, function: Value, argument: Value) -> Value:
    """Call a function of a dict, and note all that it reads of the dict as a mere look-up."""
    assert isinstance(pairs.type, Container)
    start, root = len(t.trace.effects), pairs.type.item_var.root
    result = t.call(function, pairs, argument)
    t.trace.effects[start:] = [
        Effect(LOOK_UP, root) if getattr(effect.target, "root", None) is root else effect
        for effect in t.trace.effects[start:]
    ]
    return result


@intrinsic
def _is_listed(t: Context, pairs: Value) -> Value:
    assert isinstance(pairs.type, Container)
    return boolean(t.inference.has_mark(pairs.type.item_var, LISTED))


@method("__getitem__", dict)
def get_item(pairs: Any, key: Any) -> Any:
    if (at := _looking_up(pairs, _find, key)) >= 0:
        return _looking_up(pairs, get_at, at)[1]
    if isinstance(pairs, Counter):
        return 0
    if factory_of(pairs) is None:
        raise KeyError
    value = factory_of(pairs)()
    if not is_constant(pairs):
        set_item(pairs, key, value)
        return value
    if _is_listed(pairs):  # so the key that Python adds could show
        raise NotImplementedError(
            "a missing key would be added to a defaultdict whose keys are read too; use .get"
        )
    return frozen_copy(value)


@method("get", dict)
def get(pairs: Any, key: Any, default: Any = None, /) -> Any:
    return default if (at := _find(pairs, key)) < 0 else get_at(pairs, at)[1]


@method("__contains__", dict)
def holds(pairs: Any, key: Any) -> bool:
    return _find(pairs, key) >= 0


@method("setdefault", dict)
def set_default(pairs: Any, key: Any, default: Any = None, /) -> Any:
    if (at := _find(pairs, key)) >= 0:
        return get_at(pairs, at)[1]
    add_pair(pairs, key, default)
    return default


@method("pop", dict)
def pop(pairs: Any, key: Any, default: Any = MISSING, /) -> Any:
    if (at := _find(pairs, key)) >= 0:
        return _remove_at(pairs, at)
    if default is MISSING:
        raise KeyError
    return default


@method("__delitem__", dict, Counter)
def delete_item(pairs: Any, key: Any) -> None:
    pop(pairs, key, None if isinstance(pairs, Counter) else MISSING)


@method("popitem", dict)
def pop_item(pairs: Any) -> Any:
    if not pairs:
        raise KeyError
    show_order(pairs)
    last = get_at(pairs, length(pairs) - 1)
    _remove_at(pairs, length(pairs) - 1)
    return last


@changes(APPEND)
def _set_once(pairs: Any, key: Any, value: Any) -> None:
    if (at := _find(pairs, key)) < 0:
        add_pair(pairs, key, value)
    elif not is_same(get_at(pairs, at)[1], value):
        stop_for_order()


@helper
def add_pairs(pairs: Any, source: Any) -> None:
    items = iter(source)
    for key, value in items:
        (_set_once if is_from_set(items) else set_item)(pairs, key, value)


@helper
def add_mapping(pairs: Any, source: Any) -> None:
    if not isinstance(source, dict):
        unsupported("** compiles only on a dict")
    add_pairs(pairs, each_item(source))


def update(pairs: Any, source: Any = (), /) -> None:
    if isinstance(source, dict):
        add_mapping(pairs, source)
    elif hasattr(source, "keys"):
        unsupported("only a dict compiles as a mapping; make this one a dict")
    else:
        add_pairs(pairs, source)


def _filled(pairs: Any, source: Any) -> Any:
    update(pairs, source)
    return pairs


@by_cases
def to_dict(source: Any = (), /) -> Any:
    if isinstance(source, dict) and (type(source) is dict or has_schema(source, dict)):
        return source.copy()
    return _filled(new(dict, MAX_LINEAR_SEARCH), source)


@helper
def copy_of_mapping(source: Any) -> Any:
    if not isinstance(source, dict):
        unsupported("** compiles only on a dict")
    return to_dict(source)


def _with_keywords(t: Context, pairs: Value | None, keywords: dict[str, Value]) -> Value:
    named = [(constant(t, name, written=True), value) for name, value in keywords.items()]
    return schemas.with_pairs(t, pairs, named)


@stands_for(dict)
@Intrinsic
def dict_of(t: Context, /, *source: Value, **keywords: Value) -> Value:
    return _with_keywords(t, t.use(to_dict, *source) if source or not keywords else None, keywords)


@method("update", dict)
@Intrinsic
def update_from(t: Context, pairs: Value, /, *source: Value, **keywords: Value) -> Value:
    if source:
        t.use(update, pairs, *source)
    _with_keywords(t, pairs, keywords)
    return NONE_VALUE


@stands_for(defaultdict)
def to_defaultdict(factory: Any = None, source: Any = (), /) -> Any:
    return _filled(new(defaultdict, MAX_LINEAR_SEARCH, factory), source)


@stands_for(dict.fromkeys)
def from_keys(keys: Any, value: Any = None, /) -> Any:
    return to_dict((key, value) for key in keys)


@intrinsic
def _copy_index(t: Context, twin: Value, pairs: Value) -> Value:
    containers.copy_index(t, twin, pairs, t.allocate)
    return NONE_VALUE


@method("copy", dict, Counter, defaultdict)
def copied(pairs: Any) -> Any:
    found = new(type(pairs), length(pairs), factory_of(pairs))
    append_all(found, view(tuple, in_any_order(pairs, found)))
    _copy_index(found, pairs)
    return found


@method("__or__", dict)
def merged(pairs: Any, others: Any) -> Any:
    return _filled(copied(pairs), others) if isinstance(others, dict) else NotImplemented


method("__ior__", dict)(_filled)


@method("__eq__", dict, Counter)
@recursive
def equal(pairs: Any, others: Any) -> Any:
    if not isinstance(others, dict):
        return NotImplemented
    if isinstance(pairs, Counter) and isinstance(others, Counter):
        return all(pairs[key] == others[key] for side in (pairs, others) for key in side)
    return length(pairs) == length(others) and all(
        _holds_pair(others, pair) for pair in each_item(pairs)
    )


def _holds_pair(pairs: Any, pair: Any) -> Any:
    if not (isinstance(pair, tuple) and length(pair) == 2):
        return False
    return (at := _find(pairs, get_at(pair, 0))) >= 0 and matches(
        get_at(pairs, at)[1], get_at(pair, 1)
    )


def _parts(pairs: Any, cls: Any, backwards: bool) -> Iterator[Any]:
    source = guarded_items(pairs, length(pairs), header(pairs, VERSION), backwards)
    return source if cls is ITEMS else (pair[0 if cls is KEYS else 1] for pair in source)


def _view(name: str, cls: type) -> None:
    method(name, dict)(lambda pairs: make(cls, pairs))
    method("__iter__", cls)(lambda view: _parts(get_at(view, 0), cls, False))
    method("__reversed__", cls)(lambda view: _parts(get_at(view, 0), cls, True))
    method("__len__", cls)(lambda view: length(get_at(view, 0)))


_view("keys", KEYS)
_view("values", VALUES)
_view("items", ITEMS)
method("__iter__", dict)(lambda pairs: _parts(pairs, KEYS, False))
method("__reversed__", dict)(lambda pairs: _parts(pairs, KEYS, True))
method("__contains__", KEYS)(lambda view, key: holds(get_at(view, 0), key))
method("__contains__", ITEMS)(lambda view, pair: _holds_pair(get_at(view, 0), pair))
