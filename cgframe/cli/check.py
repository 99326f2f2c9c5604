"""The `check` command."""

import click

from cgframe.cli import common, output
from cgframe.loading import options
from cgframe.runtime.limits import Limits
from cgframe.testing.runner import check_game


@click.command("check", epilog=common.GAME_HELP)
@common.game_argument
@common.set_option
@click.option("--seed", default=0, show_default=True, help="Chooses the sample of states.")
@click.option(
    "--time-limit",
    type=float,
    default=120,
    show_default=True,
    metavar="SECONDS",
    help="Give up after this long, as when a rule never returns.",
)
def command(game: str, settings: tuple[str, ...], seed: int, time_limit: float) -> None:
    """Find mistakes in a game's rules, hints, notation and examples.

    A small game is covered whole, and a large one by a seeded sample. A failure shows the moves
    that lead to it, and how to mend it.
    """
    limits = Limits(time_limit).started()
    cls = common.load_class(game, limits)
    with common.enforcing(limits):
        report = check_game(options.build(cls, options.parse_settings(cls, settings)), seed=seed)
    output.say(str(report))
    if report.failures:
        raise click.exceptions.Exit(1)
