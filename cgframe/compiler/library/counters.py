"""Implement what a `Counter` adds to a dict."""

import heapq
from collections import Counter
from typing import Any

from cgframe.compiler.front.registry import method, stands_for
from cgframe.compiler.library.dicts import add_mapping, copied
from cgframe.compiler.library.intrinsics import new
from cgframe.compiler.objects.marshalling import MAX_LINEAR_SEARCH


def _count(counts: Any, source: Any, sign: int) -> None:
    if isinstance(source, dict):
        for key, count in source.items():
            counts[key] += sign * count
    elif source is not None:
        for key in source:
            counts[key] += sign


@stands_for(Counter)
def to_counter(source: Any = None, /) -> Any:
    counts = new(Counter, MAX_LINEAR_SEARCH)
    if isinstance(source, dict):
        add_mapping(counts, source)
    else:
        _count(counts, source, 1)
    return counts


method("update", Counter)(lambda counts, source: _count(counts, source, 1))
method("subtract", Counter)(lambda counts, source: _count(counts, source, -1))
method("total", Counter)(lambda counts: sum(counts.values()))
method("elements", Counter)(lambda counts: (key for key, n in counts.items() for _ in range(n)))


@method("most_common", Counter)
def most_common(counts: Any, n: Any = None) -> Any:
    if n is None:
        return sorted(counts.items(), key=lambda pair: pair[1], reverse=True)
    return heapq.nlargest(n, counts.items(), key=lambda pair: pair[1])


def _changed(counts: Any, others: Any, sign: int) -> Any:
    if not isinstance(others, dict):
        raise AttributeError
    _count(counts, others, sign)
    for key in [key for key, count in counts.items() if not count > 0]:
        del counts[key]
    return counts


method("__iadd__", Counter)(lambda counts, others: _changed(counts, others, 1))
method("__isub__", Counter)(lambda counts, others: _changed(counts, others, -1))


def _combined(counts: Any, others: Any, sign: int) -> Any:
    return _changed(copied(counts), others, sign) if isinstance(others, Counter) else NotImplemented


method("__add__", Counter)(lambda counts, others: _combined(counts, others, 1))
method("__sub__", Counter)(lambda counts, others: _combined(counts, others, -1))
