"""Join a game's rules to the kernel: at first by their addresses, and later in one module."""

from collections.abc import Callable
from functools import cached_property

from cgframe.compiler import specialization
from cgframe.compiler.translation import Module
from cgframe.errors import UnsupportedGameError
from cgframe.runtime import native
from cgframe.runtime.buffers import Buffer
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled.alpha_beta.table_memory import TableLayout
from cgframe.solvers.compiled.bridge.abi import ENTRY_NAMES, Plan
from cgframe.solvers.compiled.bridge.code_cache import Build, build_of
from cgframe.solvers.compiled.bridge.compile_process import KERNEL_ENTRIES, Kernel

TAILOR_AFTER = 0.2  # seconds of work
_MOST_TAILORED_WORDS = 1 << 16  # of constants; any more stay in the workspace


class Linked:
    """The kernel and the rules for one layout of the table.

    The general code serves any options. Tailored code has the game's constants, the widths and the
    layout written into it, and the rules inlined. It is compiled only for a search that lasts.

    Attributes:
        address: That of the `Plan`.
    """

    def __init__(
        self, module: Module, kernel: Kernel, is_hinted: bool, layout: TableLayout
    ) -> None:
        self._module, self._settings = module, (int(is_hinted), *layout)
        self._kernel = kernel
        self._memory = Buffer(Plan.SIZE)
        self.address = self._memory.address
        fits = specialization.size_of(module.constants) <= _MOST_TAILORED_WORDS
        text = module.text_for(module.constants) if fits else module.text
        self._tailored = build_of(text, kernel, (*ENTRY_NAMES, *self._settings), user=self)
        self._awaits_tailored = True
        self.entries: dict[str, Callable[..., int]] = {}

    @cached_property
    def _general(self) -> tuple[Build, Build]:
        return build_of(self._module.text, user=self), build_of(kernel=self._kernel, user=self)

    def prepare(self) -> bool:
        """Start any compiling that `load` needs. Says whether that would return at once."""
        if self._tailored.is_ready():
            return True
        rules, kernel = (build.start() for build in self._general)
        return rules.is_ready() and kernel.is_ready()

    def load(self, meter: Meter) -> None:
        if not (self.take_tailored_code(meter) or self.entries):
            rules, kernel = (build.start() for build in self._general)
            self._use(rules.code(meter), kernel.code(meter))

    def tailor(self) -> bool:
        """Have tailored code compiled meanwhile. Says whether it is ready to be taken."""
        return self._awaits_tailored and self._tailored.start().is_ready()

    def take_tailored_code(self, meter: Meter) -> bool:
        """Change over, if it is ready. No search may be running."""
        if not (self._awaits_tailored and self._tailored.is_ready()):
            return False
        try:
            code = self._tailored.code(meter)
        except UnsupportedGameError:  # the general code will do
            self._awaits_tailored = False
            return False
        self._use(code, code)
        self._awaits_tailored = False
        return True

    def _use(self, rules: native.Code, kernel: native.Code) -> None:
        self.kernel = {name: kernel.function(name, 3) for name in KERNEL_ENTRIES[self._kernel]}
        for at, word in enumerate((*map(rules.address, ENTRY_NAMES), *self._settings)):
            self._memory.words[at] = word
        self.entries = {name: rules.function(name, 3) for name in ENTRY_NAMES}
