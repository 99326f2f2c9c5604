"""Read a file's bytes, and decode them to text."""

import json
import re
from typing import BinaryIO

from cgframe.errors import InputError
from cgframe.runtime.limits import Meter

MOST_BYTES = 32 << 20

_COPIES = 2  # that decoding and tidying make of a file
_STRAY_BYTE = re.compile("[\udc80-\udcff]")  # what `decode` makes of a byte that is not UTF-8


def read_bytes(stream: BinaryIO, name: str, meter: Meter | None) -> bytearray:
    data = bytearray()
    while piece := stream.read(1 << 20):
        if meter and data:
            meter.reserve(_COPIES * len(data), f"reading {name}")
        data += piece
        if len(data) > MOST_BYTES:
            raise InputError(f"{name}: the file is over the limit of {MOST_BYTES >> 20} MB")
        if stream.isatty():  # another read would wait for a second end of input
            break
    return data


def decode(data: bytes | bytearray, name: str) -> str:
    """Decode UTF-8, -16 or -32, with or without a mark. A stray byte is kept as a surrogate."""
    if len(data) % 2:
        data = data.removesuffix(b"\x1a")  # DOS tools append Ctrl-Z as one byte, even to UTF-16
    try:
        # JSON's rule goes by the first four bytes, so it cannot misguess a short file.
        return data.decode(json.detect_encoding(data), "surrogateescape")
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(error.encoding, "replace").count("\n") + 1
        raise InputError(f"{name}, line {line}: not valid {error.encoding.upper()} text") from None


def find_stray_byte(text: str) -> tuple[str, int] | None:
    """Return the complaint about the first byte that was not UTF-8, and its line; or `None`."""
    if text.isascii() or not (found := _STRAY_BYTE.search(text)):
        return None
    at, byte = found.start(), found[0].encode(errors="surrogateescape")
    column = at - text.rfind("\n", 0, at)
    windows, mac = (byte.decode(encoding, "replace") for encoding in ("cp1252", "mac-roman"))
    return (
        f"the byte 0x{byte.hex().upper()} in column {column} is not UTF-8. It could be {windows!r} "
        f"in Windows-1252, {mac!r} in Mac Roman, or something else. Save the file as UTF-8",
        text.count("\n", 0, at) + 1,
    )


def without_stray_bytes(text: str) -> str:
    return _STRAY_BYTE.sub("\N{REPLACEMENT CHARACTER}", text)
