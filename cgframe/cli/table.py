"""The `table build` and `table verify` commands."""

from pathlib import Path

import click

from cgframe.cli import common, output
from cgframe.display.notation import counted
from cgframe.errors import InputError
from cgframe.game.model import Game
from cgframe.loading import options
from cgframe.runtime.limits import Limits, Meter, format_size

_EPILOG = f"{common.GAME_HELP} For a game that its file defines, FILE holds one case."
_MOST_BLOCKS_NAMED = 100

folder_argument = click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))


@click.group("table")
def command() -> None:
    """Build or verify a stored table of every position of a claim game.

    `solve`, `analyze` and `play` answer from one with --table DIR.
    """


@command.command(epilog=_EPILOG)
@common.game_argument
@folder_argument
@common.file_argument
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
    settings: tuple[str, ...],
    scheduler: str | None,
    limits: Limits,
) -> None:
    """Solve every position into the folder DIR. Run it again to resume or repair.

    \b
    Example:
      cgframe table build dots-and-boxes boxes-3x4 --set cols=4 --memory-limit 1G
    """
    from cgframe.tables.build import TableBuilder

    limits = limits.started()
    rules = _game(game, file, settings, limits)
    with common.enforcing(limits) as limits:
        built = TableBuilder(rules, folder, limits, scheduler, output.warn).run()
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
    from cgframe.tables.store import read_manifest
    from cgframe.tables.verify import verify as run

    meter = Meter(limits.started())
    if file or settings:
        rules = _game(game, file, settings, meter.limits)
    else:
        cls, recorded = common.load_class(game, meter.limits), read_manifest(folder).options
        known = {name: recorded[name] for name in options.parameters(cls) if name in recorded}
        with common.enforcing(meter.limits):
            try:
                rules = options.build(cls, options.convert(cls, known))
            except InputError:  # they are another game's, as verifying will say
                rules = options.build(cls, {})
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


def _game(game: str, file: str | None, settings: tuple[str, ...], limits: Limits) -> Game:
    cases = common.Input(game, file, file is None, settings).cases(limits)
    return common.only_case(cases, None, "a table is built from a file of one").game
