"""Tell whether something that a game inherits, such as a hint, was written for other rules."""

import dis
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from types import FunctionType, MethodType

from cgframe.game.faults import nested_code
from cgframe.game.model import REQUIRED_METHODS

RULES = ("legal_moves", "play", "final_gain")
# A constructor may build the tables that the rules read, and so does attrs' `__getattr__`.
_BUILDERS = ("__init__", "__post_init__", "__attrs_post_init__", "__getattr__")
_WRAPPED = ("__func__", "__wrapped__", "fget", "func")
_PLAIN_DATA = (int, float, str, bytes, tuple, list, set, frozenset, dict, range, type(None))
_ABSENT = object()


def foreign_origin(game: object, name: str) -> str:
    """Say why a member is for other rules, as in `inherited from A, but B changes play`.

    The text is empty if the member is the game's own.

    A member belongs to the rules of the class that names it. So a variant makes an inherited one
    its own by naming it again, as in `value_bounds = Kalah.value_bounds`.
    """
    cls: type = type(game)
    if name in (own := getattr(game, "__dict__", {})):
        return ""
    if replaced := [rule for rule in RULES if rule in own and _is_replaced(cls, rule, own[rule])]:
        return f"from {cls.__name__}, but this game replaces {', '.join(replaced)}"
    if name in vars(cls):
        return ""
    return inherited_origin(cls, name) if hasattr(cls, name) else _forwarded_origin(game, name)


def _is_replaced(cls: type, rule: str, own: object) -> bool:
    """Whether a game's own attribute replaces a rule, rather than wrapping it in a cache."""
    inner = getattr(getattr(own, "__wrapped__", None), "__func__", None)
    return _is_game(cls) and inner is not _member(cls, rule)


def _forwarded_origin(game: object, name: str) -> str:
    """Say why a forwarded member is foreign, as it is unless all the rules are forwarded too."""
    member = getattr(game, name)
    inner = member.__self__ if isinstance(member, MethodType) else None
    changes = [rule for rule in RULES if getattr(game, rule, None) != getattr(inner, rule, None)]
    if changes or inner is game:
        return f"forwarded to another game, but {type(game).__name__} has rules of its own"
    return foreign_origin(inner, name)


@lru_cache(maxsize=256)  # each case of a long file may have a game of its own
def inherited_origin(cls: type, name: str) -> str:
    """Say why a member that a class has from its bases is for other rules, if it is."""
    holders = [base for base in cls.__mro__ if name in vars(base)]
    original = holders[0]
    if not _is_game(original):  # a mixin is taken to belong to the first game among the bases
        original = next((base for base in reversed(cls.__mro__) if _is_game(base)), cls)
    # What the member's author left for subclasses to fill in, as a board, is no change of rules.
    author = [base for base in holders if vars(base)[name] is vars(holders[0])[name]][-1]
    settings = {
        *_options(cls),
        *_options(original),
        *filter(partial(_is_stub, author), dir(author)),
    }
    used, changes = names_used_by(cls, (*RULES, *_BUILDERS)) - settings, []
    for member, new in _added_members(cls, (*original.__mro__, *holders[0].__mro__)).items():
        old = _member(original, member)
        if member in RULES:
            is_change = new is not old and (new is not None or old is not _ABSENT)
        elif member in _BUILDERS[:-1]:
            is_change = bool(_attributes_set_by(new) & names_used_by(cls, RULES) - settings)
        elif old is _ABSENT or member not in used or member.startswith("__"):
            is_change = False
        elif isinstance(new, _PLAIN_DATA):  # if the member reads it too, it is just a setting
            is_change = new is not old and member not in names_used_by(cls, [name])
        else:
            is_change = True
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


def _added_members(cls: type, known: Sequence[type]) -> dict[str, object]:
    """The members that a class has from any but these classes."""
    owners = {name: base for base in reversed(cls.__mro__) for name in vars(base)}
    return {name: vars(base)[name] for name, base in owners.items() if base not in known}


def _is_stub(cls: type, name: str) -> bool:
    member = _member(cls, name)
    raises = any("NotImplementedError" in f.__code__.co_names for f in _functions_in(member))
    return raises or getattr(member, "__isabstractmethod__", False) is True


def _attributes_set_by(constructor: object) -> set[str]:
    """The attributes that a constructor mentions, if it sets any."""
    code = getattr(constructor, "__code__", None)
    steps = list(dis.get_instructions(code)) if code else []
    sets = any(s.opname == "STORE_ATTR" or s.argval in ("setattr", "__setattr__") for s in steps)
    named = (s.argval for s in steps if s.opname.endswith("_ATTR") or s.opname == "LOAD_CONST")
    return {name for name in named if sets and isinstance(name, str)}


def _member(cls: type, name: str) -> object:
    return next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), _ABSENT)


def _options(cls: type) -> tuple[str, ...]:
    code = getattr(_member(cls, "__init__"), "__code__", None)
    return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount] if code else ()


def _is_game(cls: type) -> bool:
    """Whether a class has rules, and not only their names, as a protocol has."""
    abstract = getattr(cls, "__abstractmethods__", ())
    has_rules = all(hasattr(cls, name) and name not in abstract for name in REQUIRED_METHODS[1:])
    return has_rules and not vars(cls).get("_is_protocol")
