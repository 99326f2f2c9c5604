"""The arguments that several commands share, and what they turn into."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import wraps
from typing import Any, NamedTuple

import attrs
import click

from cgframe.cli import output
from cgframe.errors import InputError, LimitError
from cgframe.game.cases import Case
from cgframe.game.optional import TIES
from cgframe.loading import options
from cgframe.loading.case_files import cases_in
from cgframe.loading.registry import DEFAULT_SOLVER, SolverSpec, find_class, load_solver
from cgframe.loading.source import Source
from cgframe.runtime.clock import monotonic
from cgframe.runtime.limits import Limits
from cgframe.runtime.watchdog import Watchdog

_Command = Callable[..., None]
_Decorator = Callable[[_Command], _Command]

_LEAST_READING_SECONDS = 1

GAME_HELP = "GAME is a name from `cgframe list`, or a file: rules.py or rules.py:ClassName."
FILE_HELP = f"{GAME_HELP} With no FILE, or -, the cases are read from standard input."

game_argument = click.argument("game")
file_argument = click.argument("file", required=False)
set_option = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="KEY=VALUE",
    help="Give the game an option, such as rows=5 or coins=3,9,1,2. May be repeated.",
)
moves_option = click.option(
    "--moves",
    metavar="MOVES",
    help='Take the position after these moves, such as "4 0 8". They follow each case of a FILE.',
)
case_option = click.option(
    "--case", "only", type=click.IntRange(1), metavar="N", help="Take case N of FILE."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")
solver_option = click.option(
    "--solver", metavar="NAME", help=f"A solver from `cgframe list`.  [default: {DEFAULT_SOLVER}]"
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


class Input(NamedTuple):
    """The arguments that name a command's game and its cases."""

    game: str
    file: str | None
    start: bool
    settings: tuple[str, ...]
    moves: str | None = None

    def cases(self, limits: Limits) -> list[Case]:
        require_one_input(self.file, self.start)
        cls = load_class(self.game, limits)
        with reading_within(limits) as limits:
            given = options.parse_settings(cls, self.settings)
            is_opening = self.start or (self.moves is not None and self.file is None)
            return self.cases_of(None if is_opening else open_source(self.file, limits), cls, given)

    def cases_of(self, source: Source | None, cls: type, given: dict[str, Any]) -> list[Case]:
        """Return a file's cases, or else the opening; each after the moves, if any are given."""
        cases = (
            cases_in(source, cls, given) if source else [Case.opening(options.build(cls, given))]
        )
        if not self.moves:
            return cases
        from cgframe.loading.move_lists import after_text

        for at, case in enumerate(cases):
            try:
                cases[at] = after_text(case, self.moves)
            except InputError as error:
                place = f", after case {at + 1}" * (len(cases) > 1)
                raise InputError(f"--moves{place}: {error}") from None
        return cases


def input_options(
    start_help: str = "Take the opening position, not a file.", after_game: _Decorator = lambda f: f
) -> _Decorator:
    """Add GAME, FILE, --start, --moves and --set, which a command takes first, as one `Input`."""

    def decorate(function: _Command) -> _Command:
        @game_argument
        @after_game
        @file_argument
        @click.option("--start", is_flag=True, help=start_help)
        @moves_option
        @set_option
        @wraps(function)
        def command(**given: Any) -> None:
            function(Input(*map(given.pop, Input._fields)), **given)

        return command

    return decorate


def limit_options(time_help: str = "Stop after this long in all.") -> _Decorator:
    """Add --time-limit, --memory-limit and --threads, which a command takes as `limits`."""
    memory_help = "The most memory for the process, such as 4G.  [default: 80% of what is free]"
    threads_help = "How many threads to run.  [default: one a core]"

    def decorate(function: _Command) -> _Command:
        @click.option("--time-limit", "seconds", type=float, metavar="SECONDS", help=time_help)
        @click.option("--memory-limit", "memory", metavar="SIZE", help=memory_help)
        @click.option("--threads", type=click.IntRange(1, 1024), metavar="N", help=threads_help)
        @wraps(function)
        def command(*inputs: Input, **rest: Any) -> None:
            amounts = map(rest.pop, ("seconds", "memory", "threads"))
            progress = output.status.show_meter
            limits = Limits(*amounts, progress=progress, memory_before=0)
            function(*inputs, limits=limits, **rest)

        return command

    return decorate


def reading_within(limits: Limits) -> AbstractContextManager[Limits]:
    """Enforce the limits on reading: on a clock that has started, or else on one of its own."""
    if limits.seconds is not None and limits.deadline is None:
        limits = attrs.evolve(limits, seconds=max(limits.seconds, _LEAST_READING_SECONDS))
    return enforcing(limits)


def require_one_input(file: str | None, start: bool) -> None:
    if start and file is not None:
        raise click.UsageError("give a FILE or --start, not both")


def load_class(game: str, limits: Limits | None = None) -> type:
    """Import a game. That is timed only by a clock that has started, not by that of a move."""
    click.get_current_context().with_resource(output.diverting_prints())
    limits = limits or Limits()
    with enforcing(limits) if limits.deadline else enforcing_memory(limits):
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


def choose_solver(solver: str | None, table: str | None) -> SolverSpec:
    if table is None:
        load_solver(solver or DEFAULT_SOLVER)  # a mistyped name is reported before any waiting
        return solver or DEFAULT_SOLVER
    if solver:
        raise click.UsageError("give --solver or --table, not both")
    from cgframe.tables.lookup import solver_for

    return solver_for(table)


@contextmanager
def enforcing(limits: Limits) -> Iterator[Limits]:
    """Start the clock, and have the watchdog stop a rule that overruns the time or the memory."""
    limits = limits.started()

    def overdue() -> LimitError | None:
        return limits.time_error() if limits.deadline and monotonic() >= limits.deadline else None

    with Watchdog(limits, overdue, output.last_words):
        yield limits


def enforcing_memory(limits: Limits) -> Watchdog:
    return Watchdog(limits, last_words=output.last_words)
