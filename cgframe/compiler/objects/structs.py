"""Define structs: named words at an address, which Python and compiled code both use."""

import ctypes
import inspect
from functools import cache
from typing import ClassVar

from cgframe.compiler.ir.types import INT, StructPointer, Type


class Struct:
    """A struct is a block of named words. A subclass annotates each as an `int` or a struct.

    `Name(address)` is the struct at an address, and `int(struct)` that address. One at 0 is false.
    """

    SIZE: ClassVar[int]  # in bytes
    _address: int

    def __init_subclass__(cls) -> None:
        names = inspect.get_annotations(cls)
        cls.SIZE = 8 * len(names)
        for offset, name in enumerate(names):
            setattr(cls, name, _field(cls, name, offset))

    @classmethod
    def offset_of(cls, name: str) -> int:
        """Return a field's offset in bytes."""
        return 8 * list(inspect.get_annotations(cls)).index(name)

    def __init__(self, address: int) -> None:
        self._address = address

    def __int__(self) -> int:
        return self._address

    def __bool__(self) -> bool:
        return bool(self._address)


@cache
def layout_of(cls: type) -> dict[str, tuple[int, Type]]:
    """Return each field's offset in words, and its type."""
    fields = enumerate(inspect.get_annotations(cls, eval_str=True).items())
    return {name: (at, INT if typ is int else StructPointer(typ)) for at, (name, typ) in fields}


def _field(cls: type, name: str, offset: int) -> property:
    def read(struct: Struct) -> object:
        word = ctypes.c_int64.from_address(struct._address + 8 * offset).value
        return layout_of(cls)[name][1].cls(word)

    def write(struct: Struct, value: int | Struct) -> None:
        ctypes.c_int64.from_address(struct._address + 8 * offset).value = int(value)

    return property(read, write)
