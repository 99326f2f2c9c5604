"""A game's compiled rules, and the passing of states between them and Python."""

from __future__ import annotations

import os
from functools import partial
from typing import TYPE_CHECKING, Any

from cgframe.compiler.front.constants import widest
from cgframe.compiler.front.context import Place
from cgframe.compiler.front.type_inference import PRECISIONS, Precision, at_least
from cgframe.compiler.ir.types import Int, parts_of
from cgframe.compiler.library.value_profile import Form
from cgframe.compiler.objects.catalogue import Catalogue, MisfitError
from cgframe.compiler.objects.marshalling import Writer, read
from cgframe.compiler.translation import NOWHERE, Module, NotCompiledError
from cgframe.errors import CgframeError, RefusedRulesError, UnsupportedGameError
from cgframe.game.faults import quote_line
from cgframe.game.optional import has_candidate_moves, has_value_bounds
from cgframe.game.rules import Rules
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled.alpha_beta.table_memory import TableLayout
from cgframe.solvers.compiled.bridge import rule_entry_points
from cgframe.solvers.compiled.bridge.abi import ENTRY_NAMES, Node
from cgframe.solvers.compiled.bridge.samples import Samples, plain

if TYPE_CHECKING:
    from cgframe.solvers.compiled.bridge.compile_process import Kernel
    from cgframe.solvers.compiled.bridge.linking import Linked

OTHER_FORM = "a state has another form than the samples had"


class Program:
    """It translates the rules at once, and starts compiling them. Only a search takes the hints."""

    def __init__(
        self, rules: Rules, samples: Samples, kernel: Kernel, precision: Precision = PRECISIONS[0]
    ) -> None:
        self.rules, self.samples, self.kernel = rules, samples, kernel
        catalogue = Catalogue(rules.game)
        hinted, self.has_keys = kernel == "search", samples.has_keys
        self.has_bounds = hinted and has_value_bounds(rules.game)
        self.has_candidates = hinted and has_candidate_moves(rules.game)
        self._states = _form("state", samples.states, catalogue)
        self._keys = _form("table_key", samples.keys, catalogue) if self.has_keys else self._states
        game = rule_entry_points.Methods(
            rules.game, hinted, self._states, self._keys, Form("", [], catalogue)
        )
        wanted = {name: partial(getattr(rule_entry_points, name), game) for name in ENTRY_NAMES}
        precision = at_least(precision, widest(self._states.first))  # which spares a pass
        try:
            self.module = Module(wanted, catalogue, precision)
        except NotCompiledError as error:
            raise _refusal(_hidden_reasons(game, rules, catalogue) | error.reasons) from None
        except MisfitError as error:
            raise UnsupportedGameError(f"the rules do not compile: a constant {error}") from None
        except (CgframeError, MemoryError):
            raise
        except Exception as error:  # a fault of the compiler's must not cost the answer
            raise UnsupportedGameError(f"the compiler fails on these rules: {error!r}") from error
        self._state_type = self.module.type_in(self._states)
        self._widths_from = 0  # samples
        self.choose_widths()
        self.linked(TableLayout.holding(self.key_words, 0)).prepare()

    @classmethod
    def starting_from(cls, rules: Rules, state: Any, meter: Meter, kernel: Kernel) -> Program:
        if not meter.limits.memory:  # under a limit, LLVM is not loaded for rules that are refused
            from cgframe.solvers.compiled.bridge.code_cache import build_of

            build_of(kernel=kernel).start()  # the kernel compiles meanwhile
        samples = Samples(rules, hinted=kernel == "search")
        samples.add_games_from(state, meter)
        return cls(rules, samples, kernel)

    def is_compiled(self) -> bool:
        return any(linked.prepare() for linked in self._linked.values())

    def choose_widths(self) -> None:
        """Fit the packed keys to any new samples. All that was packed before then means nothing."""
        if self._widths_from != len(self.samples.states):
            self.key_words = self._keys.choose_widths(self.module.type_in(self._keys))
            self._linked: dict[TableLayout, Linked] = {}
            self._widths_from = len(self.samples.states)

    def mixes_bools_and_integers(self) -> bool:
        """Return whether a state may hold a bool that the code keeps only as a number."""
        return any(isinstance(part, Int) and part.or_bool for part in parts_of(self._state_type))

    def first_key_bits(self) -> int:
        return self._keys.first_width()

    def linked(self, layout: TableLayout) -> Linked:
        from cgframe.solvers.compiled.bridge.linking import Linked

        if layout not in self._linked:
            self._linked[layout] = Linked(self.module, self.kernel, self.has_candidates, layout)
        return self._linked[layout]

    def laid_out(self, state: Any, writer: Writer) -> int:
        """The address of a state's words. Raises `MisfitError` if the code cannot hold it."""
        return writer.address_of(writer.words(plain(state), self._state_type))

    def state_in(self, node: Node) -> Any:
        return self.state_at(int(node) + Node.SIZE)

    def state_at(self, address: int) -> Any:
        return read(self._state_type, address, self.module.catalogue)

    def key_at(self, address: int) -> Any:
        return read(self.module.type_in(self._keys), address, self.module.catalogue)


def _form(name: str, samples: list[Any], catalogue: Catalogue) -> Form:
    try:
        return Form(name, samples, catalogue)
    except MisfitError as error:
        raise UnsupportedGameError(f"the rules do not compile: a {name} {error}") from None


def _hidden_reasons(
    game: rule_entry_points.Methods, rules: Rules, catalogue: Catalogue
) -> dict[Place, str]:
    try:
        moves = [move for state in game.states.samples for move in rules.moves(state)[:2]]
        form = Form("", moves, catalogue)
        Module({"call_play": partial(rule_entry_points.call_play, game, form)}, catalogue)
    except NotCompiledError as error:
        return error.reasons
    except Exception:  # the first reasons stand, whatever else is wrong
        pass
    return {}


def _refusal(reasons: dict[Place, str]) -> RefusedRulesError:
    told = [
        reason + ("" if place == NOWHERE else f"\n  at {quote_line(*place)}")
        for place, reason in sorted(reasons.items())
    ]
    (file, line), reason = min(reasons.items())
    where = f" ({os.path.basename(file)}, line {line})" if file else ""
    others = f", and {len(told) - 1} more that `cgframe check` lists" * (len(told) > 1)
    separator = "\n" if len(told) > 1 else " "
    return RefusedRulesError(
        f"the rules do not compile:{separator}" + "\n".join(told),
        f"the rules do not compile: {reason}{where}{others}",
    )
