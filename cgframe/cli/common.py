"""The arguments that several commands share, and what they turn into."""

import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import attrs
import click

from cgframe.cli import output
from cgframe.errors import InputError
from cgframe.game.cases import Case
from cgframe.game.optional import TIES
from cgframe.loading import options
from cgframe.loading.case_files import cases_in
from cgframe.loading.input_text import Source
from cgframe.loading.registry import SolverSpec, find_class, load_solver
from cgframe.runtime.clock import monotonic
from cgframe.runtime.limits import Limits, parse_size

Function = TypeVar("Function", bound=Callable[..., Any])

_LONGEST_ALARM = 4e6  # seconds; Windows cannot wait much longer
_LEAST_READING_SECONDS = 1

GAME_HELP = "GAME is a name from `cgframe list`, or a file: rules.py or rules.py:ClassName."
FILE_HELP = f"{GAME_HELP} With no FILE, or -, the cases are read from standard input."

game_argument = click.argument("game")
file_argument = click.argument("file", required=False)
start_option = click.option("--start", is_flag=True, help="Take the opening position, not a file.")
set_option = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="KEY=VALUE",
    help="Give the game an option, such as rows=5 or coins=3,9,1,2. May be repeated.",
)
case_option = click.option(
    "--case", "only", type=click.IntRange(1), metavar="N", help="Take case N of FILE."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")
solver_option = click.option(
    "--solver", metavar="NAME", help="A solver from `cgframe list`.  [default: auto]"
)
ties_option = click.option(
    "--ties",
    type=click.Choice(TIES),
    help="Which best move: any, the first listed, or the quickest win and longest defence."
    "  [default: the game's, or any]",
)
table_option = click.option(
    "--table", metavar="DIR", help="Answer from a table made by `cgframe table build`."
)


def limit_options(
    time_help: str = "Stop after this long in all.",
) -> Callable[[Function], Function]:
    """Adds the limit options. A command passes them on with `make_limits(**limit_settings)`."""

    def decorate(function: Function) -> Function:
        for option in (
            click.option(
                "--threads", type=click.IntRange(1, 1024), metavar="N",
                help="How many threads to run.  [default: one a core]",
            ),
            click.option(
                "--memory-limit", metavar="SIZE",
                help="The most memory for the process, such as 4G.  [default: 80% of what is free]",
            ),
            click.option("--time-limit", type=float, metavar="SECONDS", help=time_help),
        ):  # fmt: skip
            function = option(function)
        return function

    return decorate


def make_limits(time_limit: float | None, memory_limit: str | None, threads: int | None) -> Limits:
    memory = None if memory_limit is None else parse_size(memory_limit)
    return Limits(time_limit, memory, threads, progress=output.status.show_meter, memory_before=0)


def load_cases(
    game: str, file: str | None, start: bool, settings: Sequence[str], limits: Limits
) -> list[Case]:
    require_one_input(file, start)
    cls = load_class(game)
    given = options.parse_settings(cls, settings)
    if start:
        return cases_or_opening(None, cls, given)
    with reading_within(limits) as limits:
        return cases_in(open_source(file, limits), cls, given)


def reading_within(limits: Limits) -> AbstractContextManager[Limits]:
    """Reading shares a clock that has started. Otherwise it gets as long as a move or a solver."""
    if limits.seconds is not None and limits.deadline is None:
        limits = attrs.evolve(limits, seconds=max(limits.seconds, _LEAST_READING_SECONDS))
    return enforcing(limits)


def cases_or_opening(source: Source | None, cls: type, given: dict[str, Any]) -> list[Case]:
    return cases_in(source, cls, given) if source else [Case.opening(options.build(cls, given))]


def require_one_input(file: str | None, start: bool) -> None:
    if start and file is not None:
        raise click.UsageError("give a FILE or --start, not both")


def load_class(game: str) -> type:
    click.get_current_context().with_resource(output.diverting_prints())
    return find_class("game", game)


def open_source(file: str | None, limits: Limits) -> Source:
    if file not in (None, "-"):
        return Source.from_path(file, limits=limits)
    if sys.stdin is None or (output.is_terminal(sys.stdin) and file is None):
        raise InputError("no input: give a FILE, pipe one in, or add --start for the opening")
    if output.is_terminal(sys.stdin):
        keys = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
        output.warn(f"Reading from the terminal; end with {keys}.")
    return Source.from_stream(sys.stdin.buffer, "standard input", limits=limits)


def only_case(
    cases: Sequence[Case], number: int | None, remedy: str = "choose one with --case"
) -> Case:
    if not cases:
        raise InputError("the file holds no case")
    if number is None and len(cases) > 1:
        raise InputError(f"the file holds {len(cases)} cases; {remedy}")
    if number and number > len(cases):
        raise InputError(f"there is no case {number}: the last is case {len(cases)}")
    return cases[(number or 1) - 1]


def picture_path(picture: str | None, input_file: str | None) -> Path | None:
    """Where to draw, checked before any time is spent."""
    if picture is None:
        return None
    path = Path(picture)
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{picture}: cannot draw there: it must be a file in an existing folder")
    if path.suffix == ".py" or (input_file and path.resolve() == Path(input_file).resolve()):
        raise InputError(f"{picture}: the picture would overwrite your input or your code")
    return path


def choose_solver(solver: str | None, table: str | None) -> SolverSpec:
    if table is None:
        load_solver(solver or "auto")  # a mistyped name is reported before any waiting
        return solver or "auto"
    if solver:
        raise click.UsageError("give --solver or --table, not both")
    from cgframe.tables.lookup import solver_for

    return solver_for(table)


@contextmanager
def enforcing(limits: Limits) -> Iterator[Limits]:
    """Start the clock, and break in a second after the limit if a rule has not returned."""
    is_main = threading.current_thread() is threading.main_thread()
    if limits.seconds is None or limits.seconds > _LONGEST_ALARM or not is_main:
        yield limits.started()
        return

    from cgframe.cli.alarm import ringing_after

    limits = limits.started()
    assert limits.deadline
    with ringing_after(max(limits.deadline - monotonic(), 0) + 1, limits.time_error):
        yield limits
