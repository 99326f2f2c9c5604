"""Checks of a game's methods that need no play."""

import difflib
import inspect

from cgframe.errors import GameError
from cgframe.game.model import REQUIRED_METHODS, ExtraTurnGame
from cgframe.game.optional import find_optional, may_repeat, ties_for
from cgframe.game.variants import names_used_by
from cgframe.protocol import OPTIONAL_NAMES, OptionalMethods
from cgframe.runtime.signatures import signature_of
from cgframe.testing.findings import CheckFailedError

# Words that give away what an unused method was meant to be.
_TELLING_WORDS = {
    "final_gain": {"final", "terminal", "payoff", "utility"},
    "value_bounds": {"bounds", "bound"},
    "table_key": {"key", "canonical"},
    "candidate_moves": {"candidate", "candidates", "ordered"},
    "independent_parts": {"independent"},
    "subset_points": {"subset", "subsets"},
    "read_cases": {"cases"},
    "format_answer": {"answer"},
}


def methods(game: object) -> str:
    try:
        may_repeat(game), ties_for(game, None)
    except GameError as error:
        raise CheckFailedError("methods", f"{error}.") from None
    for name in (*REQUIRED_METHODS, *OPTIONAL_NAMES):
        model = getattr(ExtraTurnGame, name, None) or getattr(OptionalMethods, name, None)
        method = find_optional(game, name)
        if method is None and name in REQUIRED_METHODS:
            close = difflib.get_close_matches(name, _public_names(game), n=1)
            guess = f" Is {close[0]} meant to be it?" if close else ""
            raise CheckFailedError("methods", f"{type(game).__name__} has no {name} method.{guess}")
        if method is None or model is None:
            continue
        wanted = [p for p in signature_of(model).parameters if p not in ("self", "options")]
        if name == "read_cases" and inspect.isfunction(inspect.getattr_static(game, name)):
            raise CheckFailedError("methods", "read_cases must be a classmethod.")
        try:
            signature_of(method).bind(*wanted)
        except TypeError:
            raise CheckFailedError(
                "methods", f"{name} cannot be called as {name}({', '.join(wanted)})."
            ) from None
        except ValueError:  # a built-in, whose signature is unknown
            pass
    return ""


def method_names(game: object) -> str:
    """Check for a misspelt optional method, which would be silently ignored."""
    found = [name for name in OPTIONAL_NAMES if find_optional(game, name) is not None]
    used = names_used_by(type(game), dir(type(game)))
    for name in _public_names(game):
        if name in used or name in (*REQUIRED_METHODS, *OPTIONAL_NAMES):
            continue
        member = inspect.getattr_static(game, name)
        is_method = inspect.isfunction(member) or isinstance(member, classmethod | staticmethod)
        for missing in (optional for optional in OPTIONAL_NAMES if optional not in found):
            alike = difflib.SequenceMatcher(None, name.lower(), missing).ratio() >= 0.8
            telling = _TELLING_WORDS.get(missing, set()) & set(name.lower().split("_"))
            if alike or (is_method and telling):
                raise CheckFailedError(
                    "method-names",
                    f"Nothing calls {name}. Did you mean {missing}?\n"
                    f"Optional methods found: {', '.join(found) or 'none'}",
                )
    return f"found: {', '.join(found) or 'no optional methods'}"


def _public_names(game: object) -> list[str]:
    return [name for name in dir(type(game)) if not name.startswith("_")]
