"""Tell containers and instances apart by where they come from, and guard all but the new ones.

Only what the present call has made may change. Anything else is a constant, the result of a cached
function, or a part of what the call was given.
"""

from cgframe.compiler.front.context import Change, Context, RefusalError, Value
from cgframe.compiler.ir import types, workspace
from cgframe.compiler.ir.blocks import Operand
from cgframe.compiler.ir.stops import CHANGES_OLD
from cgframe.compiler.ir.types import WORD, Container
from cgframe.compiler.objects.records import ABSENT

_ADVICE = "change a copy, and remember results with @functools.cache"
_CONSTANT = f"this changes a list, set or dict that outlives the call; {_ADVICE}"


def origin_of(t: Context, value: Value) -> Operand:
    return t.load(value.parts[0], workspace.ORIGIN, WORD, "origin")


def set_origin(t: Context, pointer: Operand, origin: Operand) -> None:
    t.store(pointer, workspace.ORIGIN, origin, WORD, "origin")


def identity_of(t: Context, value: Value) -> Operand:
    """Return a word that no other object has. A constant may lie at two addresses."""
    origin = origin_of(t, value)
    return t.op("select", t.op("gt", origin, 0), origin, t.op("to_address", value.parts[0]))


def require_identity(t: Context, value: Value) -> None:
    """Stop at the result of a cached function, of which the code holds only a copy."""
    if isinstance(value.type, Container):
        t.stop_if(
            t.op("eq", origin_of(t, value), workspace.CACHED),
            f"`is` and deepcopy are not compiled for a cached list, set or dict {t.place}",
        )


def require_new(t: Context, value: Value) -> None:
    """Stop unless the present call has made the object, which is about to be changed."""
    if value.origin is not ABSENT:
        raise RefusalError(_CONSTANT)
    is_old = t.op("ne", origin_of(t, value), workspace.NEW)
    t.stop_if(is_old, f"{CHANGES_OLD} {t.place}; {_ADVICE}")
    if isinstance(value.type, Container):
        t.changes.append(Change(value.type.item_var, t.location, t.block, t.block.ops[-1]))


def settle_changes(t: Context) -> None:
    """Drop the checks that cannot fail, and refuse the changes that cannot pass theirs."""
    for item_var, location, block, check in t.changes:
        if types.OUTLIVES not in item_var.root.marks:
            block.ops = [op for op in block.ops if op is not check]
        elif types.MADE not in item_var.root.marks:
            t.inference.refusals.setdefault(location, _CONSTANT)
