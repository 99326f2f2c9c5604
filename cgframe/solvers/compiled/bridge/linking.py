"""Join a game's rules to the kernel: at first by their addresses, and later in one module."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from cgframe.compiler.module import Module
from cgframe.compiler.specialization import specialize
from cgframe.errors import UnsupportedGameError
from cgframe.runtime import native
from cgframe.runtime.buffers import Buffer
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled.bridge.abi import ENTRY_NAMES, Plan
from cgframe.solvers.compiled.bridge.code_cache import Build, build_of
from cgframe.solvers.compiled.bridge.compile_process import Kernel


class LinkedCode:
    """The machine code of a kernel and the rules, for one layout of the table.

    The general code serves any options. Specialized code has the game's constants and the layout
    written into it, and the rules inlined. It is compiled only for a search that lasts.
    """

    def __init__(self, module: Module, kernel: Kernel, settings: tuple[int, ...]) -> None:
        self._module, self._kernel, self._settings = module, kernel, settings
        self._memory = Buffer(Plan.SIZE)
        self.address = self._memory.address  # of the plan: the entry points, and then the settings
        text = module.specialized_text()
        self._specialized = build_of(text, kernel, (*ENTRY_NAMES, *settings), self, "full")
        self._awaits_specialized = True
        self.entries: dict[str, Callable[..., int]] = {}

    @cached_property
    def _general(self) -> tuple[Build, Build]:
        return build_of(self._module.text, user=self), build_of(kernel=self._kernel, user=self)

    @cached_property
    def digest(self) -> str:
        """A name for the code with its constants. Under one name, a packed key has one value."""
        module = self._module
        parts = native.source_digest(), module.body, specialize(module.constants), self._settings
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    def prepare(self, *, expects_long: bool = False) -> bool:
        """Start any compiling that `load` needs. Return whether that would return at once."""
        if self._specialized.is_ready():
            return True
        rules, kernel = (build.start() for build in self._general)
        if expects_long and not rules.was_cached and (rules.is_ready() or kernel.is_ready()):
            self._specialized.start()  # by now the kernel's text is in the cache, or nearly
        return rules.is_ready() and kernel.is_ready()

    def load(self, meter: Meter) -> None:
        """Load the best code that is ready, or else wait for the general code."""
        self.switch_to_specialized(meter)
        if not self.entries:
            rules, kernel = (build.start() for build in self._general)
            self._use(rules.code(meter), kernel.code(meter))

    def specialize(self) -> bool:
        """Have specialized code compiled meanwhile. Return whether it is ready."""
        return self._awaits_specialized and self._specialized.start().is_ready()

    def switch_to_specialized(self, meter: Meter) -> bool:
        """Switch if it is ready, and return whether the code may be new. No thread may run."""
        if not (self._awaits_specialized and self._specialized.is_ready()):
            return False
        with suppress(UnsupportedGameError):  # the general code will do
            self._use(code := self._specialized.code(meter), code)
        self._awaits_specialized = False
        return True

    def _use(self, rules: native.Code, kernel: native.Code) -> None:
        self.kernel = {name: kernel.function(name, 3) for name in self._kernel.entries}
        for at, word in enumerate((*map(rules.address, ENTRY_NAMES), *self._settings)):
            self._memory.words[at] = word
        self.entries = {name: rules.function(name, 3) for name in ENTRY_NAMES}
