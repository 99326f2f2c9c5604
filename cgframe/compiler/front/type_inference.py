"""Infer types by iteration: translation is repeated until a pass finds out nothing new."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import NamedTuple

from cgframe.compiler.ir.joins import join
from cgframe.compiler.ir.precision import Precision, at_least
from cgframe.compiler.ir.types import NEVER, Channel, ItemVar, Type
from cgframe.compiler.objects.catalogue import Catalogue


class Carried(NamedTuple):
    """This marker stands for the types that reach a variable from later in a loop, or a closure."""

    site: int
    name: str


Possibility = Type | Carried | None  # None: the variable may have no value


class Inference:
    """This holds what is inferred from pass to pass, and what the current pass has relied on."""

    def __init__(self, catalogue: Catalogue, precision: Precision) -> None:
        self.catalogue, self.precision = catalogue, precision
        self.recursive: set[Hashable] = set()
        self.constant_types: dict[tuple[int, bool], tuple[object, Type]] = {}
        self.evaluated: dict[Hashable, object] = {}  # by Python, which is asked only once
        self.computed: list[tuple[partial[object], object]] = []  # see `constants.compute`
        self.refusals: dict[tuple[str, int], str] = {}  # by file and line
        self.caches: dict[Hashable, int] = {}  # a number for each cached function
        self.reached: set[int] = set()  # the sites where the order of a set calls for a check
        self.assumptions: list[Callable[[], bool]] = []  # the code is right while these hold
        self._numbers: dict[Hashable, int] = {}
        self._item_vars: dict[int, ItemVar] = {}
        self._types: dict[Hashable, Type] = {}
        self._carried: dict[Carried, dict[Possibility, None]] = {}
        self._relied_on: dict[Hashable, tuple[Callable[[], object], object]] = {}

    def begin_pass(self) -> None:
        self._relied_on.clear()
        self.rely_on("fields", self.catalogue.count_fields)

    def has_converged(self) -> bool:
        """Return whether all that this pass relied on still stands."""
        return all(ask() == answer for ask, answer in self._relied_on.values())

    def rely_on(self, key: Hashable, ask: Callable[[], object]) -> None:
        if key not in self._relied_on:
            self._relied_on[key] = ask, ask()

    def number(self, key: Hashable) -> int:
        return self._numbers.setdefault(key, len(self._numbers))

    def item_var(self, site: int) -> ItemVar:
        return self._item_vars.setdefault(site, ItemVar())

    def item_of(self, item_var: ItemVar) -> Type:
        self.rely_on(item_var, lambda: item_var.root.item)
        return item_var.root.item

    def has_mark(self, item_var: ItemVar, mark: str) -> bool:
        self.rely_on((item_var, mark), lambda: mark in item_var.root.marks)
        return mark in item_var.root.marks

    def widen(self, key: Hashable, typ: Type) -> None:
        self._types[key] = join(self._types.get(key, NEVER), typ)

    def type_at(self, key: Hashable) -> Type:
        self.rely_on(key, lambda: self._types.get(key, NEVER))
        return self._types.get(key, NEVER)

    def channel_types(self) -> dict[Channel, Type]:
        return {key: typ for key, typ in self._types.items() if isinstance(key, Channel)}

    def carry(self, carried: Carried, possibilities: Iterable[Possibility]) -> None:
        self._carried.setdefault(carried, {}).update(dict.fromkeys(possibilities))

    def carried(self, carried: Carried) -> list[Type | None]:
        """Return the types known to reach a marker. A reader must say what it has `allowed_for`."""
        return [typ for typ in self.reaching([carried]) if not isinstance(typ, Carried)]

    def reaching(self, markers: Iterable[Carried]) -> list[Possibility]:
        """Return the markers, and all that reaches any of them."""
        waiting = list(markers)
        found: dict[Possibility, None] = dict.fromkeys(waiting)
        for marker in waiting:
            for possibility in self._carried.get(marker, ()):
                if possibility not in found:
                    found[possibility] = None
                    waiting += [possibility] if isinstance(possibility, Carried) else []
        return list(found)

    def allowed_for(self, carried: Carried, typs: frozenset[Type | None]) -> None:
        self.rely_on((carried, typs), lambda: frozenset(self.carried(carried)) - typs)

    def is_recursive(self, function: Hashable) -> bool:
        self.rely_on(("recursive", function), lambda: function in self.recursive)
        return function in self.recursive

    def is_reached(self, site: int) -> bool:
        self.rely_on(("order", site), lambda: site in self.reached)
        return site in self.reached

    def need_bits(self, bits: int) -> None:
        if bits > self.precision.bits:
            self.rely_on("precision", lambda: self.precision)
            self.precision = at_least(self.precision, bits)
