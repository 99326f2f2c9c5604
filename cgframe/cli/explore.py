"""The `explore` command."""

import tempfile
import threading
import webbrowser
from pathlib import Path

import click

from cgframe.cli import common, output
from cgframe.loading import options
from cgframe.loading.source import Source, raw_text
from cgframe.runtime.limits import Limits


@click.command("explore", epilog=common.GAME_HELP)
@common.game_argument
@common.file_argument
@common.moves_option
@common.set_option
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="Where to listen; 0 takes a free port.  [default: 8642, or a free one]",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@common.solver_option
@common.table_option
@common.limit_options("The time for each position.  [default: until you cancel]")
def command(
    game: str,
    file: str | None,
    moves: str | None,
    settings: tuple[str, ...],
    port: int | None,
    no_browser: bool,
    solver: str | None,
    table: str | None,
    limits: Limits,
) -> None:
    """Play, analyze and watch the solvers, in a browser.

    \b
    Examples:
      cgframe explore triangle-war
      cgframe explore rules.py --set size=4 --no-browser
    """
    from cgframe.web.positions import Positions
    from cgframe.web.query_runner import QueryRunner
    from cgframe.web.served_game import ServedGame
    from cgframe.web.server import serve

    def announce(address: str) -> None:
        output.say(address)
        output.warn("Press Ctrl-C to stop.")
        if not no_browser:
            _open_browser(address)

    def read(cls: type, source: Source | None) -> Positions:
        given = options.parse_settings(cls, settings)
        if not (source or moves):
            return Positions(cls, given, [])
        cases = common.Input(game, file, False, settings, moves).cases_of(source, cls, given)
        common.only_case(cases, 1)  # it reports an empty file
        return Positions(cls, given, cases)

    runner = QueryRunner(common.choose_solver(solver, table), limits)
    cls = common.load_class(game, limits)
    with common.reading_within(limits) as reading:
        source = common.open_source(file, reading) if file else None
        text = raw_text(source) if source else ""  # a reader may change it
        positions = read(cls, source)

    def read_again(cls: type) -> Positions:
        return read(cls, source and Source(text, source.name))

    arguments = [f"--set {setting}" for setting in sorted(settings)]
    arguments += [f"--moves {moves}"] if moves else []
    served = ServedGame(game, arguments, text, positions, read_again)
    serve(served, runner, port, _secret(), announce)


def _secret() -> str:
    from cgframe.web.secret import kept_secret, new_secret

    try:
        return kept_secret()
    except OSError as error:
        output.warn(f"cgframe: this address will not work in a later run: {error}")
        return new_secret()


def _open_browser(address: str) -> None:
    """Open it through a private file, since other users can read a process's arguments."""
    try:
        folder = tempfile.TemporaryDirectory(prefix="cgframe-", ignore_cleanup_errors=True)
        page = Path(click.get_current_context().with_resource(folder), "open.html")
        page.touch(mode=0o600)
        page.write_text(f'<!doctype html><meta http-equiv="refresh" content="0; url={address}">')
    except OSError as error:
        output.warn(f"cgframe: cannot open the browser, so paste the address into it: {error}")
        return
    # Opening some browsers does not return until they close.
    threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
