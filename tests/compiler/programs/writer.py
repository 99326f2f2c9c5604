"""Writes a program by expanding rules at random."""

import itertools
import re
from functools import cache

from . import containers, control, functions, library, objects, statements, values
from .grammar import Hole, expression_rules, statement_rules
from .kinds import POOLS, admits, nesting, parse, several, unify
from .scope import Scope, is_value

LITERALS = expression_rules(values.LITERALS + containers.LITERALS + objects.LITERALS)
GENERIC = expression_rules(values.GENERIC + objects.GENERIC)
SPECIFIC = expression_rules(
    values.ROLES
    + values.NUMBERS
    + values.OPERATORS
    + values.STRINGS
    + values.RECORDS
    + containers.ROLES
    + containers.ITERATORS
    + containers.COLLECTIONS
    + objects.EXPRESSIONS
)
DECLARATIONS = statement_rules(statements.DECLARATIONS + objects.DECLARATIONS)
HELPERS = statement_rules(functions.ANYWHERE + functions.MODULE)
SIMPLE = statement_rules(statements.ASSIGNMENTS + statements.MUTATIONS + objects.STATEMENTS)
SIMPLE += [rule for rule in statement_rules(control.BRANCHES) if "`block" not in rule.text]
COMPOUND = statement_rules(
    control.BRANCHES + control.LOOPS + control.PATTERNS + functions.ANYWHERE + functions.NESTED
)
COMPOUND += statement_rules(objects.CLEANUPS)
STATEMENTS = SIMPLE + [rule for rule in COMPOUND if rule not in SIMPLE]
YIELDS = statement_rules(functions.FIRST_YIELDS)
TRACES = {
    **dict.fromkeys(("int", "bool", "mixed", "Level"), "+{}"),
    **dict.fromkeys(("str", "list", "tuple", "set", "frozenset", "dict", "deque"), "len({})"),
    "Board": "{}.turn",
    "Token": "{}.value",
    "Point": "{}.x",
    "Shape": "{}.size",
    "iter": "len(list({}))",
}
CONSTANTS = several(
    "int str tuple[int] tuple[tuple[int]] frozenset[int] Point Shape Purse list[int] list[int] "
    "list[str] list[Point] set[int] set[str] dict[int,int] dict[str,int] dict[int,tuple[int]] "
    "tally[int] groups[int]"
)


@cache
def candidates(kind):
    """The literal, specific and generic rules for a type, each with its type variables."""
    literal, specific, generic = (
        [(r, bound) for r in rules if (bound := unify(r.result, kind, {})) is not None]
        for rules in (LITERALS, SPECIFIC, GENERIC)
    )
    return literal, specific + literal, generic


class Writer:
    def __init__(self, random, bits):
        self.random = random
        self.bits = bits
        self.numbers = itertools.count(1)

    def program(self):
        random = self.random
        scope, lines = Scope({}, module=True, walrus=False), []
        for kind in random.sample(CONSTANTS, random.choice((0, 0, 1, 2))):
            name = f"C{next(self.numbers)}"
            lines.append(f"{name} = {self.expression(kind, scope, 0)}")
            mutable = kind[0] in ("list", "set", "dict", "tally", "groups")
            scope = scope.adding([(name, ("constant", kind) if mutable else kind)])
        if random.random() < 0.3:
            text, scope = self.statement(HELPERS, scope)
            lines.append(text)

        scope = Scope(scope.variables).adding([(name, parse("int")) for name in "abc"])
        scope = scope.adding([("log", parse("log"))])
        body = ["log = []"]
        for rules in [DECLARATIONS] * random.randint(1, 2) + [STATEMENTS] * random.randint(2, 6):
            text, scope = self.statement(rules, scope)
            body.append(text)
        body.append(f"return ({', '.join(self.observations(scope))})")
        lines.append("def main(a, b, c):\n    " + "\n".join(body).replace("\n", "\n    "))
        return library.complete("\n".join(lines))

    def observations(self, scope):
        for name, variable in scope.variables.items():
            match variable.kind:
                case ("mixed",):
                    yield f"+{name}"
                case ("iter", _):
                    yield f"list({name})"
                case ("fn", argument, _):
                    yield f"{name}({self.expression(argument, scope, 0)})"
                case ("generator", argument, _):
                    yield f"list({name}({self.expression(argument, scope, 0)}))"
                case ("defaulted" | "variadic", _):
                    yield f"{name}(b)"
        # Last, so that they show the effects of the calls above.
        for name, (kind, _, _, local) in scope.variables.items():
            if local and kind != ("mixed",) and (is_value(kind) or name == "log"):
                yield name

    def statement(self, rules, scope):
        """The text of a statement, and the scope after it."""
        random = self.random
        rule, bound, names = self.choose([(rule, {}) for rule in rules], scope)
        depth = random.choice((1, 1, 1, 2, 2) if scope.level == 0 else (0, 1, 1, 1, 2))
        text = self.expand(rule, bound, names, scope, depth, statement=True)
        left = [(names[name], self.resolve(kind, bound, scope)) for name, kind in rule.result]
        return text, scope.adding(left)

    def block(self, scope, count):
        lines = []
        for _ in range(count):
            nested = scope.level < 3 and self.random.random() < 0.6 / scope.level
            text, scope = self.statement(STATEMENTS if nested else SIMPLE, scope)
            lines.append(text)
        return lines, scope

    def suite(self, kind, scope, declared):
        scope = scope._replace(level=scope.level + 1)
        if kind == "loop":
            declared = [*declared, ("break", ("jump",)), ("continue", ("jump",))]
            scope = scope._replace(looping=True)
        before = scope.adding(declared)
        lines, after = self.block(before, self.random.choice((1, 1, 2)))
        # The block's own variables end with it, so leave a trace of one.
        own = [(n, v.kind) for n, v in after.variables.items() if n not in scope.variables]
        own = [(name, kind) for name, kind in own if kind[0] in TRACES]
        if own and "log" in scope.variables:
            name, kind = self.random.choice(own)
            lines.append(f"log.append({TRACES[kind[0]].format(name)})")
        return lines

    def body(self, kind, scope, declared):
        random, (head, result) = self.random, kind
        outer = [name for name, variable in scope.variables.items() if variable.assignable]
        nonlocals = random.sample(outer, min(len(outer), random.randint(0, 2)))
        keyword = (
            ("return", ("returns", result)) if head == "body" else ("yield", ("yields", result))
        )
        scope = scope.function(nonlocals).adding([*declared, keyword])
        lines = [f"nonlocal {', '.join(nonlocals)}"] if nonlocals else []
        if head == "yielding":
            first, scope = self.statement(YIELDS, scope)
            lines.append(first)
        more, scope = self.block(scope, random.randint(0, 2))
        if head == "body" or random.random() < 0.5:
            more.append(f"{keyword[0]} {self.expression(result, scope, 1)}")
        return lines + more

    def expression(self, kind, scope, depth):
        random = self.random
        if kind == ("tag",):
            return str(next(self.numbers))
        if kind == ("big",):
            power = random.choice([n for n in (16, 31, 32, 62, 63, 64, 127, 255) if n < self.bits])
            return f"({random.choice((1, 1, -1)) * (2**power - random.choice((1, 1, 2, 5)))})"
        literal, specific, generic = candidates(kind)
        if not literal:  # a role
            return f"({self.expand(*self.choose(specific, scope), scope, depth)})"
        if "log" in scope.variables and is_value(kind) and random.random() < 0.06:
            # Even a leaf may have an effect, so that every operand shows when it is evaluated.
            return f"note(log, {next(self.numbers)}, {self.expression(kind, scope, depth)})"
        if random.random() < (0.15 if depth > 0 else 0.6 if kind == ("int",) else 0.8):
            names = [name for name, variable in scope.variables.items() if variable.kind == kind]
            if names:
                return random.choice(names)
        if depth <= 0:
            options = literal
        else:
            options = generic if generic and random.random() < 0.4 else specific
        depth -= random.choice((1, 1, 1, 2))
        return f"({self.expand(*self.choose(options, scope), scope, depth)})"

    def choose(self, options, scope):
        """A rule that applies here, with its type variables and the variables it looks up."""
        weights = list(itertools.accumulate(rule.weight for rule, _ in options))
        while True:
            rule, bound = self.random.choices(options, cum_weights=weights)[0]
            if not scope.allows(rule):
                continue
            names = {}
            for name, pattern, assigned in rule.lookups:
                found = [
                    (actual, unified)
                    for actual, variable in scope.variables.items()
                    if (variable.assignable or not assigned)
                    and (unified := unify(pattern, variable.kind, bound)) is not None
                ]
                if not found:
                    break
                names[name], bound = self.random.choice(found)
            else:
                return rule, dict(bound), names

    def expand(self, rule, bound, names, scope, depth, statement=False):
        for name in rule.fresh:
            names[name] = f"{name}{next(self.numbers)}"
        # Sometimes a comprehension or lambda hides a variable of the function.
        if not statement and "x" in rule.fresh and not rule.lookups and self.random.random() < 0.1:
            names["x"] = self.random.choice("abc")
        text = ""
        for part in rule.parts:
            if isinstance(part, Hole):
                line = text.rpartition("\n")[2]
                indent = " " * (len(line) - len(line.lstrip()))
                filled = self.fill(part, bound, names, scope, depth)
                text += filled.replace("\n", "\n" + indent)
            else:
                part = part if isinstance(part, str) else self.random.choice(part)
                text += re.sub(r"\$(\w)", lambda m: names[m[1]], part) if "$" in part else part
        return text

    def fill(self, hole, bound, names, scope, depth):
        declared = [(names[n], self.resolve(kind, bound, scope)) for n, kind in hole.variables]
        kind = self.resolve(hole.kind, bound, scope)
        scope = scope.within(hole.places)
        if kind[0] in ("block", "loop"):
            return "\n".join(self.suite(kind[0], scope, declared))
        if kind[0] in ("body", "yielding"):
            return "\n".join(self.body(kind, scope, declared))
        if declared:
            scope = scope.adding(declared, assignable=False)
            # A comprehension or lambda that ignores its variable tests little.
            if kind[0] == "test" or is_value(kind):
                for _ in range(3):
                    text = self.expression(kind, scope, max(depth, 1))
                    if any(re.search(rf"\b{name}\b", text) for name, _ in declared):
                        return text
        return self.expression(kind, scope, depth)

    def resolve(self, pattern, bound, scope):
        """The pattern as a type. Its free variables are drawn, and remembered in `bound`."""
        head = pattern[0]
        if head not in POOLS:
            return (head, *[self.resolve(part, bound, scope) for part in pattern[1:]])
        if head not in bound:
            # Favour the items of containers in scope, so that statements meet on the same data.
            near = [
                part
                for variable in scope.variables.values()
                for part in variable.kind[1:]
                if admits(head, part) and nesting(part) <= 3
            ]
            pool = near if near and self.random.random() < 0.5 else POOLS[head]
            bound[head] = self.random.choice(pool)
        return bound[head]
