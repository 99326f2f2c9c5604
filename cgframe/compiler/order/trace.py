"""Record what one pass of translation sees, for the analysis of set order."""

import ast
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, Protocol

import attrs

from cgframe.compiler.ir.blocks import Operand, Slot
from cgframe.compiler.ir.types import Generator, ItemVar, Type
from cgframe.compiler.objects.definitions import Definition

# Something whose items have an order: a container, an iterator, or a pointer to a tuple's items.
Holder = ItemVar | Generator | Operand | Slot

MAKE, READ, CHANGE = "make", "read", "change"
LOOK_UP = "look up"  # a read that cannot tell a missing key from one with the default value
APPEND, ADD, DISCARD = "append", "add", "discard"  # the changes that commute with their own kind
REARRANGE = "rearrange"  # a change after which a list's items do not depend on their old order


class Frame(Protocol):
    """A frame is one translation of a function's body, as this analysis sees a `Scope`."""

    site: int
    definition: Definition
    is_order_free: bool

    def types(self, name: str) -> list[Type]: ...

    def is_builtin(self, name: str) -> bool: ...


@attrs.frozen
class Variable:
    """A variable is a name in one frame."""

    frame: Frame
    name: str


class Store(NamedTuple):
    """A store is the kind of effect that an assignment to an item has."""

    frame: Frame
    statement: ast.AST | None
    is_keyed: bool


class Effect(NamedTuple):
    """An effect is an action on some containers, an iterator, a frame or a variable."""

    kind: str | Store
    target: Hashable


UNKNOWN_EFFECT = Effect(CHANGE, None)


class LoopTrace(NamedTuple):
    """This records a `for` or `yield from`, with the effects of getting an item and of using it."""

    source: Type
    node: ast.stmt
    frame: Frame
    site: int
    getting: list[Effect]
    using: list[Effect]


class Trace:
    """A trace holds the effects, loops and flows of order that one pass has seen.

    Attributes:
        sources: Each holder whose order is arbitrary, by its site.
        questions: The holders of which the library asks whether such an order reaches them.
        flows: Pairs of holders, of which the second takes on the order of the first.
        uses: The holders whose order is used in a way that their operations do not show.
        hidden: The containers that are being changed in a way that does not show their order.
        caches: The tables of cached functions, whose changes no rule can see.
        markers: What stands for an earlier iteration of a loop, among the values that were read.
        ordered: The operators, by frame and node, whose operands may not commute.
    """

    def __init__(self) -> None:
        self.effects: list[Effect] = []
        self.loops: list[LoopTrace] = []
        self.sources: dict[int, Holder] = {}
        self.questions: dict[int, list[Holder]] = {}
        self.flows: list[tuple[Holder, Holder]] = []
        self.uses: list[Holder] = []
        self.hidden: list[ItemVar] = []
        self.caches: list[ItemVar] = []
        self.markers: set[tuple[int, str]] = set()
        self.ordered: set[tuple[Frame, ast.AST | None]] = set()

    def note(self, kind: str | Store, target: Hashable) -> None:
        self.effects.append(Effect(kind, target))

    @contextmanager
    def as_one(self, kind: str | Store, item_var: ItemVar) -> Iterator[None]:
        """Note all that is done to a container meanwhile as one effect."""
        start, before = len(self.effects), self.hidden
        self.hidden = [*before, item_var] if kind in (APPEND, REARRANGE) else before
        try:
            yield
        finally:
            self.hidden = before
            self.effects[start:] = [e for e in self.effects[start:] if e.target is not item_var]
            self.note(kind, item_var)
