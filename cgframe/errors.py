"""The errors that cgframe raises, and helpers for their wording."""

import reprlib
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple


class CgframeError(Exception):
    """The base of every error that cgframe raises."""


class InputError(CgframeError):
    """A file, an option, a move or a stored table is not valid."""


class InputWarning(UserWarning):
    """A file was read, but perhaps not as its writer meant."""


class GameError(CgframeError):
    """The rules misbehave: they raise, return the wrong thing, or repeat a position."""


class CycleError(GameError):
    """A position repeats in a game that does not allow it. `cycle` is its states, written out."""

    cycle = ""


class ScoringCycleError(GameError):
    """A move from `state` gains, and lies on a cycle."""

    state: object = None


class MutationError(GameError):
    """`play` has changed the state that it was given."""


class UnhashableError(GameError):
    """A state has no hash, and no snapshot can be made of it."""


class HintError(GameError):
    """A hint raises, returns the wrong thing, or is false.

    Attributes:
        hint: The hint's name; or nothing, if the search hints only contradict each other.
        state: Where it was found to be false, if that is known.
    """

    def __init__(self, message: str, hint: str = "", state: object = None) -> None:
        super().__init__(message)
        self.hint, self.state = hint, state


class HintWarning(RuntimeWarning):
    """A hint failed a test, so the answer was found without it."""


class PluginError(CgframeError):
    """A game or solver cannot be found or loaded."""


class SolverCrashError(PluginError):
    """A solver that was loaded raises an error of its own, or returns no solution."""


class UnsupportedGameError(CgframeError):
    """A solver does not take this game."""


class FalseHintError(HintError, UnsupportedGameError):
    """A hint does not hold, so a solver that depends on it declines the game."""


class RefusedRulesError(UnsupportedGameError):
    """Rules do not compile. `summary` says why in one line."""

    def __init__(self, message: str, summary: str = "") -> None:
        super().__init__(message)
        self.summary = summary or message


class DisagreementWarning(RuntimeWarning):
    """Compiled rules differed from the Python ones, so the answer was found without them."""


class DisagreementError(CgframeError):
    """Solvers differ on a value, one's move does not achieve it, or compiled rules differ.

    Attributes:
        state: Where it happens.
        values: Each solver's value of that state.
    """

    def __init__(
        self, message: str, state: object = None, values: Mapping[str, int] | None = None
    ) -> None:
        super().__init__(message)
        self.state, self.values = state, dict(values or {})


class Proved(NamedTuple):
    """What an unfinished search has proved about the value for the player to move.

    Attributes:
        low: The value is at least this, unless it is `None`.
        high: The value is at most this, unless it is `None`.
        best_move: A move that achieves `low`, if one has been found.
    """

    low: int | None = None
    high: int | None = None
    best_move: Any = None

    def joined(self, other: "Proved") -> "Proved":
        """The tighter of each bound."""
        lows = [each for each in (self, other) if each.low is not None] or [self]
        low, _, move = max(lows, key=lambda each: (each.low or 0, each.best_move is not None))
        highs = [each.high for each in (self, other) if each.high is not None]
        return Proved(low, min(highs, default=None), move)

    def in_words(self) -> str:
        """The bounds, as in `from 2 to 6`; or nothing if there are none."""
        if self.low is None:
            return "" if self.high is None else f"at most {self.high}"
        if self.high is None:
            return f"at least {self.low}"
        return str(self.low) if self.low == self.high else f"from {self.low} to {self.high}"


class LimitError(CgframeError):
    """The time or memory ran out before the answer was proved.

    Attributes:
        proved: What had been proved by then. The message says it too.
    """

    proved = Proved()
    account = ""  # of what was proved, with the move in the game's notation
    advice = ""

    def __str__(self) -> str:
        return ". ".join(filter(None, (super().__str__(), self.account, self.advice)))


class MemoryLimitError(LimitError):
    """The memory limit was reached. Another solver may need less."""


class _Brief(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxtuple = self.maxlist = self.maxset = self.maxfrozenset = self.maxdict = 32
        self.maxstring = 60
        self.maxlong = self.maxother = 200

    def repr_int(self, x: int, level: int) -> str:
        if x.bit_length() > 10_000:  # Python refuses to print these
            return f"<an integer of {x.bit_length()} bits>"
        return super().repr_int(x, level)

    def repr_instance(self, x: object, level: int) -> str:
        """Show an object with no repr by its attributes, which say more than its address."""
        if type(x).__name__ == "Snapshot" and hasattr(x, "state"):
            return self.repr1(x.state, level)
        if not (type(x).__repr__ is object.__repr__ and (fields := getattr(x, "__dict__", None))):
            return super().repr_instance(x, level)
        shown = (f"{name}={self.repr1(fields[name], level - 1)}" for name in [*fields][:12])
        text = f"{type(x).__name__}({', '.join(shown) if level > 3 else '...'})"
        return text if len(text) <= 2 * self.maxother else f"{text[: 2 * self.maxother]}...)"


def brief(value: object) -> str:
    """A repr short enough for a message."""
    return _Brief().repr(value)


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence to follow a message about a mistyped name."""
    import difflib

    names = sorted(known)
    close = difflib.get_close_matches(name.lower(), names, n=1)
    if close:
        return f"Did you mean {close[0]!r}?"
    return f"Choose from: {', '.join(names)}." if names else "There are none."


def missing_extra(extra: str, job: str) -> PluginError:
    return PluginError(
        f"{job} needs the '{extra}' extra. In the cgframe checkout, run: pip install \".[{extra}]\""
    )
