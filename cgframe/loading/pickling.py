"""Send games to other processes, even those that exist only in a loose file or a notebook."""

import io
import linecache
import marshal
import os
import pickle
import sys
from types import CodeType, FunctionType
from typing import Any

import cloudpickle

from cgframe.errors import GameError
from cgframe.loading.registry import FILE_MODULE_PREFIX


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """A pickler that keeps the file names of code, and bears unresolved annotations."""

    def reducer_override(self, thing: object) -> Any:
        if isinstance(thing, CodeType):  # cloudpickle drops the file's name, which errors need
            return marshal.loads, (marshal.dumps(thing),)
        if sys.version_info >= (3, 14):  # an annotation may name what only a type checker imports
            from annotationlib import Format, ForwardRef, get_annotations

            if isinstance(thing, ForwardRef):
                return str, (thing.__forward_arg__,)
            if isinstance(thing, FunctionType):
                try:
                    get_annotations(thing)
                except NameError:
                    thing.__annotations__ = get_annotations(thing, format=Format.STRING)
        return super().reducer_override(thing)


def pickled(value: object) -> bytes:
    for name, module in list(sys.modules.items()):
        if name.startswith(FILE_MODULE_PREFIX):
            cloudpickle.register_pickle_by_value(module)
    # A notebook keeps its cells' text only here, and compiling the rules needs it.
    cells = {
        name: entry
        for name, entry in linecache.cache.items()
        if len(entry) == 4 and entry[1] is None
    }
    try:
        _Pickler(stream := io.BytesIO()).dump(value)
    except Exception as error:
        raise GameError(f"the game or solver cannot be sent to another process: {error}") from error
    return pickle.dumps((sys.path, cells, stream.getvalue()))


def unpickled(payload: bytes) -> Any:
    path, cells, pickled = pickle.loads(payload)
    sys.path += [
        folder for folder in path if folder not in sys.path and os.path.isdir(folder or ".")
    ]
    linecache.cache.update(cells)
    return pickle.loads(pickled)
