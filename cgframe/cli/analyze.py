"""The `analyze` command."""

from collections import OrderedDict
from collections.abc import Iterator
from functools import partial
from typing import Any

import click

from cgframe.analysis.analyst import Analysis
from cgframe.analysis.explanation import named_line, review_text
from cgframe.analysis.files import analyze_cases
from cgframe.cli import common, output, output_files
from cgframe.display.notation import result_record
from cgframe.game.cases import Result
from cgframe.game.optional import Ties
from cgframe.runtime.limits import Limits
from cgframe.solvers.hint_checks.failures import count_failures
from cgframe.solving.batch.holding import held_back, may_drop_hints

_Analyses = Iterator[tuple[int, Analysis]]


@click.command("analyze", epilog=common.FILE_HELP)
@common.input_options()
@click.option("--case", "only", type=click.IntRange(1), metavar="N", help="Take only case N.")
@common.solver_option
@common.ties_option
@common.json_option
@click.option(
    "--svg",
    metavar="PICTURE",
    help="Draw the position with each move's margin. Several cases get numbered files.",
)
@click.option("--no-review", is_flag=True, help="Leave the moves already played unjudged.")
@common.table_option
@common.limit_options()
def command(
    inputs: common.Input,
    only: int | None,
    solver: str | None,
    ties: Ties | None,
    as_json: bool,
    svg: str | None,
    no_review: bool,
    table: str | None,
    limits: Limits,
) -> None:
    """Show each move's margin, best play, and the mistakes so far.

    \b
    Examples:
      cgframe analyze triangle-war --start --svg opening.svg
      echo "2x2 a1-b1 a1-a2 b1-b2" | cgframe analyze dots-and-boxes
    """
    limits = limits.started()
    chosen = common.choose_solver(solver, table)
    picture = None if svg is None else output_files.checked_path(svg, inputs, "SVG")
    cases = inputs.cases(limits)
    numbered = {only: common.only_case(cases, only)} if only else dict(enumerate(cases, 1))
    paths = {number: picture for number in numbered if picture}
    if len(paths) > 1:
        for number, path in paths.items():
            paths[number] = output_files.checked_path(
                path.with_stem(f"{path.stem}-{number}"), inputs
            )

    def on_case(number: int) -> None:
        output.status.subject = f"case {number} of {len(cases)}"

    def drawn(analyses: _Analyses) -> _Analyses:
        for number, analysis in analyses:
            yield number, analysis
            if picture and not analysis.is_reviewed:
                output_files.save(paths[number], analysis.svg())

    with common.enforcing(limits) as limits:
        work = partial(analyze_cases, numbered, chosen, limits, ties, on_case, review=not no_review)
        failures = partial(count_failures, limits)
        analyses = drawn(held_back(work, failures) if may_drop_hints(cases, chosen) else work())
        if as_json:
            _print_records(analyses, awaits_reviews=not no_review)
        else:
            _print_texts(analyses, len(cases) if len(numbered) > 1 else None)


def _print_texts(analyses: _Analyses, out_of: int | None) -> None:
    for number, analysis in analyses:
        if analysis.is_reviewed:
            text = review_text(len(analysis.case.moves), analysis.review)
            output.say(f"=== Review of case {number} ===\n\n{text}\n" if out_of else f"\n{text}")
        elif out_of:
            output.say(f"=== Case {number} of {out_of} ===\n\n{analysis}\n")
        else:
            output.say(str(analysis))


def _print_records(analyses: _Analyses, *, awaits_reviews: bool) -> None:
    """Print one record for each case, in order. An error loses only the reviews."""
    waiting: OrderedDict[int, Analysis] = OrderedDict()

    def is_first_whole() -> bool:
        first = next(iter(waiting.values()))
        return first.is_reviewed or not (awaits_reviews and first.case.moves)

    try:
        for number, analysis in analyses:
            waiting[number] = analysis
            while waiting and is_first_whole():
                output.say(output.as_json(_record(*waiting.popitem(last=False))))
    finally:
        for pair in waiting.items():
            output.say(output.as_json(_record(*pair)))


def _record(number: int, analysis: Analysis) -> dict[str, Any]:
    return {
        **result_record(analysis.case, Result(number, analysis.margin, analysis.solution)),
        "moves": [
            {"move": move.name, "margin": move.margin, "distance": move.distance}
            for move in analysis.moves
        ],
        "line": [name for _, name in named_line(analysis.case, analysis.line)],
        "line_repeats": analysis.line_repeats,
        "review": [
            {
                "number": move.number,
                "player": "first" if move.by_first else "second",
                "move": move.name,
                "loss": move.loss,
                "better": move.better,
            }
            for move in analysis.review
        ],
    }
