"""The `analyze` command."""

from typing import Any

import click

from cgframe.analysis.analyst import Analysis, Analyst
from cgframe.analysis.explanation import named_line
from cgframe.cli import common, output, pictures
from cgframe.display.notation import result_record
from cgframe.game.cases import Result
from cgframe.game.optional import Ties
from cgframe.runtime.limits import Limits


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
@common.table_option
@common.limit_options()
def command(
    inputs: common.Input,
    only: int | None,
    solver: str | None,
    ties: Ties | None,
    as_json: bool,
    svg: str | None,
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
    picture = None if svg is None else pictures.checked_path(svg, inputs, "SVG")
    cases = inputs.cases(limits)
    numbered = [(only, common.only_case(cases, only))] if only else list(enumerate(cases, 1))
    paths = {number: picture for number, _ in numbered if picture}
    if len(paths) > 1:
        for number, path in paths.items():
            paths[number] = pictures.checked_path(path.with_stem(f"{path.stem}-{number}"), inputs)
    analyst = None
    with common.enforcing(limits) as limits:
        for number, case in numbered:
            output.status.subject = place = f"case {number} of {len(cases)}"
            if analyst is None or analyst.game is not case.game:
                analyst = None  # frees its tables
                analyst = Analyst(case.game, chosen, limits, ties)
            analysis = analyst.analyze(case)
            if as_json:
                output.say(output.as_json(_record(number, analysis)))
            elif len(numbered) > 1:
                output.say(f"=== {place.capitalize()} ===\n\n{analysis}\n")
            else:
                output.say(str(analysis))
            if picture:
                pictures.save(paths[number], analysis.svg())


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
