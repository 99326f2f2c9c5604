"""The `table` commands."""

import json
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, cast

import click

from cgframe.cli import common, output
from cgframe.display.notation import counted
from cgframe.errors import InputError
from cgframe.game.cases import Case
from cgframe.game.model import Game
from cgframe.loading import options
from cgframe.runtime.limits import Limits, Meter, format_size

if TYPE_CHECKING:
    from cgframe.tables.stats import AtDistance, Statistics

_EPILOG = f"{common.GAME_HELP} FILE holds one case, which gives the game or its first position."
_MOST_BLOCKS_NAMED = 100

folder_argument = click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))


@click.group("table")
def command() -> None:
    """Build, verify or describe a stored table of every position of a game.

    `solve`, `analyze`, `play`, `explore` and `values` answer from one with --table DIR.
    """


@command.command(epilog=_EPILOG)
@common.game_argument
@folder_argument
@common.file_argument
@common.moves_option
@common.set_option
@click.option(
    "--scheduler",
    metavar="ADDRESS",
    help="Run on this Dask cluster, whose workers must see DIR at the same path.",
)
@common.limit_options()
def build(
    game: str,
    folder: Path,
    file: str | None,
    moves: str | None,
    settings: tuple[str, ...],
    scheduler: str | None,
    limits: Limits,
) -> None:
    """Solve every position into the folder DIR. Run it again to resume or repair.

    \b
    Example:
      cgframe table build connect-four c4 --set rows=4 --set cols=6 --memory-limit 500M
    """
    from cgframe.tables.build import build as run

    limits = limits.started()
    case = _case(common.Input(game, file, file is None, settings, moves), limits)
    with common.enforcing(limits) as limits:
        built = run(case, folder, limits, scheduler, output.warn)
    output.say(
        f"{folder} is complete: {counted(built.solved, 'block')} solved, {built.kept:,} kept, "
        f"{format_size(built.bytes_on_disk)} on disk."
    )


@command.command(epilog=_EPILOG)
@common.game_argument
@folder_argument
@common.file_argument
@common.set_option
@click.option("--seed", default=0, show_default=True, help="Chooses the sample, if one is taken.")
@common.limit_options()
def verify(
    game: str, folder: Path, file: str | None, settings: tuple[str, ...], seed: int, limits: Limits
) -> None:
    """Check every checksum, and prove the values from the rules.

    With no FILE or --set, the game takes the options that the table records.
    """
    from cgframe.tables.verify import verify as run

    meter = Meter(limits.started())
    rules = _game_of(folder, common.Input(game, file, file is None, settings), meter.limits)
    with common.enforcing(meter.limits):
        found = run(rules, folder, seed, meter)
    for block, problem in list(found.bad_blocks.items())[:_MOST_BLOCKS_NAMED]:
        output.say(f"Block {block} {problem}.")
    if found.bad_blocks:
        remedy = (
            "`cgframe table build` will repair them."
            if found.is_mendable
            else "The rules are not those that built the table; build it again in a new folder."
        )
        output.say(f"Bad blocks: {len(found.bad_blocks):,} of {found.blocks:,}. {remedy}")
        raise click.exceptions.Exit(1)
    output.say(
        f"{folder} is sound: {counted(found.blocks, 'block')} read, and "
        f"{counted(found.states, 'position')} checked against the rules."
    )


@command.command(epilog=_EPILOG)
@common.game_argument
@folder_argument
@common.file_argument
@common.set_option
@common.json_option
@common.limit_options()
def stats(
    game: str,
    folder: Path,
    file: str | None,
    settings: tuple[str, ...],
    as_json: bool,
    limits: Limits,
) -> None:
    """Count the positions that are won, drawn and lost, and show a longest win.

    With no FILE or --set, the game takes the options that the table records.
    """
    from cgframe.tables.stats import statistics

    limits = limits.started()
    rules = _game_of(folder, common.Input(game, file, file is None, settings), limits)
    with common.enforcing(limits):
        found = statistics(rules, str(folder), Meter(limits))
    if as_json:
        output.say(json.dumps(found))
    else:
        _print_statistics(found)


def _print_statistics(found: "Statistics") -> None:
    output.say(
        f"{counted(found['positions'], 'position')}, of which {found['finished']:,} are finished.\n"
        f"Of the others, the player to move wins {found['won']:,}, draws {found['drawn']:,} "
        f"and loses {found['lost']:,}."
    )
    if found["by_distance"]:
        rows = [("Distance", "Won", "Lost"), *map(_cells, found["by_distance"])]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        output.say("\n" + "\n".join("  ".join(map(str.rjust, row, widths)) for row in rows))
    if example := found["example"]:
        output.say(
            f"\nA longest win takes {counted(found['longest'] or 0, 'move')}, and has the value "
            f"{example['value']}.\nState: {example['state']}\n"
            f"Best play: {'; '.join(example['moves'])}"
        )


def _cells(row: "AtDistance") -> tuple[str, str, str]:
    distance = "endless" if row["distance"] is None else f"{row['distance']:,}"
    return distance, f"{row['won']:,}", f"{row['lost']:,}"


def _case(given: common.Input, limits: Limits) -> Case:
    return common.only_case(given.cases(limits), None, "a table is built from a file of one")


def _game_of(folder: Path, given: common.Input, limits: Limits) -> Game:
    """Return the game that is given, with a table's options if it is given none."""
    from cgframe.tables.description import record_in

    if given.file or given.settings:
        return _case(given, limits).game
    cls, recorded = common.load_class(given.game, limits), record_in(folder).get("options", {})
    with common.enforcing(limits):
        with suppress(InputError, TypeError):  # they are another game's, as the table will say
            known = {name: recorded[name] for name in options.parameters(cls) if name in recorded}
            return cast(Game, options.build(cls, options.convert(cls, known)))
        return cast(Game, options.build(cls, {}))
