"""The game that the command line named, kept up to date with its source files."""

import hashlib
import os
from collections.abc import Callable, Sequence

from cgframe.errors import InputError
from cgframe.loading.registry import file_of
from cgframe.loading.reloading import GameFiles
from cgframe.web.positions import Line, Positions
from cgframe.web.requests import Request


class ServedGame:
    """The game's positions, under its rules as they are now written.

    Args:
        name: The game's name or file.
        arguments: The rest of what the command line said about the game.
        cases: The text of the file of cases, if there is one.
        positions: The positions under the rules as they were first loaded.
        read: Finds the positions anew, for a class that has been loaded again.

    Attributes:
        identity: A digest that the page keeps in its address, so that no other game answers to it.
    """

    def __init__(
        self,
        name: str,
        arguments: Sequence[str],
        cases: str,
        positions: Positions,
        read: Callable[[type], Positions],
    ) -> None:
        facts = ascii([os.path.realpath(name) if file_of(name) else name, *arguments, cases])
        self.identity = hashlib.sha256(facts.encode()).hexdigest()[:8]
        self._command, self._read = " ".join([name, *arguments]), read
        self.files = GameFiles(name, positions.cls)
        self._loaded = self.files.edition(), positions

    def latest(self, request: Request) -> tuple[str, Positions]:
        """Return the edition of the rules and their positions. Edited rules are loaded again."""
        if request.game not in ("", self.identity):
            raise InputError(
                "this address was made for another game, or for other options or cases. "
                f"The server now runs {self._command}."
            )
        # No lock is held while loading, since the file may never return.
        if (loaded := self._loaded)[0] != (edition := self.files.edition()):
            loaded = self._loaded = edition, self._read(self.files.load())
        return loaded

    def line(self, request: Request) -> Line:
        """Return a line of play, under the same rules as those that the page was drawn by."""
        edition, positions = self.latest(request)
        if request.edition not in ("", edition):
            raise InputError("the rules have been loaded again since this position was drawn")
        return positions.line(request)
