"""The `list` command."""

import inspect
import textwrap

import click

from cgframe.cli import output
from cgframe.errors import PluginError, brief
from cgframe.loading.options import parameters
from cgframe.loading.registry import Kind, find_class, installed


@click.command("list")
def command() -> None:
    """List the installed games and solvers, with their options."""
    kinds: tuple[Kind, ...] = ("game", "solver")
    width = max(len(name) for kind in kinds for name in installed(kind)) + 4
    for kind in kinds:
        output.say("Games" if kind == "game" else "\nSolvers")
        for name in sorted(installed(kind)):
            with output.diverting_prints():
                lines = _describe(kind, name)
            wrapped = [part for line in lines for part in textwrap.wrap(line, 80)]
            output.say(f"  {name}".ljust(width) + ("\n" + " " * width).join(wrapped))


def _describe(kind: Kind, name: str) -> list[str]:
    try:
        cls = find_class(kind, name)
        options = list(parameters(cls).values())[2 if kind == "solver" else 0 :]
    except (PluginError, ValueError) as error:
        return [f"BROKEN: {error}"]
    summary = inspect.cleandoc(cls.__doc__ or "").partition("\n")[0]
    shown = [
        option.name + ("" if option.default is option.empty else f"={brief(option.default)}")
        for option in options
    ]
    return [summary, f"Options: {', '.join(shown)}" if shown else ""]
