from pathlib import Path
from typing import Any

import click

from cgframe.analysis.analyst import Analysis, Analyst
from cgframe.analysis.explanation import named_line
from cgframe.cli import common, output
from cgframe.display.notation import result_record
from cgframe.game.cases import Result
from cgframe.game.optional import Ties
from cgframe.runtime.files import write_whole


@click.command("analyze", epilog=common.FILE_HELP)
@common.game_argument
@common.file_argument
@common.start_option
@common.set_option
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
    game: str,
    file: str | None,
    start: bool,
    settings: tuple[str, ...],
    only: int | None,
    solver: str | None,
    ties: Ties | None,
    as_json: bool,
    svg: str | None,
    table: str | None,
    **limit_settings: Any,
) -> None:
    """Show each move's margin, best play, and the mistakes so far.

    \b
    Examples:
      cgframe analyze triangle-war --start --svg opening.svg
      echo "2x2 a1-b1 a1-a2 b1-b2" | cgframe analyze dots-and-boxes
    """
    limits = common.make_limits(**limit_settings).started()
    chosen = common.choose_solver(solver, table)
    picture = common.picture_path(svg, file)
    cases = common.load_cases(game, file, start, settings, limits)
    numbered = [(only, common.only_case(cases, only))] if only else list(enumerate(cases, 1))
    analyst = None
    with common.enforcing(limits) as limits:
        for number, case in numbered:
            output.status.subject = place = f"case {number} of {len(cases)}"
            if analyst is None or analyst.game is not case.game:
                analyst = None  # frees its tables
                analyst = Analyst(case.game, chosen, limits, ties)
            analysis = analyst.analyze(case)
            if as_json:
                output.say_json(_record(number, analysis))
            elif len(numbered) > 1:
                output.say(f"=== {place.capitalize()} ===\n\n{analysis}\n")
            else:
                output.say(str(analysis))
            if picture:
                _draw(analysis, picture, number if len(numbered) > 1 else None)


def _draw(analysis: Analysis, path: Path, number: int | None) -> None:
    target = path if number is None else path.with_stem(f"{path.stem}-{number}")
    write_whole(target, analysis.svg().encode())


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
