"""Tell whether something that a game inherits, such as a hint, was written for other rules."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from types import FunctionType, MethodType

from cgframe.game.faults import nested_code
from cgframe.game.model import REQUIRED_METHODS

RULES = ("legal_moves", "play", "final_gain")
# A constructor may build the tables that the rules read, and so does attrs' `__getattr__`.
_BUILDERS = ("__init__", "__post_init__", "__attrs_post_init__", "__getattr__")
_WRAPPED = ("__func__", "__wrapped__", "fget", "func")
_ABSENT = object()


def foreign_origin(game: object, name: str) -> str:
    """Such as `inherited from Kalah, but Avalanche changes play`; or nothing if it is not so.

    A member belongs to the rules of the class that names it. So a variant makes an inherited one
    its own by naming it again, as in `value_bounds = Kalah.value_bounds`.
    """
    cls: type = type(game)
    if name in (own := getattr(game, "__dict__", {})):
        return ""
    if replaced := [rule for rule in RULES if rule in own and _is_game(cls)]:
        return f"from {cls.__name__}, but this game replaces {', '.join(replaced)}"
    if name in vars(cls):
        return ""
    return inherited_origin(cls, name) if hasattr(cls, name) else _forwarded_origin(game, name)


def _forwarded_origin(game: object, name: str) -> str:
    """A wrapper keeps a member of the game inside it only if it forwards all the rules too."""
    member = getattr(game, name)
    inner = member.__self__ if isinstance(member, MethodType) else None
    changes = [rule for rule in RULES if getattr(game, rule, None) != getattr(inner, rule, None)]
    if changes or inner is game:
        return f"forwarded to another game, but {type(game).__name__} has rules of its own"
    return foreign_origin(inner, name)


@lru_cache(maxsize=256)  # each case of a long file may have a game of its own
def inherited_origin(cls: type, name: str) -> str:
    """The same, for a member that a class has from its bases."""
    holders = [base for base in cls.__mro__ if name in vars(base)]
    original = holders[0]
    if not _is_game(original):  # a mixin is taken to belong to the first game among the bases
        original = next((base for base in reversed(cls.__mro__) if _is_game(base)), cls)
    # What the member's author left to subclasses, as a board, is no change of rules.
    author = [base for base in holders if vars(base)[name] is vars(holders[0])[name]][-1]
    left_open = {*getattr(author, "__abstractmethods__", ()), *_options(cls)}
    used, changes = names_used_by(cls, (*RULES, *_BUILDERS)) - left_open, []
    for member, new in _added_members(cls, original).items():
        old = _member(original, member)
        if member in RULES:
            is_change = new is not old and (new is not None or old is not _ABSENT)
        elif old is _ABSENT or member not in used or member.startswith("__"):
            is_change = False
        else:  # a constant that the member reads as well is just another setting
            is_code = callable(new) or hasattr(new, "__get__")
            is_change = is_code or (new is not old and member not in names_used_by(cls, [name]))
        changes += [member] * is_change
    if not changes:
        return ""
    return f"inherited from {holders[0].__name__}, but {cls.__name__} changes {', '.join(changes)}"


def names_used_by(cls: type, members: Iterable[str]) -> set[str]:
    """The names in these members' code, and in that of the members and functions that it names."""

    def definitions(name: str) -> Iterator[FunctionType]:
        return (f for base in cls.__mro__ for f in _functions_in(vars(base).get(name)))

    names: set[str] = set()
    waiting = [function for member in members for function in definitions(member)]
    while waiting:
        function = waiting.pop()
        found = {name for code in nested_code(function.__code__) for name in code.co_names}
        for name in found - names:
            waiting += [*definitions(name), *_functions_in(function.__globals__.get(name))]
        names |= found
    return names


def _functions_in(member: object) -> Iterator[FunctionType]:
    """The functions that a method, a property or a decorator holds."""
    if isinstance(member, FunctionType):
        yield member
        for default in member.__defaults__ or () if member.__name__ == "__getattr__" else ():
            for each in default.values() if isinstance(default, dict) else ():
                yield from _functions_in(each)
    if callable(member) or hasattr(type(member), "__get__"):
        for attribute in _WRAPPED:
            if isinstance(inner := getattr(member, attribute, None), FunctionType):
                yield from _functions_in(inner)


def _added_members(cls: type, original: type) -> dict[str, object]:
    """What the classes that the original does not have put in front of it."""
    added = (name for base in cls.__mro__ if base not in original.__mro__ for name in vars(base))
    return {
        name: _member(cls, name)
        for name in added
        if next(base for base in cls.__mro__ if name in vars(base)) not in original.__mro__
    }


def _member(cls: type, name: str) -> object:
    return next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), _ABSENT)


def _options(cls: type) -> tuple[str, ...]:
    code = getattr(_member(cls, "__init__"), "__code__", None)
    return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount] if code else ()


def _is_game(cls: type) -> bool:
    """A protocol or an abstract class has the methods' names, but no rules."""
    abstract = getattr(cls, "__abstractmethods__", ())
    has_rules = all(hasattr(cls, name) and name not in abstract for name in REQUIRED_METHODS[1:])
    return has_rules and not vars(cls).get("_is_protocol")
