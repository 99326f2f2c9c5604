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


_FAILURES = "hints that have failed"


def may_fail(game: object) -> bool:
    """Whether a game has hints of its own, which a test may yet show to be false."""
    return bool(hints_of(game)) and not has_bundled_hints(game)


def count_failures(limits: Limits) -> int:
    """How often a hint has failed in this run. Any answer from before a failure is in doubt."""
    return limits.work_done[_FAILURES]


def failed_hints(game: object, limits: Limits) -> list[str]:
    """The hints of a game's class that have failed in this run, with any options."""
    return [hint for hint in HINTS if (type(game).__qualname__, hint) in limits.work_done]


def report_failure(error: HintError, suspects: Sequence[str], game: object, limits: Limits) -> None:
    """Warn that one of these hints is wrong, and note them all for `failed_hints`."""
    limits.work_done.update([_FAILURES, *((type(game).__qualname__, hint) for hint in suspects)])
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
