"""The `compare` command."""

import re
from typing import Any

import click

from cgframe.cli import common, output, output_files
from cgframe.comparison.results import Comparison, Run, verdict
from cgframe.comparison.run import DEFAULT_SECONDS, compare_groups
from cgframe.display.notation import answer_record
from cgframe.errors import InputError
from cgframe.game.cases import Case, Result
from cgframe.loading import options
from cgframe.runtime.limits import Limits

_MOST_SETTINGS = 100


@click.command("compare", epilog=common.FILE_HELP)
@common.input_options()
@click.option(
    "--solver",
    "solvers",
    multiple=True,
    metavar="NAME",
    help="A solver to run, perhaps with options, as in alpha-beta:table=false. May be repeated."
    "  [default: all but auto]",
)
@click.option(
    "--ablate",
    is_flag=True,
    help="Climb from minimax to alpha-beta an idea at a time; then leave out each in turn.",
)
@click.option(
    "--vary",
    multiple=True,
    metavar="KEY=2..5",
    help="Run over one option's values: a range, or a comma list. Without FILE, on the opening.",
)
@click.option(
    "--share", is_flag=True, help="Let cases share what a solver has learned, as `solve` does."
)
@common.json_option
@click.option("--plot", metavar="PICTURE", help="Draw the figures as .png, .svg or .pdf.")
@common.limit_options(f"Each solver's time for all the cases.  [default: {DEFAULT_SECONDS:g}]")
def command(
    inputs: common.Input,
    solvers: tuple[str, ...],
    ablate: bool,
    vary: tuple[str, ...],
    share: bool,
    as_json: bool,
    plot: str | None,
    limits: Limits,
) -> None:
    """Show what each solver costs, and check that they agree.

    Each solver runs in a process of its own, and starts each case cold.

    \b
    Examples:
      cgframe compare triangle-war --start
      cgframe compare kalah --set pits=3 --vary seeds=1..4 --plot growth.png
    """
    if len(vary) > 1:
        raise click.UsageError("give --vary only once; fix the other options with --set")
    if picture := None if plot is None else output_files.checked_path(plot, inputs):
        from cgframe.comparison.plot import require_format

        require_format(picture)
    if any(vary):
        option, groups = _varied(inputs, vary[0], limits)
    else:
        option, groups = None, [(None, inputs.cases(limits))]
    with common.enforcing_memory(limits):
        comparison = compare_groups(
            groups, option, solvers or None, limits, share, ablate, output.status.show
        )
        if as_json:
            for run in comparison.runs:
                output.say(output.as_json(_record(comparison, run)))
            output.warn(verdict(comparison))
        else:
            output.say(str(comparison))
    if picture:
        with output.restoring_stdout():
            comparison.plot(picture)
    if comparison.disagreement:
        raise click.exceptions.Exit(1)


def _varied(
    inputs: common.Input, vary: str, limits: Limits
) -> tuple[str, list[tuple[Any, list[Case]]]]:
    option, _, text = (part.strip() for part in vary.partition("="))
    values: range | list[str] = text.split(",") if text else []
    if text.startswith(("(", "[")) and isinstance(
        each := options.python_literal(f"[{text}]"), list
    ):
        values = [*map(repr, each)]
    elif ends := re.fullmatch(r"(-?\d{1,9})\s*\.\.\s*(-?\d{1,9})", text):
        values = range(int(ends[1]), int(ends[2]) + 1)
    if not 1 <= len(values) <= _MOST_SETTINGS:
        raise InputError(f"--vary takes KEY=2..5 or KEY=a,b, with 1 to {_MOST_SETTINGS} values")
    game, file, start, settings, _ = inputs
    common.require_one_input(file, start)
    cls = common.load_class(game, limits)
    groups = []
    with common.reading_within(limits) as limits:
        source = None if file is None else common.open_source(file, limits)
        for value in dict.fromkeys(values):
            given = options.parse_settings(cls, [*settings, f"{option}={value}"])
            groups.append((given[option], inputs.cases_of(source, cls, given)))
    return option, groups


def _record(comparison: Comparison, run: Run) -> dict[str, Any]:
    case, solution = comparison.cases[run.case - 1], run.solution
    result = Result(run.case, case.margin(solution.value), solution) if solution else None
    varied = {comparison.option: comparison.settings[run.case - 1]} if comparison.option else {}
    return {
        **answer_record(run.case, case, result, run.best_move_name),
        "solver": run.solver,
        "positions": run.positions,
        "seconds": round(run.seconds, 6),
        "peak_bytes": run.peak_bytes,
        "status": run.status,
        "table_size": solution and solution.stats.table_size,
        "startup_seconds": round(run.startup_seconds, 6),
        "reason": run.reason or None,
        "options": varied,
    }
