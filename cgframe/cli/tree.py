"""The `tree` command."""

from os.path import realpath

import attrs
import click

from cgframe.cli import common, output, output_files
from cgframe.errors import InputError
from cgframe.runtime.limits import Limits
from cgframe.trees.tree_builder import DEFAULT_DEPTH, record_tree


@click.command("tree", epilog=common.FILE_HELP)
@common.input_options()
@common.case_option
@click.option(
    "--solver",
    metavar="NAME",
    help="A solver that searches in Python, with any options.  [default: the textbook search]",
)
@click.option(
    "--depth",
    default=DEFAULT_DEPTH,
    show_default=True,
    type=click.IntRange(0),
    metavar="N",
    help="How many moves down to show. The solver goes on to the end.",
)
@click.option(
    "--max-min",
    is_flag=True,
    help="Give every value and window from the first player's side, as textbooks do.",
)
@click.option("--svg", metavar="PICTURE", help="Draw as much as fits on a slide.")
@click.option("--dot", metavar="FILE", help="Write the tree for Graphviz.")
@common.limit_options()
def command(
    inputs: common.Input,
    only: int | None,
    solver: str | None,
    depth: int,
    max_min: bool,
    svg: str | None,
    dot: str | None,
    limits: Limits,
) -> None:
    """Show the tree that a plain solver walked.

    \b
    Examples:
      cgframe tree kalah --start --set pits=2 --set seeds=1 --depth 3
      echo "1x2 a1-b1 b1-b2" | cgframe tree dots-and-boxes --solver memo --svg tree.svg
    """
    limits = limits.started()
    picture = None if svg is None else output_files.checked_path(svg, inputs, "SVG")
    graph = None if dot is None else output_files.checked_path(dot, inputs, "DOT")
    if (
        picture
        and graph
        and (realpath(picture) == realpath(graph) or output_files.is_same_file(picture, graph))
    ):
        raise InputError(f"{dot}: --svg and --dot need different files")
    case = common.only_case(inputs.cases(limits), only)
    with common.enforcing(limits) as limits:
        tree = attrs.evolve(record_tree(case, solver, depth, limits), max_min=max_min)
    with common.enforcing_memory(limits):
        if picture:
            output_files.save(picture, tree.svg())
        if graph:
            output_files.save(graph, tree.dot())
        output.say(str(tree))
