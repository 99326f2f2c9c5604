"""From a file's bytes to its text."""

import json
import re

from cgframe.errors import InputError

STRAY_BYTE = re.compile("[\udc80-\udcff]")  # what `decode` makes of a byte that is not UTF-8


def decode(data: bytes | bytearray, name: str) -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a mark. A stray byte spoils only itself."""
    if len(data) % 2:
        data = data.removesuffix(b"\x1a")  # DOS tools append Ctrl-Z as one byte, even to UTF-16
    try:
        # JSON's rule goes by the first four bytes, so it cannot misguess a short file.
        return data.decode(json.detect_encoding(data), "surrogateescape")
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(error.encoding, "replace").count("\n") + 1
        raise InputError(f"{name}, line {line}: not valid {error.encoding.upper()} text") from None
