"""The `heapq` module, which leaves a list's items in just the places that Python's does."""

import heapq
from typing import Any

from cgframe.compiler.front.registry import stands_for


def _lift(heap: list[Any], top: int, at: int) -> None:
    while at > top and heap[at] < heap[parent := (at - 1) // 2]:
        heap[at], heap[parent], at = heap[parent], heap[at], parent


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


@stands_for(heapq.nsmallest)
def smallest(n: int, iterable: Any, key: Any = None) -> list[Any]:
    return sorted(iterable, key=key)[:n] if n > 0 else []


@stands_for(heapq.nlargest)
def largest(n: int, iterable: Any, key: Any = None) -> list[Any]:
    return sorted(iterable, key=key, reverse=True)[:n] if n > 0 else []
