"""Expressions. Every value is a 64-bit integer (flags too), a string, a tuple or a list."""

import ast
from collections.abc import Callable

from cgframe.game.model import Step
from cgframe.solvers.compiled.translation import calls, loops
from cgframe.solvers.compiled.translation.scope import Known, Scope

OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.FloorDiv: "floor_divide",
    ast.Mod: "modulo",
    ast.Pow: "power",
    ast.LShift: "shift_left",
    ast.RShift: "shift_right",
    ast.BitAnd: "bit_and",
    ast.BitOr: "bit_or",
    ast.BitXor: "bit_xor",
}
_COMPARISONS: dict[type[ast.AST], str] = {
    ast.Eq: "equal(ctx, {}, {})",
    ast.NotEq: "(not equal(ctx, {}, {}))",
    ast.Lt: "(order(ctx, {}, {}) < 0)",
    ast.LtE: "(order(ctx, {}, {}) <= 0)",
    ast.Gt: "(order(ctx, {}, {}) > 0)",
    ast.GtE: "(order(ctx, {}, {}) >= 0)",
    ast.In: "(position(ctx, {}, {}) >= 0)",
    ast.NotIn: "(position(ctx, {}, {}) < 0)",
}


def value(scope: Scope, node: ast.expr) -> str:
    if known := scope.resolve(node):
        return scope.read(known, ast.unparse(node), node)
    match node:
        case ast.Name(name):
            return scope.load(name)
        case ast.Constant(constant):
            return scope.read(Known(constant), repr(constant), node)
        case ast.UnaryOp(ast.USub(), ast.Constant(int(number))):
            return scope.read(Known(-number), str(-number), node)
        case ast.UnaryOp(ast.Not()) | ast.Compare():
            return f"number({condition(scope, node)})"
        case ast.UnaryOp(op, operand):
            function, first = {ast.USub: ("subtract", 0), ast.UAdd: ("add", 0)}.get(
                type(op), ("bit_xor", -1)
            )
            return f"{function}(ctx, {first}, {value(scope, operand)})"
        case ast.BinOp(left, op, right):
            return f"{operator(scope, op, node)}(ctx, {value(scope, left)}, {value(scope, right)})"
        case ast.BoolOp(op, [first, *others]):
            rest = ast.BoolOp(op, others) if others[1:] else others[0]
            if (tested := condition(scope, first)) in ("True", "False"):
                goes_on = (tested == "True") == isinstance(op, ast.And)
                return value(scope, rest if goes_on else first)

            def choose(inner: Scope, same: ast.expr) -> str:
                branches = (rest, same) if isinstance(op, ast.And) else (same, rest)
                return value(inner, ast.IfExp(same, *branches))

            return once(scope, first, [rest], choose)
        case ast.IfExp(test, body, orelse):
            if (tested := condition(scope, test)) in ("True", "False"):
                return value(scope, body if tested == "True" else orelse)
            return f"({value(scope, body)} if {tested} else {value(scope, orelse)})"
        case ast.Tuple(items) | ast.List(items):
            return _display(scope, items, is_list=isinstance(node, ast.List))
        case ast.ListComp():
            return loops.reduction(scope, "list", node)
        case ast.Subscript(sequence, ast.Slice() as part):
            return _slice(scope, value(scope, sequence), part)
        case ast.Subscript(sequence, index):
            return f"item(ctx, {value(scope, sequence)}, {value(scope, index)})"
        case ast.Attribute(step, name) if name in Step._fields:
            return f"step_field({value(scope, step)}, {Step._fields.index(name)})"
        case ast.Call():
            return calls.call(scope, node)
        case ast.GeneratorExp():
            raise scope.refuse("a generator must be used at once; make it a list", node)
    raise scope.refuse(f"`{ast.unparse(node)}` is outside the subset of Python that compiles", node)


def operator(scope: Scope, op: ast.operator, node: ast.AST) -> str:
    if type(op) not in OPERATORS:
        raise scope.refuse("compiled rules have only integers; divide with //", node)
    return OPERATORS[type(op)]


def condition(scope: Scope, node: ast.expr) -> str:
    """An expression for a node's truth, which is `True` or `False` if that is already known."""
    match node:
        case ast.UnaryOp(ast.Not(), operand):
            inner = condition(scope, operand)
            return {"True": "False", "False": "True"}.get(inner, f"(not {inner})")
        case ast.BoolOp(op, operands):
            word, decisive = ("and", "False") if isinstance(op, ast.And) else ("or", "True")
            parts = []
            for operand in operands:
                parts.append(condition(scope, operand))
                if parts[-1] == decisive:
                    break
            return parts[0] if len(parts) == 1 else "(" + f" {word} ".join(parts) + ")"
        case ast.Compare(left, [ast.Is() | ast.IsNot() as op], [ast.Constant(None)]) if (
            known := scope.resolve(left)
        ):
            return str((known.value is None) == isinstance(op, ast.Is))
        case ast.Compare(left, [comparison], [right]):
            if type(comparison) not in _COMPARISONS:
                raise scope.refuse("`is` compiles only to test a field for None; use ==", node)
            if isinstance(right, ast.Set) and isinstance(comparison, ast.In | ast.NotIn):
                right = ast.Tuple(right.elts)
            return _COMPARISONS[type(comparison)].format(value(scope, left), value(scope, right))
        case ast.Compare(left, ops, [middle, *rest]):

            def both(inner: Scope, first: ast.expr, second: ast.expr) -> str:
                halves = ast.Compare(first, ops[:1], [second]), ast.Compare(second, ops[1:], rest)
                return condition(inner, ast.BoolOp(ast.And(), [*halves]))

            return once(
                scope, left, [middle, *rest],
                lambda outer, first: once(
                    outer, middle, [first, *rest], lambda inner, second: both(inner, first, second)
                ),
            )  # fmt: skip
    return f"truth({value(scope, node)})"


def once(
    scope: Scope, node: ast.expr, others: list[ast.expr], use: Callable[[Scope, ast.expr], str]
) -> str:
    """An expression that uses a node's value many times, along with the other nodes.

    A call may change a list, so it is evaluated once and passed to a new function. (Numba
    miscompiles `:=`.)
    """
    if not _has_call(node):
        return use(scope, node)
    return passed(scope, value(scope, node), others, use)


def passed(
    scope: Scope, expression: str, others: list[ast.expr], use: Callable[[Scope, ast.expr], str]
) -> str:
    free = sorted(set().union(*map(loops.free_names, others)) & scope.variables)
    name = f"0{scope.temporary()}"  # no Python name starts with a digit
    inner = scope.nested([*free, name])
    inner.write(f"return {use(inner, ast.Name(name, ast.Load()))}")
    function = scope.module.add("once", [*free, name], inner)
    return f"{function}({', '.join(['ctx', *map(scope.load, free), expression])})"


def _display(scope: Scope, items: list[ast.expr], *, is_list: bool) -> str:
    if not items:
        return f"empty({'l' if is_list else 't'!r})"
    if any(isinstance(item, ast.Starred) for item in items):
        parts = [
            loops.sequence(scope, item.value, copied=any(map(_has_call, items)))
            if isinstance(item, ast.Starred)
            else f"pack(ctx, ({value(scope, item)},))"
            for item in items
        ]
        whole = f"chain(ctx, ({', '.join(parts)},))"
    else:
        whole = f"pack(ctx, ({', '.join(value(scope, item) for item in items)},))"
    return f"as_list(ctx, {whole})" if is_list else whole


def _has_call(node: ast.AST) -> bool:
    """Whether evaluating the node might change a list."""
    return any(isinstance(part, ast.Call) for part in ast.walk(node))


def _slice(scope: Scope, sequence: str, part: ast.Slice) -> str:
    start, stop, step = (end and value(scope, end) for end in (part.lower, part.upper, part.step))
    if step is None:
        return f"section(ctx, {sequence}, {start or 0}, {stop or (1 << 62)})"
    given = f"{int(start is not None)}, {int(stop is not None)}"
    return f"strided(ctx, {sequence}, {start or 0}, {stop or 0}, {step}, {given})"
