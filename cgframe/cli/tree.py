from os.path import realpath
from typing import Any

import click

from cgframe.cli import common, output, pictures
from cgframe.errors import InputError
from cgframe.trees.tree_builder import DEFAULT_DEPTH, record_tree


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
    picture = None if svg is None else pictures.checked_path(svg, game, file, "SVG")
    graph = None if dot is None else pictures.checked_path(dot, game, file, "DOT")
    if (
        picture
        and graph
        and (realpath(picture) == realpath(graph) or pictures.is_same_file(picture, graph))
    ):
        raise InputError(f"{dot}: --svg and --dot need different files")
    case = common.only_case(common.load_cases(game, file, start, settings, limits), only)
    with common.enforcing(limits) as limits:
        tree = record_tree(case, solver, depth, limits)
    with common.enforcing_memory(limits):
        if picture:
            pictures.save(picture, tree.svg())
        if graph:
            pictures.save(graph, tree.dot())
        output.say(str(tree))
