"""Runs a copy of a program to learn whether its integers fit, and whether it ends soon."""

import ast
import operator
from collections import deque
from collections.abc import Iterator

MAX_STEPS = 4000
MAX_LENGTH = 500
MAX_BITS = 5000
SEQUENCES = (str, list, tuple, deque)
OPERATORS = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.LShift: "lshift",
    ast.RShift: "rshift",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
}


class TooLargeError(BaseException):
    """The run takes too much time or memory to be worth comparing."""


class Watcher:
    def __init__(self, bits):
        self.limit = 2 ** (bits - 1)
        self.reset()

    def reset(self):
        self.steps = 0
        self.overflowed = False

    def give_up(self):
        self.steps = MAX_STEPS  # so that it is raised again, if a `finally` swallows it
        raise TooLargeError

    def names(self):
        watched = (self.sum, self.prod, self.abs, self.pow, self.reversed)
        return {"_watcher": self} | {function.__name__: function for function in watched}

    def see(self, value):
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise TooLargeError
        if isinstance(value, int):
            if not -self.limit <= value < self.limit:
                self.overflowed = True
                if value.bit_length() > MAX_BITS:
                    self.give_up()
        elif isinstance(value, SEQUENCES):
            if len(value) > MAX_LENGTH:
                self.give_up()
            if type(value) is tuple and value and type(value[0]) is int:
                self.see(value[0])  # the quotient of divmod
        elif isinstance(value, Iterator):
            # Even `items.extend(iter(items))`, which runs no Python code, has to stop.
            return map(self.see, value)
        return value

    def apply(self, name, left, right):
        if name == "lshift" and left and right > MAX_BITS:
            self.give_up()
        return self.see(getattr(operator, f"__{name}__")(left, right))

    def update(self, name, left, right):
        return self.apply(f"i{name}", left, right)

    def sum(self, items, total=0):
        if isinstance(items, set | frozenset):
            # Any order is right, so any of the partial sums may be met.
            self.see(sum(item for item in items if item > 0))
            self.see(sum(item for item in items if item < 0))
        for item in items:
            total = self.see(total + item)
        return total

    def prod(self, items):
        total = 1
        for item in items:
            total = self.see(total * item)
        return total

    def abs(self, number):
        return self.see(abs(number))  # as a key it is never called by name

    def pow(self, base, exponent, modulus=None):
        self.abs(modulus or 0)
        return pow(base, exponent, modulus)

    def reversed(self, items):
        if isinstance(items, range):
            self.see(items[::-1].stop)
        return reversed(items)


def call(method, *arguments):
    watcher = ast.Name("_watcher", ast.Load())
    return ast.Call(ast.Attribute(watcher, method, ast.Load()), list(arguments), [])


class Instrument(ast.NodeTransformer):
    def wrap(self, node):
        return call("see", self.generic_visit(node))

    visit_Call = visit_UnaryOp = visit_JoinedStr = wrap

    def visit_Attribute(self, node):
        self.generic_visit(node)
        if node.attr == "extend":
            node.value = call("see", node.value)
        return node

    def visit_Subscript(self, node):
        self.generic_visit(node)
        if isinstance(node.slice, ast.Slice):  # `items[:1] = items` doubles it
            node.value = call("see", node.value)
        return node

    def visit_FunctionDef(self, node):
        # A cache would hide an overflow from every run but the first.
        node.decorator_list = [d for d in node.decorator_list if getattr(d, "attr", "") != "cache"]
        return self.generic_visit(node)

    def visit_BinOp(self, node):
        self.generic_visit(node)
        return call("apply", ast.Constant(OPERATORS[type(node.op)]), node.left, node.right)

    def visit_AugAssign(self, node):
        self.generic_visit(node)
        name, target = ast.Constant(OPERATORS[type(node.op)]), node.target
        if isinstance(target, ast.Name):
            old = ast.Name(target.id, ast.Load())
            return ast.Assign([target], call("update", name, old, node.value))
        if isinstance(target, ast.Attribute):
            save, store = ast.parse(f"_box = 0\n_box.{target.attr} = _box.{target.attr}").body
            save.value, store.value = target.value, call("update", name, store.value, node.value)
            return [save, store]
        save, store = ast.parse("_box, _key = 0\n_box[_key] = _box[_key]").body
        save.value = ast.Tuple([target.value, target.slice], ast.Load())
        store.value = call("update", name, store.value, node.value)
        return [save, store]

    def visit_List(self, node):
        return self.wrap(node) if isinstance(node.ctx, ast.Load) else self.generic_visit(node)

    visit_Tuple = visit_List

    def visit_For(self, node):
        self.generic_visit(node)
        node.body.insert(0, ast.Expr(call("see", ast.Constant(0))))
        return node

    visit_While = visit_For

    def visit_comprehension(self, node):
        self.generic_visit(node)
        node.ifs.insert(0, call("see", ast.Constant(1)))
        return node

    def visit_ImportFrom(self, node):
        node.names = [alias for alias in node.names if alias.name != "prod"]
        return node if node.names else None

    def visit_MatchValue(self, node):
        return node


def instrument(source):
    return ast.fix_missing_locations(Instrument().visit(ast.parse(source)))
