"""Work out what Python's rules of scope say of each name in a function's syntax tree."""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator

FunctionNode = ast.FunctionDef | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_CLOSED = ast.Name, ast.Constant, ast.ClassDef, ast.AsyncFunctionDef  # nothing in them runs here
OUTER_ITERATOR = ".0"  # a comprehension's only parameter


class Definition:
    """A definition is a function, a lambda, or a comprehension taken as a generator function.

    Attributes:
        variables: Its own variables.
        shared: The variables that an inner function or comprehension assigns.
        assigned_once: The variables that get one value at most.
        assigned_in_loop: The variables that are assigned inside a loop.
        exceptions: The variables that only `except` assigns.
    """

    def __init__(self, name: str, signature: ast.arguments, body: list[ast.stmt]) -> None:
        self.name, self.signature, self.body = name, signature, body
        listed = (*signature.posonlyargs, *signature.args, signature.vararg, *signature.kwonlyargs)
        self.parameters = [arg.arg for arg in (*listed, signature.kwarg) if arg]
        own = list(own_nodes(body))
        self.is_generator = any(isinstance(node, ast.Yield | ast.YieldFrom) for node in own)
        self.loops_or_calls = any(
            isinstance(node, ast.For | ast.While | ast.Call | Comprehension) for node in own
        )
        declarations = [node for node in own if isinstance(node, ast.Nonlocal | ast.Global)]
        walruses = [n for node in own if isinstance(node, Comprehension) for n in _walruses(node)]
        binders = (node for node in own if name == "__init__" or type(node) is not ast.Attribute)
        counts = Counter([*self.parameters, *_bound(binders), *walruses])
        self.globals = {n for node in own if isinstance(node, ast.Global) for n in node.names}
        self.variables = counts.keys() - {name for node in declarations for name in node.names}
        inner = (n for node in own if isinstance(node, ast.FunctionDef) for n in ast.walk(node))
        declared = (name for node in inner if isinstance(node, ast.Nonlocal) for name in node.names)
        self.shared = self.variables & {*walruses, *declared}
        loops = [node for node in own if isinstance(node, ast.For | ast.While)]
        self.assigned_in_loop = {name for loop in loops for name in assigned_in(loop)}
        self.assigned_once = {name for name in self.variables if counts[name] == 1}
        self.assigned_once -= self.shared | self.assigned_in_loop
        caught = Counter(node.name for node in own if isinstance(node, ast.ExceptHandler))
        self.exceptions = {name for name in self.variables if counts[name] == caught[name]}
        self.exceptions -= self.shared

    def only_passes_on(self, name: str) -> bool:
        """Return whether a variable is only used as `**name`, in a call or a dict given so."""
        nodes = [node for statement in self.body for node in ast.walk(statement)]
        passed = [n.value for n in nodes if isinstance(n, ast.keyword) and n.arg is None]
        for node in passed:
            if isinstance(node, ast.Dict):
                passed += (v for k, v in zip(node.keys, node.values, strict=True) if k is None)
        return all(use in passed for use in uses_of(name, self.body))

    def only_uses_attributes_of(self, name: str) -> bool:
        """Return whether a variable is only ever followed by a dot, and only in this scope."""
        owners = [n.value for n in own_nodes(self.body) if isinstance(n, ast.Attribute)]
        return all(use in owners for use in uses_of(name, self.body))


def uses_of(name: str, nodes: Iterable[ast.AST]) -> list[ast.Name]:
    """Return each place where a variable is named, inner scopes included."""
    parts = (part for node in nodes for part in ast.walk(node))
    return [part for part in parts if isinstance(part, ast.Name) and part.id == name]


def definition_of(node: FunctionNode | Comprehension) -> Definition:
    if "definition" not in vars(node):
        vars(node)["definition"] = _define(node)
    found: Definition = vars(node)["definition"]
    return found


def as_flagged_pairs(node: Comprehension) -> ast.GeneratorExp | None:
    """Rewrite `[x for x in xs if a[x]]` as `((x, not a[x]) for x in xs)`, for a branchless filter.

    Such tests are hard to predict. One that may tell the item's type stays a branch.
    """
    match node:
        case ast.ListComp(ast.Name(name) as item, [ast.comprehension(target, source, [test])]) if (
            name in _bound(ast.walk(target)) and _is_arithmetic(test)
        ):
            if "flagged" not in vars(node):
                pair = ast.Tuple([item, ast.UnaryOp(ast.Not(), test)], ast.Load())
                made = ast.GeneratorExp(pair, [ast.comprehension(target, source, [], 0)])
                vars(node)["flagged"] = ast.fix_missing_locations(ast.copy_location(made, node))
            found: ast.GeneratorExp = vars(node)["flagged"]
            return found
    return None


def _is_arithmetic(test: ast.expr) -> bool:
    match test:
        case ast.UnaryOp(ast.Not(), inner) | ast.Compare(inner, [_]):
            return _is_arithmetic(inner)
    return isinstance(test, ast.Subscript | ast.BinOp)


def assigned_in(node: ast.AST) -> list[str]:
    if "assigned" not in vars(node):
        vars(node)["assigned"] = list(dict.fromkeys(_bound(own_nodes([node]))))
    found: list[str] = vars(node)["assigned"]
    return found


def own_nodes(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Yield the nodes that run in this scope, and not in an inner one."""
    waiting = list(nodes)
    while waiting:
        yield (node := waiting.pop())
        if isinstance(node, FunctionNode):
            waiting += filter(None, (*node.args.defaults, *node.args.kw_defaults))
            waiting += getattr(node, "decorator_list", ())
        elif isinstance(node, Comprehension):
            waiting.append(node.generators[0].iter)
        elif not isinstance(node, _CLOSED):
            waiting += ast.iter_child_nodes(node)


def _bound(nodes: Iterable[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Name):
            if not isinstance(node.ctx, ast.Load):
                yield node.id
        elif isinstance(node, ast.Attribute):  # in an `__init__`, this gives `self` a new value
            if isinstance(node.ctx, ast.Store) and getattr(node.value, "id", None) == "self":
                yield "self"
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.MatchMapping):
            yield from filter(None, [node.rest])
        elif name := getattr(node, "name", None):  # a def, a class, a capture or a handler
            yield name


def _walruses(node: ast.AST) -> Iterator[str]:
    """Yield the targets of `:=` in a comprehension, which belong to the function around it."""
    if isinstance(node, ast.NamedExpr):
        yield node.target.id
    for child in ast.iter_child_nodes(node):
        if not (isinstance(node, ast.Lambda) and child is node.body):
            yield from _walruses(child)


def _define(node: FunctionNode | Comprehension) -> Definition:
    if isinstance(node, ast.FunctionDef):
        return Definition(node.name, node.args, node.body)
    if isinstance(node, ast.Lambda):
        return Definition("lambda", node.args, [ast.copy_location(ast.Return(node.body), node)])
    if isinstance(node, ast.DictComp):
        item: ast.expr = ast.Tuple([node.key, node.value], ast.Load())
    else:
        item = node.elt
    body: ast.stmt = ast.Expr(ast.Yield(item))
    for clause in reversed(node.generators):
        for condition in reversed(clause.ifs):
            body = ast.If(condition, [body], [])
        is_first = clause is node.generators[0]
        source = ast.Name(OUTER_ITERATOR, ast.Load()) if is_first else clause.iter
        body = ast.For(clause.target, source, [body], [])
    statements = [ast.Nonlocal(list(_walruses(node))), body]
    for statement in statements:
        ast.fix_missing_locations(ast.copy_location(statement, node))
    signature = ast.arguments([ast.arg(OUTER_ITERATOR)], [], None, [], [], None, [])
    return Definition("comprehension", signature, statements)
