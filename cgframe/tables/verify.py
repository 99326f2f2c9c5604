"""Check a stored table: every block's checksum, and its values against the rules."""

import os
from pathlib import Path

from cgframe.game.model import Game
from cgframe.runtime.limits import Limits, Meter
from cgframe.tables.description import is_of_a_claim_game
from cgframe.tables.reports import Verification as Verification


def verify_table(game: Game, folder: str | os.PathLike[str], *, seed: int = 0) -> Verification:
    """Read every block, and check that every value follows from its children's by `play`.

    Where that would be too slow it checks only a sample of the values, which `seed` chooses.
    """
    return verify(game, Path(folder), seed, Meter(Limits()))


def verify(game: Game, folder: Path, seed: int, meter: Meter) -> Verification:
    if is_of_a_claim_game(folder):
        from cgframe.tables.claims.verify import verify_claims

        return verify_claims(game, folder, seed, meter)
    from cgframe.tables.keyed.verify import verify_keyed

    return verify_keyed(game, folder, seed, meter)
