"""A game's compiled rules, and the passing of states between them and Python."""

from __future__ import annotations

from collections import Counter
from functools import partial
from typing import TYPE_CHECKING, Any

from cgframe.compiler.ir.precision import PRECISIONS, Precision
from cgframe.compiler.ir.types import FixedTuple, Instance, Int, Type, contents_of, is_mutable
from cgframe.compiler.objects.catalogue import Catalogue, MarshallingError, retyping
from cgframe.compiler.objects.equality import has_unclear_equality
from cgframe.compiler.objects.marshalling import Marshaller
from cgframe.compiler.objects.object_types import part_without_key
from cgframe.compiler.objects.structure import Structure
from cgframe.compiler.objects.unmarshalling import read
from cgframe.compiler.objects.value_profile import ValueProfile
from cgframe.errors import CgframeError, UnsupportedGameError
from cgframe.game.optional import has_candidate_moves, has_value_bounds, may_repeat
from cgframe.game.rules import Rules
from cgframe.game.snapshots import hashable, unboxed
from cgframe.solvers.compiled.bridge.abi import Node, TableLayout
from cgframe.solvers.compiled.bridge.compile_process import Kernel
from cgframe.solvers.compiled.bridge.forms import Translation
from cgframe.solvers.compiled.bridge.samples import OTHER_FORM, Samples, plain
from cgframe.solvers.compiled.bridge.translation_cache import TranslationCache

if TYPE_CHECKING:
    from cgframe.solvers.compiled.bridge.linking import LinkedCode

_MOST_TRIES = 5  # of one layout of the keys, which each new sample ought to change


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
        try:
            self.module, self._states, self.keys = _translation(samples, precision, lends_states)
        except MarshallingError as error:
            raise UnsupportedGameError(f"the rules do not compile: a constant {error}") from None
        except (CgframeError, MemoryError):
            raise
        except Exception as error:  # a fault of the compiler's must not cost the answer
            raise UnsupportedGameError(f"the compiler fails on these rules: {error!r}") from error
        self._state_type = self.module.type_in(self._states)
        self._widths_from = 0  # samples
        self._layouts: Counter[tuple[int, ...]] = Counter()
        if may_repeat(rules.game):
            self._require_clear_equality()
        self.choose_widths()
        self.linked(0).prepare()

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
        return contents_of(self._state_type)

    def is_compiled(self) -> bool:
        """Keep the compilers going, and return whether machine code is ready.

        Whoever asks has found Python too slow, and so expects a long search.
        """
        return any(linked.prepare(expects_long=True) for linked in self._linked.values())

    def choose_widths(self) -> None:
        """Fit the packed keys to any new samples. All that was packed before then means nothing."""
        if self._widths_from != len(self.samples.states):
            self.key_words = self.keys.choose_widths(self.module.type_in(self.keys))
            self._layouts[layout := (self.key_words, *self.keys.table.words)] += 1
            if self._layouts[layout] > _MOST_TRIES:
                raise UnsupportedGameError("no widths of the compiled keys fit the states")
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


def _translation(samples: Samples, precision: Precision, lends: bool) -> Translation:
    """Return the rules' translation from the cache, or else make it."""
    new_catalogue = partial(Catalogue, samples.rules.game, is_made=samples.is_made)
    settings = precision, lends, samples.rounds
    cache = retyping(partial(TranslationCache, samples, new_catalogue(), settings))
    if not (translation := cache.read()):
        from cgframe.solvers.compiled.bridge.rule_translation import translate_rules

        translation = retyping(partial(translate_rules, samples, new_catalogue(), precision, lends))
        cache.write(translation)
    return translation
