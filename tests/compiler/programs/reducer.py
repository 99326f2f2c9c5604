"""Shrinks a failing program."""

import ast
import builtins
import copy
import warnings


def nodes_and_fields(tree):
    for number, node in enumerate(ast.walk(tree)):
        for field, value in ast.iter_fields(node):
            if isinstance(value, list):
                yield number, node, field, value


def edits(tree):
    """Each edit is a node's number, a field, an index in it, and what to put there."""
    for number, node, field, items in nodes_and_fields(tree):
        for index, item in reversed(list(enumerate(items))):
            if isinstance(item, ast.stmt | ast.match_case):
                # Without its `return` or `nonlocal`, a function would change its types.
                if not isinstance(item, ast.Return | ast.Nonlocal):
                    yield number, field, index, []
                if isinstance(item, ast.If | ast.For | ast.While):
                    yield number, field, index, item.body
            elif field == "elts" and node is result(tree):
                yield number, field, index, []


def result(tree):
    return tree.body[-1].body[-1].value


def undefined(tree):
    """The names that are read but bound nowhere."""
    read, bound = set(), set(vars(builtins))
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            (read if isinstance(node.ctx, ast.Load) else bound).add(node.id)
        elif isinstance(node, ast.arg):
            bound.add(node.arg)
        else:
            bound.add(getattr(node, "name", None))
    return read - bound


def edited(tree, number, field, index, replacement):
    """The source after an edit, or None if it is plainly no program."""
    tree = copy.deepcopy(tree)
    node = list(ast.walk(tree))[number]
    items = getattr(node, field)
    items[index : index + 1] = replacement
    if not items and field == "body":
        items.append(ast.Pass())
    source = ast.unparse(tree) + "\n"
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, "<reduced>", "exec")
    except SyntaxError:
        return None
    return source if "def main(" in source and not undefined(tree) else None


def reduce(program, still_fails):
    """Delete statements and results for as long as `still_fails(program)` holds."""
    tried, shrunk = {None, program.source}, True
    while shrunk:
        shrunk, position = False, 0
        tree = ast.parse(program.source)
        pending = list(edits(tree))
        while position < len(pending):
            source = edited(tree, *pending[position])
            if source not in tried and still_fails(program._replace(source=source)):
                program, shrunk = program._replace(source=source), True
                tree = ast.parse(source)
                pending = list(edits(tree))
            else:
                position += 1
            tried.add(source)
    return program
