"""Build a table, or resume or repair one, in the format that suits its game."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from cgframe.errors import InputError, LimitError, UnsupportedGameError
from cgframe.game.cases import Case
from cgframe.game.model import Game
from cgframe.game.rules import Rules
from cgframe.runtime.files import is_out_of_room, names_in
from cgframe.runtime.limits import Limits, Meter
from cgframe.tables.description import is_of_a_claim_game
from cgframe.tables.reports import Built as Built

_LOCK_NAME = "build.lock"


class Builder(Protocol):
    """Builds tables of one format. Both methods are told whether the folder holds none yet."""

    def check(self, afresh: bool) -> None:
        """Raise an error if the table cannot be built there. Write nothing."""

    def build(self, afresh: bool) -> Built: ...


def build_table(
    game: Game | Case,
    folder: str | os.PathLike[str],
    *,
    scheduler: str | None = None,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
) -> Built:
    """Solve every state of a game into a folder. Running it again resumes or repairs.

    Args:
        game: A game; or a case, for just the states that it leads to.
        folder: A new or empty folder, or this game's table.
        scheduler: The address of a Dask scheduler whose workers share the folder.
        time_limit: Seconds before a `LimitError`; finished work is kept.
        memory_limit: The memory to stay within; on a cluster, for each worker thread.
        threads: How many tasks to run at once on this machine; by default one a core.
    """
    case = game if isinstance(game, Case) else Case.opening(game)
    return build(case, Path(folder), Limits(time_limit, memory_limit, threads), scheduler)


def build(
    case: Case,
    folder: Path,
    limits: Limits,
    scheduler: str | None = None,
    announce: Callable[[str], None] = lambda _: None,
    block_bits: int | None = None,
) -> Built:
    from cgframe.runtime.locking import locked

    meter = Meter(limits)
    builder = _builder_class(case.game, folder)(
        case, folder, meter, scheduler, announce, block_bits
    )
    try:
        builder.check(_is_vacant(folder))  # so that a refusal leaves nothing behind
    except InputError as error:
        raise InputError(f"{error}. Nothing was written; choose a new folder") from None
    try:
        with locked(folder / _LOCK_NAME, "build", meter, announce):
            builder.check(afresh := _is_vacant(folder))  # another build may have come first
            for file in list(folder.glob("*.partial")):
                file.unlink(missing_ok=True)
            return builder.build(afresh)
    except OSError as error:
        if not is_out_of_room(error):
            raise
        raise LimitError(
            f"{folder}: the disk is full or at a limit ({error.strerror}). "
            "Make room and run this again to resume"
        ) from None


def _builder_class(game: Game, folder: Path) -> Callable[..., Builder]:
    if _is_for_claims(game, folder):
        from cgframe.tables.claims.build import ClaimBuilder

        return ClaimBuilder
    from cgframe.tables.keyed.build import KeyedBuilder

    return KeyedBuilder


def _is_for_claims(game: Game, folder: Path) -> bool:
    from cgframe.tables.claims.manifest import item_count

    try:
        return is_of_a_claim_game(folder)
    except InputError:  # it is vacant, or the builder will say what is wrong with it
        pass
    try:
        return (rules := Rules(game)).has("subset_points") and item_count(rules) >= 0
    except UnsupportedGameError:
        return False


def _is_vacant(folder: Path) -> bool:
    """Return whether a folder is absent, empty, or holds only a first write that was cut short."""
    if not folder.exists():
        return True
    return folder.is_dir() and all(
        name == _LOCK_NAME or re.fullmatch(r"\.?zarr\.[\w.]+\.partial", name)
        for name in names_in(folder)
    )
