"""What a run does about a hint that fails: it warns once, and leaves the hint out from then on."""

import warnings

from cgframe.errors import HintError, HintWarning
from cgframe.game.model import HINTS
from cgframe.game.variants import foreign_origin
from cgframe.runtime.limits import Limits
from cgframe.solvers.hint_checks.search import SearchHintTests

MENDS = {
    "value_bounds": "Widen the bounds. They are inclusive, are for the player to move, and leave "
    "out banked points.",
    "table_key": "Put in the key whatever tells these states apart.",
    "candidate_moves": "Return only legal moves, and drop a move only if another is as good.",
    "independent_parts": "Each move must change just one part, and leave the moves of the others "
    "as they were. Both players must have the same moves, none may gain or keep the turn, and a "
    "player with no move must lose, always by the same margin.",
    "subset_points": "Make subset_points and play count the same points, or remove subset_points.",
}


def failed_hints(game: object, limits: Limits) -> list[str]:
    """The hints of a game's class that have failed in this run, with any options."""
    return [hint for hint in HINTS if (id(type(game)), hint) in limits.work_done]


def report_failure(error: HintError, tests: SearchHintTests, game: object, limits: Limits) -> None:
    """Warn of a hint, and note it for `failed_hints`. If no hint is to blame, raise the error."""
    error = error if error.hint else tests.traced(error)
    suspects = [error.hint] if error.hint else tests.hints
    if not suspects:
        raise error
    limits.work_done.update((id(type(game)), hint) for hint in suspects)
    one, mends = len(suspects) == 1, " ".join(MENDS[hint] for hint in suspects)
    warnings.warn(
        f"solving without {' and '.join(suspects)}, {'which' if one else 'one of which'} is wrong: "
        f"{error}.\nTo mend: {mends}",
        HintWarning,
        stacklevel=1,
    )


def unused_hints(game: object) -> str:
    """Why a slow run does without a hint that the game seems to have; or nothing."""
    for hint in HINTS:
        if getattr(game, hint, None) is not None and (origin := foreign_origin(game, hint)):
            return f"solving without {hint}, which is {origin}. `cgframe check` says more"
    return ""
