"""Translate displays of tuples, lists, sets and dicts, f-strings, and unpacking with `*`."""

import ast
from collections import deque
from collections.abc import Callable, Sequence

from cgframe.compiler.front import containers, schemas
from cgframe.compiler.front.attributes import find
from cgframe.compiler.front.constants import constant
from cgframe.compiler.front.context import REFUSED, Context, Value
from cgframe.compiler.front.registry import is_library_method
from cgframe.compiler.front.values import dispatch, integer, items_of, tuple_of
from cgframe.compiler.ir import types
from cgframe.compiler.ir.types import Container, FixedTuple, FrozenSeq


def is_indexable(value: Value) -> bool:
    """Return whether looping over it would just read its items from memory, in order."""
    if isinstance(value.type, FixedTuple):
        cls = value.type.cls
        return issubclass(cls, tuple) and is_library_method(find(cls, "__iter__"))
    is_array = isinstance(value.type, FrozenSeq | Container)
    return is_array and value.type.cls in (tuple, str, list, deque)


def pieces(t: Context, nodes: Sequence[ast.expr]) -> list[Value]:
    """Return tuples and sequences that together hold a display's items."""
    found: list[Value] = []
    for node in nodes:
        inner = node.value if isinstance(node, ast.Starred) else node
        if not isinstance(inner, ast.Name | ast.Constant):
            found = _copied(t, found)
        value = t.evaluate(inner)
        if inner is node:
            value = tuple_of(tuple, [value])
        elif not is_indexable(value):
            found = _copied(t, found)
            value = t.use(tuple, value)
        found.append(value)
    return found


def _copied(t: Context, found: list[Value]) -> list[Value]:
    """Copy the containers, since what comes next may change them before their items are taken."""
    return [containers.concat(t, tuple, [p]) if isinstance(p.type, Container) else p for p in found]


def tuple_display(t: Context, node: ast.Tuple | ast.Set) -> Value:
    found = pieces(t, node.elts)
    if all(isinstance(piece.type, FixedTuple) for piece in found):
        return tuple_of(tuple, [item for piece in found for item in items_of(piece)])
    return containers.concat(t, tuple, found)


def list_display(t: Context, node: ast.List) -> Value:
    if not node.elts:
        return t.use(list)
    found = pieces(t, node.elts)
    if all(isinstance(piece.type, FixedTuple) for piece in found):
        items = [item for piece in found for item in items_of(piece)]
        if not t.scope.is_trusted and (result := schemas.as_list(t, items)):
            return result
    return containers.container_of(t, list, found)


def set_display(t: Context, node: ast.Set) -> Value:
    return t.use(set, tuple_display(t, node))


def dict_display(t: Context, node: ast.Dict) -> Value:
    result: Value | None = None
    pairs: list[tuple[Value, Value]] = []
    for key, value in zip(node.keys, node.values, strict=True):
        if key is not None:
            pairs.append((t.evaluate(key), t.evaluate(value)))
        elif result or pairs:
            result, pairs = schemas.with_pairs(t, result, pairs), []
            t.use("add_mapping", result, t.evaluate(value))
        else:
            result = t.use("copy_of_mapping", t.evaluate(value))
    return schemas.with_pairs(t, result, pairs)


def formatted_string(t: Context, node: ast.JoinedStr) -> Value:
    texts = [t.evaluate(part) for part in node.values]
    return texts[0] if len(texts) == 1 else containers.concat(t, str, texts)


def formatted_value(t: Context, node: ast.FormattedValue) -> Value:
    value, spec = t.evaluate(node.value), node.format_spec
    if node.conversion != -1:
        value = t.use({"s": str, "r": repr, "a": ascii}[chr(node.conversion)], value)
    return t.use(format, value, t.evaluate(spec) if spec else constant(t, "", written=True))


def arguments(
    t: Context, nodes: Sequence[ast.expr], evaluate_keywords: Callable[[], None]
) -> tuple[list[Value], Value | None]:
    """Return a call's positional arguments, with a tuple from any `*` of unknown length on."""
    if not any(isinstance(node, ast.Starred) for node in nodes):
        plain = [*map(t.evaluate, nodes)]
        evaluate_keywords()
        return plain, None
    match nodes:
        case [ast.Starred(lone)]:  # Python reads its items only after the keywords
            value = t.evaluate(lone)
            evaluate_keywords()
            found = [value if is_indexable(value) else t.use(tuple, value)]
        case _:
            found = _copied(t, pieces(t, nodes))
            evaluate_keywords()
    given: list[Value] = []
    while found and not isinstance(found[0].type, FrozenSeq | Container):
        piece = found.pop(0)
        given += [REFUSED] if piece.type is types.UNKNOWN else items_of(piece)
    return given, containers.concat(t, tuple, found) if found else None


def unpack(t: Context, value: Value, count: int, star: int | None) -> list[Value]:
    """Return values for `count` targets, of which the one at `star` takes a list of the rest."""

    def take(source: Value) -> Value:
        if schemas.has_schema(source, list):
            source = schemas.values_in(t, source)
        if not is_indexable(source):
            iterator = t.use(iter, source)
            limit = integer(count + 1 if star is None else -1)
            if (source := t.use("first_items", iterator, limit)).type is types.UNKNOWN:
                return REFUSED
        if star is None:
            t.stop_if(t.op("ne", containers.length(t, source), count), "ValueError")
            return tuple_of(tuple, [containers.get_at(t, source, index) for index in range(count)])
        spare = t.op("sub", containers.length(t, source), count - 1)
        t.stop_if(t.op("lt", spare, 0), "ValueError")
        if isinstance(source.type, FixedTuple):
            assert isinstance(spare, int)
            middle = tuple_of(tuple, items_of(source)[star : star + spare])
        else:
            middle = containers.subview(t, source, star, spare, tuple)
        before = [containers.get_at(t, source, index) for index in range(star)]
        indexes = (t.op("add", spare, index) for index in range(star, count - 1))
        after = [containers.get_at(t, source, index) for index in indexes]
        return tuple_of(tuple, [*before, containers.container_of(t, list, [middle]), *after])

    taken = dispatch(t, value, take)
    return [REFUSED] * count if taken.type is types.UNKNOWN else list(items_of(taken))
