"""Tasks, whose results are kept so that none need be done twice."""

import hashlib
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Protocol, TypeAlias, get_type_hints

import attrs
import cattrs

from cgframe.runtime.files import write_atomically
from cgframe.solving.external.frames import FILE_NAME
from cgframe.solving.external.workers import Setup, Worker


class Task:
    """A call of `function(worker, *arguments)`. Its arguments and result must go into JSON."""

    def __init__(self, function: Callable[..., object], *arguments: object) -> None:
        self._function, self._arguments = function, arguments

    def __call__(self, worker: Worker) -> Any:
        worker.check()
        call = as_json([self._function.__name__, worker.block, self._arguments])
        file = worker.scratch.folder / f"{hashlib.sha256(call.encode()).hexdigest()[:32]}.result"
        with suppress(FileNotFoundError):
            # A task that outlived its build may have lost its files to the next one.
            for name in set(FILE_NAME.findall(text := file.read_text())):
                file.with_name(name).stat()
            return cattrs.structure(json.loads(text), get_type_hints(self._function)["return"])
        result = self._function(worker, *self._arguments)
        write_atomically(file, as_json(result).encode())
        return result


class Pool(Protocol):
    """Some threads or machines that run tasks."""

    def size(self) -> int:
        """Return how many tasks can run at once."""

    def remark(self) -> str:
        """Return why the work is slow, if that is known."""

    def run(self, setup: Setup, tasks: Sequence[Task], report: Callable[[int], None]) -> list[Any]:
        """Return the tasks' results. It often reports how many are done, which raises to stop."""


Map: TypeAlias = Callable[[Sequence[Task]], list[Any]]
"""Runs some tasks in any order, and returns their results in theirs."""


def as_json(value: object) -> str:
    return json.dumps(value, default=_fields, separators=(",", ":"))


def _fields(record: Any) -> dict[str, Any]:
    return attrs.asdict(record, recurse=False)
