"""The `values` command."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator
from random import Random
from typing import Any

import click

from cgframe.cli import common, output_files, value_formats
from cgframe.cli.value_formats import Rows
from cgframe.display.notation import named_moves
from cgframe.game.rules import Rules, move_value
from cgframe.game.snapshots import hashable
from cgframe.runtime.limits import Limits, Meter
from cgframe.solvers.grundy import Grundy
from cgframe.solving.all_values import listing_of
from cgframe.solving.listings import NO_DISTANCE, Batch, Listing


@click.command(
    "values",
    epilog=f"{common.GAME_HELP} With no FILE, a case may be piped in; otherwise it is the opening.",
)
@common.input_options()
@common.case_option
@click.option("--distance", is_flag=True, help="Add how many moves each win or loss takes.")
@click.option("--grundy", is_flag=True, help="Add each state's Sprague-Grundy value.")
@click.option("--each-move", is_flag=True, help="Add what each legal move is worth.")
@click.option("--sample", type=click.IntRange(0), metavar="N", help="Take N states at random.")
@click.option("--seed", default=0, show_default=True, help="Chooses the sample.")
@click.option("--parquet", metavar="FILE", help="Write this Parquet file, and print nothing.")
@common.solver_option
@common.json_option
@common.table_option
@common.limit_options()
def command(
    inputs: common.Input,
    only: int | None,
    distance: bool,
    grundy: bool,
    each_move: bool,
    sample: int | None,
    seed: int,
    parquet: str | None,
    solver: str | None,
    as_json: bool,
    table: str | None,
    limits: Limits,
) -> None:
    """Print the value of every reachable state, as CSV.

    A value is for the player to move in that state, and leaves out banked points.

    \b
    Examples:
      cgframe values kalah --set pits=2 --set seeds=1
      cgframe values nim.py --grundy > nim.csv
      cgframe values rules.py --table saved --sample 1000 --each-move --parquet set.parquet
    """
    limits = limits.started()
    if parquet and as_json:
        raise click.UsageError("give --parquet or --json, not both")
    write: Callable[[list[str], Iterable[Rows]], None]
    write = value_formats.print_json if as_json else value_formats.print_csv
    if parquet:
        write = value_formats.parquet_writer(output_files.checked_path(parquet, inputs, "Parquet"))
    chosen = common.choose_solver(solver, table)
    start = inputs.start or (inputs.moves is None and _has_no_input(inputs.file))
    case = common.only_case(inputs._replace(start=start).cases(limits), only)
    with common.enforcing(limits) as limits:
        columns: dict[str, Callable[[Batch], list[Any]]] = {"value": lambda batch: batch.values}
        if distance:
            columns["distance"] = lambda batch: [
                None if left == NO_DISTANCE else left for left in batch.distances()
            ]
        if grundy:  # which may decline the game, so it goes first
            (nimbers := Grundy(case.game, limits)).checked_grundy_value(case.state)
            columns["grundy"] = lambda batch: [
                nimbers.grundy_value(hashable(state)) for state in batch.states
            ]
        with listing_of(case, chosen, limits) as listing:
            if each_move:
                columns["moves"] = lambda batch: _worths(Rules(case.game), listing, batch.states)
            places = None
            if sample is not None and sample < listing.count:
                places = sorted(Random(seed).sample(range(listing.count), sample))

            def rows() -> Iterator[Rows]:
                meter = Meter(limits)
                for batch in listing.batches(places):
                    meter.tick(len(batch.states))
                    yield batch.states, [column(batch) for column in columns.values()]

            write([*columns], rows())


def _worths(rules: Rules, listing: Listing, states: list[Any]) -> list[dict[str, int]]:
    """Return what each move of some states is worth to its player, by its name."""
    steps = [
        {name: rules.play(state, move) for name, move in named_moves(rules, state).items()}
        for state in states
    ]
    values = iter(listing.values_of([step.state for each in steps for step in each.values()]))
    return [
        {name: move_value(gain, again, next(values)) for name, (_, gain, again) in each.items()}
        for each in steps
    ]


def _has_no_input(file: str | None) -> bool:
    if file is not None:
        return False
    if sys.stdin is None or sys.stdin.isatty():
        return True
    return isinstance(stream := sys.stdin.buffer, io.BufferedReader) and not stream.peek(1)
