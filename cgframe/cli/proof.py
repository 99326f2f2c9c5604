"""The `proof build` and `proof verify` commands."""

import shlex
from collections.abc import Callable
from pathlib import Path

import click

from cgframe.cli import common, output
from cgframe.display.notation import counted, signed
from cgframe.game.cases import Case
from cgframe.proofs.build import MOST_POSITIONS, build_proof
from cgframe.proofs.files import (
    BadProofError,
    check_proof,
    read_proof,
    require_place_for_proof,
    write_proof,
)
from cgframe.runtime.limits import Limits, Meter, format_size

_EPILOG = f"{common.GAME_HELP} With no FILE or --moves, the position is the opening."


def _proof_options(function: Callable[..., None]) -> Callable[..., None]:
    proof_argument = click.argument("path", metavar="PROOF", type=click.Path(path_type=Path))
    return common.input_options(after_game=proof_argument)(common.case_option(function))


@click.group("proof")
def command() -> None:
    """Write or check a proof of a position's value: a strategy for each player."""


@command.command(epilog=_EPILOG)
@_proof_options
@common.solver_option
@click.option(
    "--max-positions",
    "most",
    type=click.IntRange(1),
    default=MOST_POSITIONS,
    show_default=True,
    metavar="N",
    help="Give up if the proof needs more.",
)
@common.limit_options()
def build(
    inputs: common.Input,
    path: Path,
    only: int | None,
    solver: str | None,
    most: int,
    limits: Limits,
) -> None:
    """Solve a position, and write both players' strategies to the file PROOF.

    \b
    Example:
      cgframe proof build connect-four four.proof --set rows=4 --set cols=4
    """
    limits, chosen = limits.started(), common.choose_solver(solver, None)
    require_place_for_proof(path)
    case = _case(inputs, only, limits)
    with common.enforcing(limits) as limits:
        proof = build_proof(case, _about(inputs, only), chosen, limits, most)
    write_proof(proof, path)
    output.say(str(proof.value))
    size = format_size(path.stat().st_size)
    output.remark(f"wrote {path}, with {counted(proof.size, 'position')} in {size}")


@command.command(epilog=_EPILOG)
@_proof_options
@common.limit_options()
def verify(inputs: common.Input, path: Path, only: int | None, limits: Limits) -> None:
    """Check the file PROOF by the rules alone, and print the value that it proves.

    It uses no hint, no solver and no compiled code. A proof that fails gives status 1.
    """
    case = _case(inputs, only, limits := limits.started())
    with common.enforcing(limits) as limits:
        proof = read_proof(path, meter := Meter(limits))
        try:
            check_proof(proof, case, meter)
        except BadProofError as error:
            made_for = f"\nThe proof was made for: {proof.about}" * (
                proof.about != _about(inputs, only)
            )
            raise BadProofError(f"{path}: {error}{made_for}") from None
    output.say(str(proof.value))
    output.remark(
        f"{path} proves that the value for the player to move is {signed(proof.value)}, and the "
        f"margin {signed(case.margin(proof.value))}; {counted(meter.positions, 'position')} checked"
    )


def _case(inputs: common.Input, only: int | None, limits: Limits) -> Case:
    opening = inputs._replace(start=inputs.start or inputs.file is None)
    return common.only_case(opening.cases(limits), only)


def _about(inputs: common.Input, only: int | None) -> str:
    """Return the arguments that give the position."""
    words = [Path(name).name for name in (inputs.game, inputs.file) if name]
    words += (word for setting in inputs.settings for word in ("--set", setting))
    words += ("--case", str(only)) if only else ()
    words += ("--moves", inputs.moves) if inputs.moves else ()
    return shlex.join(words)
