"""`**`, which compiles where the names are known while compiling."""

import ast
from collections.abc import Mapping
from functools import cache

from cgframe.compiler.front.context import Context, RefusalError, Value
from cgframe.compiler.front.values import items_of, row
from cgframe.compiler.ir import types


class _Keywords:
    names: tuple[str, ...]


@cache
def _class_for(names: tuple[str, ...]) -> type:
    return type("dict of keywords", (_Keywords,), {"names": names})


def gathered(keywords: Mapping[str, Value]) -> Value:
    """The value of a `**` parameter, which the function only passes on."""
    return row(_class_for(tuple(keywords)), list(keywords.values()))


def spread(t: Context, node: ast.expr) -> dict[str, Value]:
    match node:
        case ast.Dict(keys, values):
            found: dict[str, Value] = {}
            for key, value in zip(keys, values, strict=True):
                match key:
                    case None:
                        found |= spread(t, value)
                    case ast.Constant(str() as name):
                        found[name] = t.evaluate(value)
                    case _:
                        raise RefusalError("** compiles only with keys that are written out")
            return found
    held = t.evaluate(node)
    if held.type is types.UNKNOWN:
        raise RefusalError
    if not issubclass(held.type.cls, _Keywords):
        raise RefusalError("** compiles only on {...} and on **kwargs; name the arguments")
    return dict(zip(held.type.cls.names, items_of(held), strict=True))
