"""What a run does about a hint that fails: it warns once, and leaves the hint out from then on."""

import warnings
from collections.abc import Sequence

from cgframe.errors import HintError, HintWarning, brief
from cgframe.game.model import HINTS
from cgframe.game.optional import hints_of
from cgframe.game.variants import foreign_origin
from cgframe.runtime.limits import Limits
from cgframe.solvers.hint_checks.allowance import has_bundled_hints

MENDS = {
    "value_bounds": "Widen the bounds. They are inclusive, are for the player to move, and leave "
    "out banked points.",
    "table_key": "Put in the key whatever tells these states apart.",
    "candidate_moves": "Return only legal moves, and drop a move only if another is as good.",
    "independent_parts": "Each move must change just one part, and leave the moves of the others "
    "as they were. Both players must have the same moves, none may gain or keep the turn, and a "
    "player with no move must lose, always by the same margin.",
    "subset_points": "Make subset_points and play count the same points. If play can end early, "
    "forbids a move or has other turns, remove subset_points.",
}


_FAILURES, _WARNED = "hints that have failed", "warnings"


class WrongKindError(HintError):
    """The solver that a hint is for has declined the game, which is not of its kind."""


def may_fail(game: object) -> bool:
    """Whether a game has hints of its own, which a test may yet show to be false."""
    return bool(hints_of(game)) and not has_bundled_hints(game)


def count_failures(limits: Limits) -> int:
    """How often a hint has failed in this run. Any answer from before a failure is in doubt."""
    return limits.work_done[_FAILURES]


def failed_hints(game: object, limits: Limits) -> list[str]:
    """The hints that have failed in this run, for this game or for its whole class."""
    owners, done = (type(game).__qualname__, id(game)), limits.work_done
    return [hint for hint in HINTS for owner in owners if (owner, hint) in done]


def report_failure(
    error: HintError, suspects: Sequence[str], game: object, limits: Limits, *, has_answered: bool
) -> None:
    """Warn once that one of these hints is wrong, and note them all for `failed_hints`.

    A hint that is false with one choice of options is not trusted with any. But if the game is
    only of another kind, as with an option for misère play, that says nothing about other games.
    """
    name, done = type(game).__qualname__, limits.work_done
    owner = id(game) if isinstance(error, WrongKindError) else name
    done.update((owner, hint) for hint in suspects)
    done[_FAILURES] += owner == name or has_answered
    done[warning := (_WARNED, name, *suspects)] += 1
    if done[warning] > 1:
        return
    which = "which" if len(suspects) == 1 else "one of which"
    where = "" if error.state is None else f" at the state {brief(error.state)}"
    warnings.warn(
        f"solving without {' and '.join(suspects)}, {which} fails{where}: {error}. "
        f"To mend: {' '.join(MENDS[hint] for hint in suspects)}",
        HintWarning,
        stacklevel=1,
    )


def unused_hints(game: object) -> str:
    """Why a slow run does without a hint that the game seems to have; or nothing."""
    for hint in HINTS:
        if getattr(game, hint, None) is not None and (origin := foreign_origin(game, hint)):
            return f"solving without {hint}, which is {origin}. {how_to_keep(hint)}"
    return ""


def how_to_keep(hint: str) -> str:
    return f"If it holds for these rules too, name it in the class: {hint} = Original.{hint}"
