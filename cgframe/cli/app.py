"""Find the subcommand and run it, and turn each kind of failure into an exit status."""

import gc
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

import click

from cgframe import __version__
from cgframe.cli import output
from cgframe.cli.interrupts import keeping_interrupts
from cgframe.errors import (
    CgframeError,
    DisagreementError,
    GameError,
    LimitError,
    UnsupportedGameError,
    suggest,
)

# Each is the module of that name, imported only when it is run.
COMMANDS = (
    "list",
    "solve",
    "compare",
    "tree",
    "analyze",
    "values",
    "play",
    "explore",
    "check",
    "new",
    "table",
    "proof",
)


class _Commands(click.Group):
    """The group of subcommands, which imports each only when it is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            ctx.fail(f"no command is called {cmd_name!r}. {suggest(cmd_name, COMMANDS)}")
        command: click.Command = import_module(f"cgframe.cli.{cmd_name}").command
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="cgframe")
def cgframe() -> None:
    """Solve two-player scoring games exactly, including those with extra turns.

    \b
    Try:
      cgframe solve triangle-war --start
      cgframe analyze kalah --start --set seeds=2
      cgframe new my-game

    \b
    Exit status:
      0  done        1  a disagreement, a failed check or faulty rules
      2  bad input   3  a limit of time, memory or disk      130  interrupted
    """


def run(arguments: list[str]) -> int:
    """Run a command line, and return its exit status."""
    try:
        with (
            output.guarding_stdout(),
            keeping_interrupts(),
            cgframe.make_context("cgframe", arguments) as context,
        ):
            cgframe.invoke(context)
    except click.exceptions.Exit as ending:
        return ending.exit_code
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except CgframeError as error:
        output.warn(f"cgframe: {error}")
        if isinstance(error, LimitError):
            return 3
        is_fault = isinstance(error, GameError | DisagreementError)
        return 1 if is_fault and not isinstance(error, UnsupportedGameError) else 2
    except MemoryError:
        output.warn("cgframe: the memory ran out")
        return 3
    except KeyboardInterrupt:
        output.warn("cgframe: interrupted")
        return 130
    except BrokenPipeError:  # the reader has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        from cgframe.runtime.files import is_out_of_room

        is_full = is_out_of_room(error)  # whatever writes a file puts its name in the error
        place = error.filename or ("standard output" if is_full else "cannot go on")
        output.warn(f"cgframe: {place}: {error.strerror or error}")
        return 3 if is_full else 2
    return 0


def main() -> NoReturn:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # unused here, and slow to start
    output.reserve_stdout()
    # CPython unmaps a chunk of its frame stack as soon as it is empty, so a loop that calls across
    # the end of one is slow. A huge frame gets a chunk that has room for all the calls below it.
    run.__code__ = run.__code__.replace(co_stacksize=1 << 15)
    status = run(sys.argv[1:])
    sys.stdout = sys.stderr  # for what the rules print as the process ends
    gc.freeze()  # spares the last collection
    if status:  # do not wait for huge tables to be freed, or for a rule that never returns
        for stream in filter(None, (sys.__stdout__, sys.stderr)):
            with suppress(OSError, ValueError):
                stream.flush()
        os._exit(status)
    sys.exit(0)
