"""Tell the analysis in `order/` what the library does with the order of items."""

from typing import Any

from cgframe.compiler.front import containers
from cgframe.compiler.front.context import NONE_VALUE, Context, Value
from cgframe.compiler.front.registry import Intrinsic
from cgframe.compiler.front.values import boolean, members_of
from cgframe.compiler.ir.types import Container, FrozenSeq, Generator
from cgframe.compiler.library.intrinsics import intrinsic, length, view, word_of


@intrinsic
def in_any_order(t: Context, items: Value, successor: Value | None = None) -> Value:
    """Give the items for a use to which their order means nothing, or which passes it on."""
    return containers.in_any_order(t, items, successor and containers.holder_of(successor))


@intrinsic
def ordered_as(t: Context, model: Value, items: Value) -> Value:
    """Give an iterator, or the tuple that is returned, the order of the sequence it came from."""
    items = containers.in_any_order(t, items, None)
    containers.in_any_order(t, model, containers.holder_of(items))
    return items


@intrinsic
def to_yield(t: Context, items: Value, index: Value) -> Value:
    """Give an item that the calling generator yields, and pass their order on to it."""
    passed = containers.in_any_order(t, items, Generator(t.scope.site))
    return containers.get_at(t, passed, word_of(t, index))


@intrinsic
def show_order(t: Context, items: Value) -> Value:
    t.trace.uses.append(containers.holder_of(items))
    return NONE_VALUE


@Intrinsic
def is_from_set(t: Context, items: Value) -> Value:
    """Tell whether the order of a sequence or an iterator may be arbitrary."""
    held = [v for v in members_of(items) if isinstance(v.type, FrozenSeq | Container | Generator)]
    t.trace.questions[site := t.site("order")] = [*map(containers.holder_of, held)]
    return boolean(t.inference.is_reached(site))


@intrinsic
def order_may_show(t: Context, items: Value) -> Value:
    """Take the order of these items as arbitrary, and tell whether it may reach a result."""
    t.trace.sources[site := t.site("order")] = containers.holder_of(items)
    return boolean(t.inference.is_reached(site))


@Intrinsic
def stop_for_order(t: Context) -> Value:
    t.stop(
        f"the outcome may depend on the order of a set {t.place}; "
        "take its items from sorted(...), with a key that leaves no ties"
    )


def listed(items: Any) -> Any:
    """Return a frozenset's items as a tuple, and any other sequence as it is."""
    if not isinstance(items, frozenset):
        return items
    found = in_any_order(view(tuple, items))
    if order_may_show(found) and length(found) > 1:
        stop_for_order()
    return found
