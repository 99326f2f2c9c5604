"""The files that commands write, which are checked before any time is spent."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from cgframe.cli import output
from cgframe.cli.common import Input
from cgframe.errors import InputError
from cgframe.runtime import watchdog
from cgframe.runtime.files import write_whole

_ENDINGS = {"SVG": (".svg",), "DOT": (".dot", ".gv", ".txt"), "Parquet": (".parquet", ".pq")}


def checked_path(name: str | Path, given: Input, kind: str | None = None) -> Path:
    """Return where to write, unless that would lose an input or the name is of another format."""
    path, game, file = Path(name), given.game, given.file
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{name}: cannot write there: it must be a file in an existing folder")
    inputs: list[str | int] = [f for f in (game, game.rpartition(":")[0]) if f.endswith(".py")]
    if file not in (None, "-"):
        inputs.append(file)
    with suppress(AttributeError, OSError, ValueError):  # it may be closed, or not be a file
        inputs.append(sys.stdin.fileno())
    is_code = ".py" in (path.suffix, Path(os.path.realpath(path)).suffix)
    if is_code or any(is_same_file(path, each) for each in inputs):
        raise InputError(f"{name}: this would overwrite your input or your code")
    if kind and path.suffix.lower() not in ("", *_ENDINGS[kind]):  # /dev/stdout has no ending
        raise InputError(
            f"{name}: the file would hold {kind}, so its name must end in {_ENDINGS[kind][0]}"
        )
    return path


def is_same_file(path: Path, other: str | Path | int) -> bool:
    """Return whether two names, or a name and a descriptor, lead to one ordinary file."""
    try:
        return path.is_file() and os.path.samestat(path.stat(), os.stat(other))
    except OSError:
        return False


def save(path: Path, text: str) -> None:
    watchdog.check()
    with output.restoring_stdout():
        write_whole(path, text.encode())
