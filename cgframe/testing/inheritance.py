"""Tell whether a variant of a game has changed anything that its inherited examples depend on."""

from cgframe.game.model import REQUIRED_METHODS
from cgframe.loading.options import parameters
from cgframe.protocol import OPTIONAL_NAMES
from cgframe.testing.findings import HINTS

_NOT_RULES = {*HINTS.values(), "draw_text", "draw_picture", "examples", "_abc_impl"}


def from_other_rules(game: object, name: str) -> str:
    """Return words such as `inherited from Kalah, but Avalanche changes play`, or nothing."""
    cls = type(game)
    owner = next((base for base in cls.__mro__ if name in vars(base)), cls)
    is_game = all(hasattr(owner, method) for method in REQUIRED_METHODS)
    if owner is cls or not is_game or not (changes := _changes(owner, cls)):
        return ""
    return f"inherited from {owner.__name__}, but {cls.__name__} changes {', '.join(changes)}"


def _changes(original: type, variant: type) -> list[str]:
    """List all that may alter an answer: a rule, the format, a helper, a constant or an option."""
    added = (
        name for base in variant.__mro__ if base not in original.__mro__ for name in vars(base)
    )
    changes = [
        name
        for name in dict.fromkeys(added)
        if (name in OPTIONAL_NAMES or hasattr(original, name))
        and not (name in _NOT_RULES or name.startswith("__"))
    ]
    return changes or ["the options"] * (_defaults(original) != _defaults(variant))


def _defaults(cls: type) -> dict[str, str]:
    return {name: repr(option.default) for name, option in parameters(cls).items()}
