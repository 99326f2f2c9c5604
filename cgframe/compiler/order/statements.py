"""Recognize the statements that give the same result in any order of a loop's iterations."""

import ast
from collections.abc import Hashable, Iterable, Iterator, Sequence

from cgframe.compiler.ir import types
from cgframe.compiler.objects.definitions import Comprehension, assigned_in, own_nodes
from cgframe.compiler.order.trace import LoopTrace, Store, Trace, Variable

_OPERATORS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "+",
    ast.Mult: "*",
    ast.BitOr: "|",
    ast.BitAnd: "&",
    ast.BitXor: "^",
}
_LOOPS = ast.For | ast.While


class Body:
    """A body is the statements of one loop. Two of its updates commute if their kinds are equal."""

    def __init__(self, loop: LoopTrace, trace: Trace) -> None:
        node, self._frame, self._ordered = loop.node, loop.frame, trace.ordered
        self._target = [node.target] if isinstance(node, ast.For) else []
        self._statements = node.body if isinstance(node, ast.For) else [node]
        self._nodes = list(own_nodes(self._statements))
        self._assigned = set(assigned_in(node))
        self.yields = any(isinstance(n, ast.Yield | ast.YieldFrom) for n in self._nodes)
        self.exits = list(self._exits_in(self._statements, is_inner=False))

    def has_one_outcome(self) -> bool:
        """Return whether it makes no difference which iteration leaves the loop early."""
        texts = {tuple(map(ast.dump, ending)) for ending in self.exits}
        return len(texts) <= 1 and all(self._is_invariant(ending[-1]) for ending in self.exits)

    def is_reduction(self, name: str) -> bool:
        """Return whether the loop only updates a variable, and always by the same kind."""
        breaks = [s for ending in self.exits if isinstance(ending[-1], ast.Break) for s in ending]
        updates = [u for node in breaks or self._nodes if (u := self._update_of(name, node))]
        mentions = _mentions(name, [*self._target, *self._statements])
        is_whole = bool(updates) and sum(count for _, count in updates) == len(mentions)
        return is_whole and len({kind for kind, _ in updates}) == 1

    def kind_of(self, store: Store) -> Hashable:
        """Return the kind of an assignment to an item, or `None` if it commutes with nothing."""
        is_here = store.frame is self._frame and store.statement in self._nodes
        match store.statement:
            case ast.AugAssign(_, operator) if (store.frame, store.statement) not in self._ordered:
                return _OPERATORS.get(type(operator))
            case ast.Assign([ast.Subscript(_, key)], value):
                if isinstance(value, ast.Constant) or (is_here and self._is_invariant(value)):
                    return ast.dump(value)
                if is_here and store.is_keyed and self._is_the_item(key):
                    return store.statement
        return None

    def _update_of(self, name: str, node: ast.AST) -> tuple[str, int] | None:
        """Return the kind of an update, and how often it must mention the variable."""
        match node:
            case ast.AugAssign(ast.Name(target), operator) if target == name:
                return self._by_operator(node, operator, 1)
            case ast.If(ast.Compare(left, [test], [right]), [ast.Assign([ast.Name(to)], new)], []):
                is_rising = isinstance(test, ast.Gt | ast.GtE)
                if to == name and (is_rising or isinstance(test, ast.Lt | ast.LtE)):
                    sides = [ast.unparse(left), ast.unparse(right)]
                    if sorted(sides) == sorted([name, ast.unparse(new)]) and self._is_real(name):
                        return "max" if is_rising == (sides[1] == name) else "min", 2
            case ast.Assign([ast.Name(target)], value) if target == name:
                return self._by_value(name, value)
        return None

    def _by_value(self, name: str, value: ast.expr) -> tuple[str, int] | None:
        match value:
            case ast.BinOp(left, operator, right):
                is_either = not isinstance(operator, ast.Sub)
                if name in map(ast.unparse, [left, right] if is_either else [left]):
                    return self._by_operator(value, operator, 2)
            case ast.Call(ast.Name("min" | "max" as extreme), [_, _, *_] as given, []):
                if name in map(ast.unparse, given) and self._frame.is_builtin(extreme):
                    return (extreme, 2) if self._is_real(name) else None
        return (ast.dump(value), 1) if self._is_invariant(value) else None

    def _by_operator(self, node: ast.AST, operator: ast.AST, count: int) -> tuple[str, int] | None:
        kind = _OPERATORS.get(type(operator))
        return (kind, count) if kind and (self._frame, node) not in self._ordered else None

    def _is_real(self, name: str) -> bool:
        return all(types.is_number(typ) or typ is types.FLOAT for typ in self._frame.types(name))

    def _is_the_item(self, key: ast.expr) -> bool:
        reassigned = {name for node in self._statements for name in assigned_in(node)}
        is_target = [ast.unparse(key)] == [*map(ast.unparse, self._target)]
        return is_target and reassigned.isdisjoint(assigned_in(self._target[0]))

    def _is_invariant(self, node: ast.AST) -> bool:
        """Return whether a node is the same in each iteration. A closure may read any variable."""
        names = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
        typs = (typ for name in names for typ in self._frame.types(name))
        return names.isdisjoint(self._assigned) and not any(map(types.is_second_class, typs))

    def _exits_in(self, block: Sequence[ast.AST], *, is_inner: bool) -> Iterator[list[ast.AST]]:
        """Yield each way out, with the flags that are set just before it."""
        flags: list[ast.AST] = []
        for node in block:
            if isinstance(node, ast.Return) or (isinstance(node, ast.Break) and not is_inner):
                yield [*flags, node]
            is_flag = isinstance(node, ast.Assign) and self._is_invariant(node.value)
            flags = [*flags, node] if is_flag else []
            for part in ("body", "orelse", "handlers", "finalbody", "cases"):
                if not isinstance(node, ast.FunctionDef):
                    is_nested = is_inner or (part == "body" and isinstance(node, _LOOPS))
                    yield from self._exits_in(getattr(node, part, ()), is_inner=is_nested)


def is_private(variable: Variable) -> bool:
    """Return whether a comprehension's `:=` sets a variable that only the same iteration reads."""
    body, name = variable.frame.definition.body, variable.name
    mentions = _mentions(name, body)
    if not (found := [n for n in own_nodes(body) if isinstance(n, Comprehension)]):
        return False
    for node in found:
        steps = [step for clause in node.generators for step in (clause.iter, *clause.ifs)]
        tests = [test for clause in node.generators for test in clause.ifs]
        for step in steps:
            if not _mentions(name, [step]):
                continue
            is_and = isinstance(step, ast.BoolOp) and isinstance(step.op, ast.And)
            parts = step.values if is_and and isinstance(step, ast.BoolOp) else [step]
            first = next(part for part in parts if _mentions(name, [part]))
            if step in tests and _binds_first(name, first):
                mentions = [each for each in mentions if each not in _mentions(name, [node])]
            break
    return not mentions


def _binds_first(name: str, node: ast.expr) -> bool:
    """Return whether an expression assigns a variable before it does anything else."""
    match node:
        case ast.NamedExpr(ast.Name(target), value):
            return target == name and not _mentions(name, [value])
        case ast.Compare(left, _, [right, *_]) | ast.BinOp(left, _, right):
            return _binds_first(name, left if _mentions(name, [left]) else right)
        case ast.UnaryOp(_, operand):
            return _binds_first(name, operand)
    return False


def _mentions(name: str, nodes: Iterable[ast.AST]) -> list[ast.AST]:
    parts = (part for node in nodes for part in ast.walk(node))
    return [p for p in parts if name in (getattr(p, "id", None), getattr(p, "name", None))]
