"""The `values` command."""

import csv
import io
import json
import re
import sys
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import click

from cgframe.cli import common, output
from cgframe.display.notation import printable, written_state
from cgframe.game.snapshots import unboxed
from cgframe.runtime.limits import Limits
from cgframe.solvers.grundy import Grundy
from cgframe.solving.all_values import StrongSolution, in_order

# What a spreadsheet keeps as it is: a number that it can hold, or text that starts as no formula,
# date or number does.
_SAFE_CELL = re.compile(r"-?(0|[1-9][0-9]{0,14})$|[A-Za-z_'\"\[{]|\((?![0-9.,]+\)$)")
# `writerow` returns what `write` does, which here is the text itself.
_quoted = csv.writer(SimpleNamespace(write=str), quoting=csv.QUOTE_ALL, lineterminator="").writerow


@click.command(
    "values",
    epilog=f"{common.GAME_HELP} With no FILE, a case may be piped in; otherwise it is the opening.",
)
@common.input_options()
@common.case_option
@click.option("--distance", is_flag=True, help="Add how many moves each win or loss takes.")
@click.option("--grundy", is_flag=True, help="Add each state's Sprague-Grundy value.")
@common.solver_option
@common.json_option
@common.table_option
@common.limit_options()
def command(
    inputs: common.Input,
    only: int | None,
    distance: bool,
    grundy: bool,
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
    """
    limits = limits.started()
    chosen = common.choose_solver(solver, table)
    start = inputs.start or (inputs.moves is None and _has_no_input(inputs.file))
    case = common.only_case(inputs._replace(start=start).cases(limits), only)
    with common.enforcing(limits) as limits:
        if grundy:  # which may decline the game, so it goes first
            (nimbers := Grundy(case.game, limits)).checked_grundy_value(case.state)
        solved = StrongSolution(case.game, case.state, chosen, limits)
        columns: dict[str, Callable[[Any], int | None]] = {"value": solved.values.__getitem__}
        if distance:
            columns["distance"] = solved.distance
        if grundy:
            columns["grundy"] = nimbers.grundy_value
        if not as_json:
            output.say_soon(",".join(["state", *columns]))
        for state in solved.values:
            solved.meter.tick(0)
            row = {name: column(state) for name, column in columns.items()}
            if as_json:
                output.say_soon(json.dumps({"state": _as_data(unboxed(state)), **row}))
            else:
                output.say_soon(_csv_row(state, row))


def _has_no_input(file: str | None) -> bool:
    if file is not None:
        return False
    if sys.stdin is None or sys.stdin.isatty():
        return True
    return isinstance(stream := sys.stdin.buffer, io.BufferedReader) and not stream.peek(1)


def _as_data(state: object) -> object:
    if isinstance(state, tuple | list):
        return [*map(_as_data, state)]
    if isinstance(state, frozenset | set):
        return [*map(_as_data, in_order(state))]
    return state if state is None or type(state) in (bool, int, str) else written_state(state)


def _csv_row(state: object, row: dict[str, int | None]) -> str:
    text = printable(written_state(state)).replace("\n", "\\n").replace("\t", "\\t")
    cell = text if _SAFE_CELL.match(text) else f"'{text}"
    if type(state) is not int:  # quoted even with no comma, since a ; may be taken as a separator
        cell = _quoted([cell])
    return ",".join([cell, *("" if number is None else str(number) for number in row.values())])
