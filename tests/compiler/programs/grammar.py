"""The notation of the rules.

An expression rule is a line, `weight type = template`; indented lines continue it. A statement
rule is a paragraph whose first line has its weight and the variables that it leaves behind.
In a template, `$x` is a fresh name, and backticks mark a hole:

    `list[T]`           an expression of that type; capitals are the variables of `kinds.POOLS`
    `@list[T]`          a variable in scope; the rule does not apply if there is none
    `v@list[T]`         the same, and `$v` repeats it
    `=int`, `v=int`     the same, for a variable that may be assigned
    `int each x:T`      an expression that may also use `$x`, in a place that limits it:
                        `each` is in a comprehension, `source` is what one runs over, `lambda` is
                        in a lambda, `pure` sees no local variable, `text` is in an f-string,
                        `guarded` is in a `try` or a `with`
    `block`, `loop`     statements, which may be given variables in the same way
    `body[U]`           those of a function that returns U
    `yielding[U]`       those of a generator of U
    `+|-|BAR`           one of these words, where BAR stands for `|`
"""

import re
from typing import NamedTuple

from .kinds import parse


class Hole(NamedTuple):
    kind: tuple
    places: frozenset
    variables: tuple


class Lookup(NamedTuple):
    name: str
    kind: tuple
    assigned: bool


class Rule(NamedTuple):
    weight: float
    result: tuple  # the type of an expression, or the variables left by a statement
    text: str
    parts: tuple
    lookups: tuple
    fresh: tuple


def declarations(words):
    pairs = (word.split(":") for word in words if ":" in word)
    return tuple((name, parse(kind)) for name, kind in pairs)


def make_rule(weight, result, text):
    parts, lookups = [], []
    for number, piece in enumerate(text.split("`")):
        if number % 2 == 0:
            parts.append(piece)
        elif "|" in piece:
            parts.append([word.replace("BAR", "|") for word in piece.split("|")])
        elif found := re.fullmatch(r"(\w?)([@=])(.+)", piece):
            name = found[1] or str(len(lookups))
            lookups.append(Lookup(name, parse(found[3]), found[2] == "="))
            parts.append(f"${name}")
        else:
            kind, *words = piece.split()
            places = frozenset(word for word in words if ":" not in word)
            parts.append(Hole(parse(kind), places, declarations(words)))
    fresh = set(re.findall(r"\$(\w)", text)) - {lookup.name for lookup in lookups}
    return Rule(float(weight), result, text, tuple(parts), tuple(lookups), tuple(sorted(fresh)))


def expression_rules(table):
    lines = re.sub(r"\n {6,}", " ", table).splitlines()
    rows = (line.split(maxsplit=3) for line in lines if line)
    return [make_rule(weight, parse(kind), text) for weight, kind, _, text in rows]


def statement_rules(table):
    rules = []
    for paragraph in table.strip().split("\n\n"):
        header, text = paragraph.split("\n", 1)
        weight, *words = header.split()
        rules.append(make_rule(weight, declarations(words), text))
    return rules
