from typing import Any

import click

from cgframe.cli import common, output
from cgframe.errors import InputError
from cgframe.runtime.files import write_whole
from cgframe.trees.recording import DEFAULT_DEPTH, record_tree


@click.command("tree", epilog=common.FILE_HELP)
@common.game_argument
@common.file_argument
@common.start_option
@common.set_option
@common.case_option
@click.option(
    "--solver",
    metavar="NAME",
    help="memo, bottom-up, alpha-beta or retrograde, with any options."
    "  [default: alpha-beta:null_window=false]",
)
@click.option(
    "--depth",
    default=DEFAULT_DEPTH,
    show_default=True,
    type=click.IntRange(0),
    metavar="N",
    help="How many moves down to show. The solver goes on to the end.",
)
@click.option("--svg", metavar="PICTURE", help="Draw as much as fits on a slide.")
@click.option("--dot", metavar="FILE", help="Write the tree for Graphviz.")
@common.limit_options()
def command(
    game: str,
    file: str | None,
    start: bool,
    settings: tuple[str, ...],
    only: int | None,
    solver: str | None,
    depth: int,
    svg: str | None,
    dot: str | None,
    **limit_settings: Any,
) -> None:
    """Show the tree that a plain solver walked.

    \b
    Examples:
      cgframe tree kalah --start --set pits=2 --set seeds=1 --depth 3
      echo "1x2 a1-b1 b1-b2" | cgframe tree dots-and-boxes --solver memo --svg tree.svg
    """
    limits = common.make_limits(**limit_settings).started()
    picture, graph = common.picture_path(svg, file), common.picture_path(dot, file)
    if picture and graph and picture.resolve() == graph.resolve():
        raise InputError(f"{dot}: --svg and --dot need different files")
    case = common.only_case(common.load_cases(game, file, start, settings, limits), only)
    with common.enforcing(limits) as limits:
        tree = record_tree(case, solver, depth, limits)
    if picture:
        write_whole(picture, tree.svg().encode())
    if graph:
        write_whole(graph, tree.dot().encode())
    output.say(str(tree))
