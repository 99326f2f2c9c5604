"""The result of a translation, which can be kept and run without the translator."""

from collections.abc import Callable
from functools import partial

import attrs

from cgframe.compiler.ir.precision import Precision
from cgframe.compiler.ir.types import NEVER, Channel, Type
from cgframe.compiler.objects.catalogue import Catalogue
from cgframe.compiler.objects.marshalling import Marshaller
from cgframe.compiler.specialization import UNSPECIALIZED, size_of, specialize

_MOST_SPECIALIZED_WORDS = 1 << 16  # of constants; any more stay in the workspace


@attrs.define(eq=False, repr=False, slots=False)
class Module:
    """A module is the LLVM text of some entries, and of all that they call.

    An entry is a function with its first arguments given. It takes two more, which are words. In
    the machine code it is `entry(workspace, first, second)`, and returns 0 or a stop's number.

    Attributes:
        words: The size of a workspace.
        stops: The reason for each number that an entry may return, from 1.
        precision: How wide its integers are; at least as wide as was asked.
        computed: The calls that Python made for the translator, each with what it gave.
        constants: The words of the constants, which point into memory that the module keeps.
        originals: The address of a list of the constant containers.
    """

    body: str
    words: int
    stops: list[str]
    precision: Precision
    has_caches: bool
    catalogue: Catalogue
    channel_types: dict[Channel, Type]
    _constant_objects: list[tuple[object, Type]]
    computed: list[tuple["partial[object]", object]]
    _assumptions: list[Callable[[], bool]]

    def __getstate__(self) -> dict[str, object]:
        """Leave out what holds addresses. `write_constants` makes that again."""
        return {name: vars(self)[name] for name in attrs.fields_dict(Module)} | {"computed": []}

    def write_constants(self) -> None:
        self._writer = writer = Marshaller(self.catalogue, of_constants=True)
        self.constants = [word for pair in self._constant_objects for word in writer.words(*pair)]
        self.originals = writer.address_of(
            [held.address for held in self.catalogue.originals.values()]
        )

    @property
    def text(self) -> str:
        """The LLVM text, which decides all that the code does with its constants."""
        return self.body + UNSPECIALIZED

    def specialized_text(self) -> str:
        """Return the text with the constants written into it, unless they are too many."""
        fits = size_of(self.constants) <= _MOST_SPECIALIZED_WORDS
        return self.body + specialize(self.constants) if fits else self.text

    def is_current(self) -> bool:
        """Return whether what was taken for granted, such as a log level, still holds."""
        return all(holds() for holds in self._assumptions)

    def type_in(self, channel: Channel) -> Type:
        return self.channel_types.get(channel, NEVER)
