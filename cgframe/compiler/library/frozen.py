"""Make copies that the rules may not change, of values that Python keeps from call to call."""

from cgframe.compiler.front import containers, origins, values
from cgframe.compiler.front.context import Context, RefusalError, Value
from cgframe.compiler.front.registry import Intrinsic, helper
from cgframe.compiler.front.values import dispatch, items_of, tuple_of
from cgframe.compiler.ir import types, workspace
from cgframe.compiler.ir.types import WORD, Container, FixedTuple, FrozenSeq


def _copy(t: Context, value: Value) -> Value:
    """Return a copy of all that a value holds, whose containers the rules may not change."""

    def copy(each: Value) -> Value:
        if isinstance(typ := each.type, FixedTuple):
            return tuple_of(typ.cls, [_copy(t, item) for item in items_of(each)])
        if isinstance(typ, types.Instance):
            raise RefusalError(
                f"a {typ.cls.__name__} can change, and cannot be kept from call to call; "
                "keep a tuple or a frozen dataclass"
            )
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
        assert isinstance(holder.type, Container)
        container = containers.with_header(t, holder.type, data, count, count, types.OUTLIVES)
        origins.set_origin(t, container.parts[0], workspace.CACHED)
        if issubclass(typ.cls, dict):
            containers.copy_index(t, container, each, t.allocate)
        return container

    values.require_storable(value.type)
    return dispatch(t, value, copy)


lasting_copy = Intrinsic(_copy)


@helper
@Intrinsic
def frozen_copy(t: Context, value: Value) -> Value:
    """Return a copy that may not change, since Python would give later calls the same object."""
    return _copy(t, value) if types.is_mutable(value.type) else value
