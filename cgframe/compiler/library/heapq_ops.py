"""Implement `heapq`, leaving a list's items in just the places that Python does."""

import heapq
from typing import Any

from cgframe.compiler.front.registry import generic, stands_for
from cgframe.compiler.library.intrinsics import may_override, unsupported
from cgframe.compiler.objects.records import COMPARISONS


@generic
def _lift(heap: list[Any], top: int, at: int) -> None:
    while at > top and heap[at] < heap[parent := (at - 1) // 2]:
        heap[at], heap[parent], at = heap[parent], heap[at], parent


@generic
def _settle(heap: list[Any], top: int) -> None:
    """Sink an item all the way along the lesser children, and lift it back to where it belongs."""
    at = top
    while (child := 2 * at + 1) < len(heap):
        child += child + 1 < len(heap) and not heap[child] < heap[child + 1]
        heap[at], heap[child], at = heap[child], heap[at], child
    _lift(heap, top, at)


@stands_for(heapq.heappush)
def push(heap: list[Any], item: Any, /) -> None:
    heap.append(item)
    _lift(heap, 0, len(heap) - 1)


@stands_for(heapq.heapreplace)
def replace_least(heap: list[Any], item: Any, /) -> Any:
    least, heap[0] = heap[0], item
    _settle(heap, 0)
    return least


@stands_for(heapq.heappop)
def pop(heap: list[Any], /) -> Any:
    last = heap.pop()
    return replace_least(heap, last) if heap else last


@stands_for(heapq.heapify)
def make_heap(items: list[Any], /) -> None:
    for top in reversed(range(len(items) // 2)):
        _settle(items, top)


def _first_few(count: int, items: Any, key: Any, backwards: bool) -> list[Any]:
    """Return the first items by sorting. Python's heap agrees with that only if `==` and `<` do."""

    def score(item: Any) -> Any:
        found = item if key is None else key(item)
        if may_override(found, COMPARISONS):
            unsupported("this does not compile on a class with its own order; use sorted(...)[:n]")
        return found

    return sorted(items, key=score, reverse=backwards)[:count] if count > 0 else []


@stands_for(heapq.nsmallest)
def smallest(n: int, iterable: Any, key: Any = None) -> list[Any]:
    return _first_few(n, iterable, key, False)


@stands_for(heapq.nlargest)
def largest(n: int, iterable: Any, key: Any = None) -> list[Any]:
    return _first_few(n, iterable, key, True)
