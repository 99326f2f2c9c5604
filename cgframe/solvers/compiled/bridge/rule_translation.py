"""Translate a game's rules, or say which of their lines do not compile."""

import os
from functools import partial

from cgframe.compiler.front.context import Location
from cgframe.compiler.ir.precision import Precision, at_least
from cgframe.compiler.ir.types import widest
from cgframe.compiler.objects.catalogue import Catalogue, RetypeError
from cgframe.compiler.objects.value_profile import ValueProfile
from cgframe.compiler.translation import NOWHERE, NotCompiledError, translate
from cgframe.errors import RefusedRulesError
from cgframe.game.faults import quote_line
from cgframe.solvers.compiled.bridge import rule_entry_points
from cgframe.solvers.compiled.bridge.abi import ENTRY_NAMES
from cgframe.solvers.compiled.bridge.forms import Translation, forms_of
from cgframe.solvers.compiled.bridge.rule_entry_points import Methods
from cgframe.solvers.compiled.bridge.samples import Samples


def translate_rules(
    samples: Samples, catalogue: Catalogue, precision: Precision, lends_states: bool
) -> Translation:
    states, keys = forms_of(samples, catalogue)
    moves = ValueProfile("", [], catalogue)
    game = Methods(samples.rules.game, samples.is_hinted, lends_states, states, keys, moves)
    wanted = {name: partial(getattr(rule_entry_points, name), game) for name in ENTRY_NAMES}
    precision = at_least(precision, widest(states.first))  # which spares a pass
    try:
        return Translation(translate(wanted, catalogue, precision), states, keys)
    except NotCompiledError as error:
        raise _refusal(_hidden_reasons(game, samples, catalogue) | error.reasons) from None


def _hidden_reasons(game: Methods, samples: Samples, catalogue: Catalogue) -> dict[Location, str]:
    """Return the refusals in `play` that one in `legal_moves` may have hidden."""
    try:
        moves = [move for state in samples.states for move in samples.rules.moves(state)[:2]]
        form = ValueProfile("", moves, catalogue)
        translate({"call_play": partial(rule_entry_points.call_play, game, form)}, catalogue)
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
