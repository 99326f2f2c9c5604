"""The `solve` command."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import partial

import click

from cgframe.cli import common, output
from cgframe.display.notation import answer_lines, result_record
from cgframe.errors import LimitError, Proved
from cgframe.game.cases import Case, Result, margin_bounds
from cgframe.game.optional import Ties
from cgframe.runtime.limits import Limits
from cgframe.solving.batch.scheduler import solve_cases

_ADVICE = "With --checkpoint DIR, a run goes on from where the last one stopped"


@click.command("solve", epilog=common.FILE_HELP)
@common.input_options()
@common.solver_option
@common.ties_option
@common.json_option
@common.table_option
@click.option(
    "--checkpoint",
    metavar="DIR",
    help="Keep the work done in this folder. The same command then goes on where it stopped.",
)
@click.option(
    "--scheduler", metavar="ADDRESS", help="Run a checkpoint's jobs on this Dask cluster."
)
@common.limit_options()
def command(
    inputs: common.Input,
    solver: str | None,
    ties: Ties | None,
    as_json: bool,
    table: str | None,
    checkpoint: str | None,
    scheduler: str | None,
    limits: Limits,
) -> None:
    """Print the exact answer to each case of a file.

    The whole file is checked first. Answers are in the game's own format: by default the
    margin, which is the first player's final lead under best play.

    \b
    Examples:
      cgframe solve triangle-war games.txt
      cgframe solve kalah --start --set seeds=3 --json
      cgframe solve kalah --set seeds=3 --moves "4 1"
      cgframe solve connect-four --start --checkpoint saved
    """
    if scheduler and not checkpoint:
        raise click.UsageError("--scheduler needs --checkpoint DIR, to keep what the workers find")
    limits = limits.started()
    chosen = common.choose_solver(solver, table)
    cases = inputs.cases(limits)

    def on_case(number: int) -> None:
        output.status.subject = f"case {number} of {len(cases)}"

    def why_slow() -> str:
        from cgframe.game.identity import lost_transpositions

        return lost_transpositions(cases[0].game, cases[0].state)

    output.status.why_slow = why_slow
    solve: Callable[..., Generator[Result, None, None]] = solve_cases
    if checkpoint:
        from cgframe.solving.checkpoints.run import solve_with_checkpoint

        solve = partial(
            solve_with_checkpoint, folder=checkpoint, scheduler=scheduler, announce=output.remark
        )
    with (
        common.enforcing(limits) as limits,
        closing(solve(cases, chosen, limits, ties, on_case)) as results,
    ):
        answers = _answers(cases, results, "" if checkpoint or table else _ADVICE)
        if as_json:
            lines: Iterator[str] = (output.as_json(result_record(*answer)) for answer in answers)
        else:
            lines = answer_lines(answers, cases[0].game if cases else None)
        for line in lines:
            output.say_soon(line)


def _answers(
    cases: list[Case], results: Iterator[Result], advice: str
) -> Iterator[tuple[Case, Result]]:
    for number, case in enumerate(cases, 1):
        try:
            result = next(results)
        except LimitError as error:
            place = f"case {number} of {len(cases)}"
            advice, error.advice = error.advice or advice, ""
            told = LimitError(f"{place}: {error}{_as_margin(case, error.proved)}")
            told.advice = advice
            raise told from None
        yield case, result


def _as_margin(case: Case, proved: Proved) -> str:
    """Restate the bounds as the first player's margin, if that differs."""
    margin = margin_bounds(case, proved)
    return "" if margin == proved.in_words() else f". The first player's margin is {margin}"
