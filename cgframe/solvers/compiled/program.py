"""A game's compiled rules, and the passing of states between them and Python."""

import os
from functools import partial
from typing import Any

from cgframe.compiler.form.types import size_of
from cgframe.compiler.front.context import Place
from cgframe.compiler.front.facts import PRECISIONS, Precision
from cgframe.compiler.library.packed_form import Form
from cgframe.compiler.objects.catalogue import Catalogue, MisfitError
from cgframe.compiler.objects.marshalling import Writer, read
from cgframe.compiler.running import Workspace
from cgframe.compiler.translation import NOWHERE, Module, NotCompiledError
from cgframe.errors import CgframeError, RefusedRulesError, UnsupportedGameError
from cgframe.game.faults import quote_line
from cgframe.game.rules import Rules
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled import entries
from cgframe.solvers.compiled.building import build_of
from cgframe.solvers.compiled.layout import Job
from cgframe.solvers.compiled.samples import Samples, plain

OTHER_FORM = "a state has another form than the samples had"


class Program:
    """It translates the rules at once, and starts compiling them. `load` waits for the code."""

    def __init__(
        self, rules: Rules, samples: Samples, precision: Precision = PRECISIONS[0]
    ) -> None:
        self.rules, self.samples = rules, samples
        kernel = build_of()
        catalogue = Catalogue(rules.game)
        self.states = _form("state", samples.states, catalogue)
        self.keys = _form("table_key", samples.keys, catalogue)
        game = entries.Methods(rules.game, self.states, self.keys)
        self.has_keys = game.table_key is not None
        wanted = {
            "expand": partial(entries.expand, game),
            "write_root": partial(entries.write_root, game),
            "show_state": partial(entries.show, self.states),
            **({"show_key": partial(entries.show, self.keys)} if self.has_keys else {}),
        }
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
        self._builds = build_of(self.module.text), kernel
        self.choose_widths()

    @classmethod
    def starting_from(cls, rules: Rules, state: Any, meter: Meter) -> "Program":
        build_of()  # the kernel compiles meanwhile
        samples = Samples(rules)
        samples.add_games_from(state, meter)
        return cls(rules, samples)

    def is_compiled(self) -> bool:
        return all(build.is_ready() for build in self._builds)

    def load(self, meter: Meter) -> None:
        code, kernel = (build.code(meter) for build in self._builds)
        self.search, self.split = kernel.function("search", 3), kernel.function("split", 3)
        self.expand, self.address = code.function("expand", 3), code.address("expand")
        self._write_root = code.function("write_root", 3)
        self._show = {self.states: code.function("show_state", 3)}
        if self.has_keys:
            self._show[self.keys] = code.function("show_key", 3)
        self._workspace = Workspace(self.module)

    def choose_widths(self) -> None:
        """Fit the packed forms to the samples. All that was packed before means nothing now."""
        self.key_words = self.states.choose_widths(self.module.type_in(self.states))
        if self.has_keys:
            self.key_words = self.keys.choose_widths(self.module.type_in(self.keys))

    def write_root(self, job: Job, state: Any) -> str:
        """Make the job's first record. Returns the reason if the code cannot hold this state."""
        writer = Writer(self.module.catalogue)
        try:
            words = writer.words(plain(state), self.module.type_in(self.states))
        except MisfitError:
            return OTHER_FORM
        job.key_words = self.key_words
        status = self._write_root(self._workspace.address, int(job), writer.address_of(words))
        return self.module.stops[status]

    def unpacked(self, form: Form, address: int) -> Any:
        kind, writer = self.module.type_in(form), Writer(self.module.catalogue)
        target = writer.address_of([0] * size_of(kind))
        if self._show[form](self._workspace.address, address, target):
            raise UnsupportedGameError(f"a {form.name} is too large for the compiled rules")
        return read(kind, target, self.module.catalogue)


def _form(name: str, samples: list[Any], catalogue: Catalogue) -> Form:
    try:
        return Form(name, samples, catalogue)
    except MisfitError as error:
        raise UnsupportedGameError(f"the rules do not compile: a {name} {error}") from None


def _hidden_reasons(game: entries.Methods, rules: Rules, catalogue: Catalogue) -> dict[Place, str]:
    try:
        moves = [move for state in game.states.samples for move in rules.moves(state)[:2]]
        form = Form("move", moves, catalogue)
        Module({"call_each": partial(entries.call_each, game, form)}, catalogue)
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
