"""Say what to write in place of a function that the library lacks."""

from typing import Any

from cgframe.compiler.front.context import RefusalError

_SAME_EVERY_TIME = "rules must give the same answer every time"
_OUTSIDE = "rules must not depend on the world outside; do this in __init__"
_BY_NAME = {
    "hash": "compare the values themselves",
    "object": "make it once, at the top of the file",
    "round": "use // on integers",
    "copysign": "compare with 0",
    "cmp_to_key": "sort by a key, such as a tuple",
    "SimpleNamespace": "use a dataclass",
    **dict.fromkeys(("astuple", "asdict"), "name the fields"),
    "OrderedDict": "use a plain dict, which keeps its order",
    **dict.fromkeys(("open", "input"), _OUTSIDE),
    **dict.fromkeys(("eval", "exec", "globals", "locals"), "name the function or the value itself"),
}
_BY_PACKAGE = {
    "re": "use loops and string methods",
    "numpy": "use tuples and lists; tolist() turns an array into one",
    "array": "use a list or a bytearray",
    "queue": "use a deque, or heapq on a list",
    "datetime": "count days in integers",
    "logging": "only a logger's debug, info and their kin compile; set it up outside the rules",
    "warnings": "remove it, or raise an exception",
    "threading": "rules need no lock; remove it",
    "thread": "rules need no lock; remove it",
    "random": f"{_SAME_EVERY_TIME}; shuffle in __init__",
    **dict.fromkeys(("time", "uuid", "secrets"), f"{_SAME_EVERY_TIME}; remove it"),
    **dict.fromkeys(("os", "posix", "nt", "sys", "io", "pathlib"), _OUTSIDE),
    **dict.fromkeys(("pickle", "json", "marshal"), "copy with copy.deepcopy, and compare with =="),
    **dict.fromkeys(("fractions", "decimal"), "use integers, in a unit that is small enough"),
}
_USUAL = "write it as a function of your own, or work it out once in a cached_property"


def not_in_the_library(obj: Any) -> RefusalError:
    name = getattr(obj, "__qualname__", type(obj).__name__)
    owner = getattr(obj, "__objclass__", None) or getattr(obj, "__self__", None)
    modules = (getattr(each, "__module__", None) for each in (obj, owner, type(owner), type(obj)))
    package = (
        str(next((each for each in modules if each not in (None, "builtins")), "builtins"))
        .partition(".")[0]
        .lstrip("_")
    )
    advice = _BY_NAME.get(name) or _BY_PACKAGE.get(package, _USUAL)
    shown = name if package == "builtins" or "." in name else f"{package}.{name}"
    return RefusalError(f"`{shown}` does not compile; {advice}")
