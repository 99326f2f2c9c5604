"""The `new` command."""

import shlex

import click

from cgframe.cli import output
from cgframe.scaffold.writer import write_plugin


@click.command("new")
@click.argument("name")
def command(name: str) -> None:
    """Write an installable plugin in a new or empty folder NAME.

    It holds a small working game to change into yours, with a file reader, an example and tests.
    NAME is lower-case letters, digits and hyphens, such as coin-row.
    """
    rules = write_plugin(name)
    output.say(
        f"Wrote {name}/. The rules are in {rules}. Next:\n\n"
        f"  pip install -e {shlex.quote(f'./{name}')}\n"
        f"  cgframe solve {name} --start\n"
        f"  cgframe check {name}"
    )
