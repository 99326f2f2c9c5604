"""The types of generated programs, as nested tuples: `list[int]` is `("list", ("int",))`."""

import ast
from functools import cache


@cache
def parse(text):
    def convert(node):
        if isinstance(node, ast.Name):
            return (node.id,)
        parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        return (node.value.id, *map(convert, parts))

    return convert(ast.parse(text, mode="eval").body)


def several(text):
    return [parse(word) for word in text.split()]


KEYS = several("int " * 9 + "str str str bool pair[int,int] tuple[int] Point Rank Level")
ORDERED = KEYS + several("list[int] pair[int,str] Cell Card Face Grade Span pair[Face,int]")
IMMUTABLE = KEYS + several(
    "int int bool opt[int] opt[int] opt[str] opt[Point] move pair[int,bool] pair[str,tuple[int]] "
    "tuple[int] tuple[tuple[int]] frozenset[int] Point Cell Shape Shape Purse Card Color "
    "Face Grade Span Bid Mark opt[Mark] pair[Mark,int]"
)
CONTAINERS = several(
    "list[int] " * 10 + "list[list[int]] list[list[int]] list[list[int]] list[str] list[bool] "
    "list[pair[int,int]] list[opt[int]] list[move] list[Point] list[Shape] list[Card] "
    "list[Face] list[Span] list[Bid] list[Mark] "
    "pair[list[int],int] opt[list[int]] set[int] set[int] set[str] set[pair[int,int]] "
    "dict[int,int] dict[int,int] dict[str,int] dict[int,list[int]] dict[Point,str] "
    "dict[Color,int] counter[int] counter[str] tally[int] groups[int] deque[int] deque[int] range"
)
OBJECTS = several("Board Board Stock Stock Token Token Pile table")
CONTAINERS += OBJECTS + several(
    "list[Token] list[Board] dict[int,Stock] opt[Token] pair[Stock,int]"
)
VALUES = IMMUTABLE + CONTAINERS

# What each type variable may stand for. Repeats make a type likelier.
POOLS = {
    "T": VALUES + several("int " * 20),
    "U": VALUES + several("int " * 30),
    "C": CONTAINERS,
    "M": OBJECTS,
    "I": IMMUTABLE,
    "K": KEYS,
    "H": KEYS + several("Color Face"),
    "L": several("Face Grade Span Bid Card pair[Bid,int] tuple[Face]"),  # with their own `<`
    "O": ORDERED,
}
VALUE_HEADS = {kind[0] for kind in VALUES}


def nesting(kind):
    return 1 + max(map(nesting, kind[1:]), default=0)


@cache
def admits(variable, kind):
    if variable in "TU":
        return kind[0] in VALUE_HEADS
    return kind in POOLS[variable]


def unify(pattern, kind, bound):
    """`bound` with what the pattern's variables must be to give `kind`, or None."""
    head = pattern[0]
    if head in bound:
        return bound if bound[head] == kind else None
    if head in POOLS:
        return {**bound, head: kind} if admits(head, kind) else None
    if head != kind[0]:
        return None
    for part, actual in zip(pattern[1:], kind[1:], strict=True):
        if (bound := unify(part, actual, bound)) is None:
            return None
    return bound
