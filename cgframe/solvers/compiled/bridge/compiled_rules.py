"""A game's compiled rules, and the passing of states between them and Python."""

from __future__ import annotations

import os
from functools import partial
from typing import TYPE_CHECKING, Any

from cgframe.compiler.front.constants import widest
from cgframe.compiler.front.context import Location
from cgframe.compiler.front.type_inference import PRECISIONS, Precision, at_least
from cgframe.compiler.ir.types import FixedTuple, Instance, Int, Type, contents_of, is_mutable
from cgframe.compiler.library.value_profile import ValueProfile
from cgframe.compiler.objects.catalogue import Catalogue, MarshallingError, RetypeError, retyping
from cgframe.compiler.objects.equality import has_unclear_equality
from cgframe.compiler.objects.marshalling import Marshaller
from cgframe.compiler.objects.object_types import part_without_key
from cgframe.compiler.objects.structure import Structure
from cgframe.compiler.objects.unmarshalling import read
from cgframe.compiler.translation import NOWHERE, Module, NotCompiledError
from cgframe.errors import CgframeError, RefusedRulesError, UnsupportedGameError
from cgframe.game.faults import quote_line
from cgframe.game.optional import has_candidate_moves, has_value_bounds, may_repeat
from cgframe.game.rules import Rules
from cgframe.game.snapshots import hashable, unboxed
from cgframe.solvers.compiled.bridge import rule_entry_points
from cgframe.solvers.compiled.bridge.abi import ENTRY_NAMES, Node, TableLayout
from cgframe.solvers.compiled.bridge.compile_process import Kernel
from cgframe.solvers.compiled.bridge.rule_entry_points import Methods
from cgframe.solvers.compiled.bridge.samples import OTHER_FORM, Samples, plain

if TYPE_CHECKING:
    from cgframe.solvers.compiled.bridge.linking import LinkedCode


class StoppedRulesError(Exception):
    """The compiled rules stopped at a state, for a reason that the compiler gave."""

    def __init__(self, state: Any, reason: str) -> None:
        super().__init__(reason)
        self.state, self.reason = state, reason


class CompiledRules:
    """A game's rules, translated for a kernel. Their machine code is made in the background.

    With `lends_states`, the rules are given a copy of each state, which they may change for a time.
    """

    def __init__(
        self,
        rules: Rules,
        samples: Samples,
        kernel: Kernel,
        precision: Precision = PRECISIONS[0],
        *,
        lends_states: bool = False,
    ) -> None:
        self.rules, self.samples, self.kernel = rules, samples, kernel
        self.has_keys, self.lends_states = samples.has_keys, lends_states
        self.has_bounds = kernel.uses_hints and has_value_bounds(rules.game)
        self.has_candidates = kernel.uses_hints and has_candidate_moves(rules.game)
        catalogue = Catalogue(rules.game, is_made=samples.is_made)
        try:
            self.module = retyping(partial(self._translated, catalogue, precision))
        except MarshallingError as error:
            raise UnsupportedGameError(f"the rules do not compile: a constant {error}") from None
        except (CgframeError, MemoryError):
            raise
        except Exception as error:  # a fault of the compiler's must not cost the answer
            raise UnsupportedGameError(f"the compiler fails on these rules: {error!r}") from error
        self._state_type = self.module.type_in(self._states)
        self._widths_from = 0  # samples
        if may_repeat(rules.game):
            self._require_clear_equality()
        self.choose_widths()
        self.linked(0).prepare()

    def _translated(self, catalogue: Catalogue, precision: Precision) -> Module:
        self._states = self.keys = _form("state", self.samples.states, catalogue)
        if self.has_keys:
            self.keys = _form("table_key", self.samples.keys, catalogue)
        forms = self._states, self.keys, ValueProfile("", [], catalogue)
        game = Methods(self.rules.game, self.kernel.uses_hints, self.lends_states, *forms)
        wanted = {name: partial(getattr(rule_entry_points, name), game) for name in ENTRY_NAMES}
        precision = at_least(precision, widest(self._states.first))  # which spares a pass
        try:
            return Module(wanted, catalogue, precision)
        except NotCompiledError as error:
            raise _refusal(_hidden_reasons(game, self.rules, catalogue) | error.reasons) from None

    def _require_clear_equality(self) -> None:
        """Refuse states whose keys may differ each time that a position comes round again."""
        for part in self._state_contents():
            if isinstance(part, FixedTuple | Instance) and has_unclear_equality(part.cls):
                raise UnsupportedGameError(
                    "the rules do not compile: positions may repeat, and a state is or holds a "
                    f"{part.cls.__name__}, whose __eq__ does more than compare fields; write "
                    "`self.a == other.a and ...`"
                )

    def _state_contents(self) -> list[Type]:
        return contents_of(self._state_type, lambda item_var: item_var.root.item)

    def is_compiled(self) -> bool:
        """Keep the compilers going, and return whether machine code is ready."""
        return any(linked.prepare() for linked in self._linked.values())

    def choose_widths(self) -> None:
        """Fit the packed keys to any new samples. All that was packed before then means nothing."""
        if self._widths_from != len(self.samples.states):
            self.key_words = self.keys.choose_widths(self.module.type_in(self.keys))
            self._linked: dict[int, LinkedCode] = {}
            self._widths_from = len(self.samples.states)

    def mixes_bools_and_integers(self) -> bool:
        """Return whether a state may hold a bool that the code keeps only as a number."""
        return any(isinstance(part, Int) and part.or_bool for part in self._state_contents())

    def has_mutable_states(self) -> bool:
        return is_mutable(self._state_type)

    def may_split_states(self) -> bool:
        """Return whether two states that are equal may yet have different keys."""
        return part_without_key(self._state_type) is not None

    def comparable(self, state: Any) -> Any:
        """Return what is equal for a state and for the compiled code's copy of it."""
        return self._comparable(state, self._states)

    def comparable_key(self, key: Any) -> Any:
        return self._comparable(key, self.keys)

    def _comparable(self, value: Any, form: ValueProfile) -> Any:
        return value if form.is_by_value else Structure(unboxed(value), self.module.catalogue)

    def linked(self, value_words: int) -> LinkedCode:
        """Return the code for a table whose entries hold their bounds in this many words."""
        from cgframe.solvers.compiled.bridge.linking import LinkedCode

        if value_words not in self._linked:
            settings = int(self.has_candidates), *TableLayout.holding(self.key_words, value_words)
            self._linked[value_words] = LinkedCode(self.module, self.kernel, settings)
        return self._linked[value_words]

    def marshal(self, state: Any, writer: Marshaller) -> int:
        """Write a state as words, which last as long as the writer, and return their address."""
        try:
            return writer.address_of(writer.words(plain(state), self._state_type))
        except MarshallingError:
            raise StoppedRulesError(state, OTHER_FORM) from None

    def state_in(self, node: Node) -> Any:
        return self.state_at(int(node) + Node.SIZE)

    def state_at(self, address: int) -> Any:
        return hashable(read(self._state_type, address, self.module.catalogue))

    def key_at(self, address: int) -> Any:
        return hashable(read(self.module.type_in(self.keys), address, self.module.catalogue))


def _form(name: str, samples: list[Any], catalogue: Catalogue) -> ValueProfile:
    try:
        form = ValueProfile(name, samples, catalogue)
        form.is_by_value = part_without_key(form.first) is None or _equal_copies(form, catalogue)
    except MarshallingError as error:
        raise UnsupportedGameError(f"the rules do not compile: a {name} {error}") from None
    return form


def _equal_copies(form: ValueProfile, catalogue: Catalogue) -> bool:
    """Return whether each sample is equal to a copy of it, whose dicts are in another order."""

    def copied(sample: Any) -> Any:
        writer = Marshaller(catalogue)
        address = writer.address_of(writer.words(sample, form.first))
        return read(form.first, address, catalogue, reverses_dicts=True)

    return all(hashable(copied(sample)) in {hashable(sample)} for sample in form.samples)


def _hidden_reasons(game: Methods, rules: Rules, catalogue: Catalogue) -> dict[Location, str]:
    """Return the refusals in `play` that one in `legal_moves` may have hidden."""
    try:
        moves = [move for state in game.states.samples for move in rules.moves(state)[:2]]
        form = ValueProfile("", moves, catalogue)
        Module({"call_play": partial(rule_entry_points.call_play, game, form)}, catalogue)
    except NotCompiledError as error:
        return error.reasons
    except RetypeError:
        raise
    except Exception:  # the first reasons stand, whatever else is wrong
        pass
    return {}


def _refusal(reasons: dict[Location, str]) -> RefusedRulesError:
    """Return the error that lists the lines that do not compile."""
    quotes = {place: f"\n  at {quote_line(*place)}" for place in reasons if place != NOWHERE}
    lines = [reason + quotes.get(place, "") for place, reason in sorted(reasons.items())]
    (file, line), reason = min(reasons.items())
    where = f" ({os.path.basename(file)}, line {line})" if file else ""
    others = f", and {len(lines) - 1} more that `cgframe check` lists" * (len(lines) > 1)
    separator = "\n" if len(lines) > 1 else " "
    whole = f"the rules do not compile:{separator}" + "\n".join(lines)
    return RefusedRulesError(whole, f"the rules do not compile: {reason}{where}{others}")
