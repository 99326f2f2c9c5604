"""Notice rules that change the state that they are given, which would spoil every table."""

from enum import Enum
from typing import Any

from cgframe.errors import MutationError, brief

UNCHANGING: set[type] = {int, str, bytes, bool, tuple, frozenset, type(None)}
_CLOSE_LOOKS = 1000  # for one game; after these only the hash is compared


class Watch:
    """For states of a class that is not known to be unchanging."""

    def __init__(self) -> None:
        self._looks = 0

    def before(self, state: object) -> tuple[Any, ...]:
        cls = type(state)
        is_frozen = getattr(getattr(cls, "__dataclass_params__", None), "frozen", False)
        is_frozen |= getattr(cls.__setattr__, "__name__", "") == "_frozen_setattrs"  # by attrs
        if cls.__hash__ is None:  # which is an error of its own
            return ()
        if is_frozen or issubclass(cls, tuple | int | str | frozenset | Enum):
            UNCHANGING.add(cls)
            return ()
        self._looks += 1
        is_close = self._looks <= _CLOSE_LOOKS
        return (hash(state), brief(state), fingerprint(state)) if is_close else (hash(state),)

    def after(self, state: object, move: object, before: tuple[Any, ...]) -> None:
        digest, *looks = before
        # Under a hash of its own, whatever else it holds may be a cache.
        is_by_identity = type(state).__hash__ is object.__hash__
        if hash(state) != digest or (looks and is_by_identity and fingerprint(state) != looks[1]):
            raise MutationError(
                f"play({looks[0] if looks else '...'}, {brief(move)}) changed the state that it "
                f"was given, to {brief(state)}; build a new state instead"
            )


def fingerprint(value: Any, depth: int = 0) -> Any:
    """All that a value holds, whatever its `==` ignores, in a form that cannot change."""
    if isinstance(value, int | str | bytes | float | type | None) or depth > 8:
        return value
    if isinstance(value, tuple | list):
        return type(value), *[v if type(v) is int else fingerprint(v, depth + 1) for v in value]
    if isinstance(value, dict):
        return fingerprint(list(value.items()), depth + 1)
    if isinstance(value, set | frozenset):
        return frozenset(value)
    slots = [name for cls in type(value).__mro__ for name in vars(cls).get("__slots__", ())]
    fields = {name: getattr(value, name, None) for name in slots if name[:2] != "__"}
    public = {k: v for k, v in (fields | getattr(value, "__dict__", {})).items() if k[0] != "_"}
    return fingerprint(public, depth + 1) if public else repr(value)
