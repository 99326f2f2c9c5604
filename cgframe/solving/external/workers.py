"""What a task is given to work with."""

import threading
from collections.abc import Callable
from pathlib import Path

import attrs

from cgframe.errors import UnsupportedGameError
from cgframe.game.model import Game
from cgframe.game.rules import Rules
from cgframe.runtime.limits import Limits, Meter
from cgframe.solving.external.expansion import Expander
from cgframe.solving.external.frames import Scratch
from cgframe.solving.keys.codecs import KeyFormat, LayoutCodec, codec_for


@attrs.frozen
class Setup:
    """What all the tasks of an analysis share. It can be sent to another machine.

    Attributes:
        block: How many rows a task may hold in memory at once.
    """

    game: Game
    form: KeyFormat
    folder: Path
    block: int
    compiles: bool


class Worker:
    """The tools that tasks work with, one set for each process.

    Attributes:
        check: Raises if the work is to stop.
        remark: Why the rules do not compile, if they do not.
    """

    def __init__(self, setup: Setup, check: Callable[[], None] = lambda: None) -> None:
        self.setup, self.block, self.scratch = setup, setup.block, Scratch(setup.folder)
        self.check, self.remark = check, ""
        self._rules, self._meter = Rules(setup.game), Meter(Limits(progress=lambda _: check()))
        self.codec = codec_for(setup.form, self._rules, self._meter)
        self._expander: Expander | None = None
        self._lock = threading.Lock()

    @property
    def expander(self) -> Expander:
        with self._lock:
            self._expander = self._expander or self._compiled_expander()
            return self._expander

    def _compiled_expander(self) -> Expander:
        if self.setup.compiles and isinstance(self.codec, LayoutCodec):
            from cgframe.solving.external.compiled_expansion import CompiledExpander

            try:
                return CompiledExpander(self._rules, self.codec, self.check, self._meter)
            except UnsupportedGameError as error:
                self.remark = f"solving in plain Python, as {error}"
        return Expander(self._rules, self.codec, self.check)
