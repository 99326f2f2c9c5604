"""Tell whether a checkpoint was made for these rules, options and positions."""

import hashlib
import re
import sys
import sysconfig
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from inspect import getclosurevars
from pathlib import Path
from random import Random
from types import FunctionType, ModuleType
from typing import Any

from cgframe.display.notation import format_move
from cgframe.errors import InputError, brief
from cgframe.game.cases import Case
from cgframe.game.descriptions import IndescribableError, describe
from cgframe.game.faults import ignoring_faults
from cgframe.game.model import HINTS, REQUIRED_METHODS
from cgframe.game.optional import Ties
from cgframe.game.rules import Rules
from cgframe.game.snapshots import fields_of, unboxed
from cgframe.loading import options
from cgframe.loading.registry import SolverSpec, installed_name, solver_label
from cgframe.solvers.hint_checks.allowance import has_bundled_hints

_SAMPLED_CASES, _SAMPLED_GAMES, _SAMPLED_MOVES = 4, 4, 100
_METHODS = *REQUIRED_METHODS, *HINTS, "final_gain", "format_move"
_ADDRESS = " at 0x[0-9a-fA-F]+"
_PACKAGE = Path(__file__).parents[2]


def fingerprint(cases: Sequence[Case], solver: SolverSpec, ties: Ties | None) -> dict[str, Any]:
    """Return the part of a checkpoint's header that says what it is for."""
    game, games = cases[0].game, {id(case.game): case.game for case in cases}
    chosen = {key: _chosen_options(each) for key, each in games.items()}
    found = {
        "game": installed_name(type(game)) or type(game).__name__,
        "solver": solver_label(solver),
        "ties": ties,
        "options": {name: brief(value) for name, value in chosen[id(game)].items()},
        "cases": _digest(
            _text((chosen[id(case.game)], case.lead, case.first_to_move)) + _position(case)
            for case in cases
        ),
        "play": _digest(text for case in cases[:_SAMPLED_CASES] for text in _sampled_play(case)),
    }
    # A bundled game's rules are the same in every release, though its code is not.
    if not all(map(has_bundled_hints, games.values())):
        found["code"] = _code(cases, [*games.values()])
    return found


def require_same(stored: dict[str, Any], found: dict[str, Any], folder: Path) -> None:
    if difference := next(_differences(stored, found), None):
        raise InputError(
            f"{folder} holds a checkpoint of {stored['game']} {difference}. "
            "Nothing was written; choose a new folder"
        )


def _differences(stored: dict[str, Any], found: dict[str, Any]) -> Iterator[str]:
    if stored["game"] != found["game"]:
        yield f"and not of {found['game']}"
    for name in ("solver", "ties"):
        if stored[name] != found[name]:
            yield f"with --{name} {stored[name] or 'left out'}, not {found[name] or 'left out'}"
    if stored["cases"] != found["cases"]:
        for name in stored["options"] | found["options"]:
            was, given = (each["options"].get(name, "the default") for each in (stored, found))
            if was != given:
                yield f"in which {name} is {was}, but here it is {given}"
        yield "for other positions or options"
    old, new = stored.get("code"), found.get("code")
    if stored["play"] != found["play"] or bool(old) != bool(new):
        yield "for other rules: their moves give different results"
    if old and new and not (old["digest"] and old["digest"] == new["digest"]):
        if not {*old["files"]} <= {*new["files"]}:
            yield "for other rules: their code has been edited"
        is_comparable = old["digest"] and old["environment"] == new["environment"]
        if is_comparable or old["data"] != new["data"]:
            yield "for other rules: their code or their data has changed"


def _chosen_options(game: object) -> dict[str, Any]:
    """Return the options that are not at their defaults, since a later release may add more."""
    cls: type = type(game)
    defaults = options.parameters(cls)
    given = options.options_of(game).items()
    return {name: each for name, each in given if _text(each) != _text(defaults[name].default)}


def _position(case: Case) -> str:
    try:
        return describe(unboxed(case.state))
    except IndescribableError:  # its `repr` may leave something out
        return _text(case.state) + _text(case.moves)


def _sampled_play(case: Case) -> Iterator[str]:
    """Yield the results of every move along some fixed games."""
    rules, random = Rules(case.game), Random(0)
    for _ in range(_SAMPLED_GAMES):
        state = case.state
        with ignoring_faults():
            for _ in range(_SAMPLED_MOVES):
                edges = {format_move(case.game, state, e[0]): e for e in rules.edges(state)}
                if not (names := sorted(edges)):
                    yield hex(rules.final_gain(state))
                    break
                yield from (f"{name},{edges[name][2]:x},{bool(edges[name][3])}" for name in names)
                state = edges[names[int(random.random() * len(names))]][1]


def _code(cases: Sequence[Case], games: Sequence[object]) -> dict[str, Any]:
    """Return a digest of all that the rules reach, and their files for when that will not do."""
    import numpy

    from cgframe.loading.code_digest import code_digest

    positions = [(case.game, unboxed(case.state)) for case in cases]
    digest = code_digest(*games, methods=_METHODS, also=positions)
    main = sys.modules["__main__"]
    if not (digest or hasattr(main, "__file__")) and any(
        isinstance(each, type) and each.__module__ == "__main__" for each in vars(main).values()
    ):
        raise InputError("a checkpoint could not tell if these rules changed; save them in a file")
    ours = sorted(map(_file_digest, _PACKAGE.rglob("*.py")))
    return {
        "digest": digest,
        "environment": _digest([sys.implementation.cache_tag, numpy.__version__, *ours]),
        "files": sorted({*map(_file_digest, _users_files(games))}),
        "data": _digest(map(_text, games)),
    }


def _users_files(games: Sequence[object]) -> Iterator[Path]:
    """Yield the files of the loaded modules that are neither Python's, ours nor a library's."""
    classes = {cls for game in games for cls in type(game).__mro__}
    packages = {cls.__module__.partition(".")[0] for cls in classes}
    installed = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib", "scripts")]
    for name, module in list(sys.modules.items()):
        file, package = vars(module).get("__file__") if module else None, name.partition(".")[0]
        if not isinstance(file, str) or package in (*sys.stdlib_module_names, "cgframe"):
            continue
        is_library = file.startswith(tuple(installed)) or "site-packages" in file
        if (package in packages or not is_library) and not file.startswith(str(_PACKAGE / "_")):
            yield Path(file)


def _file_digest(path: Path) -> str:
    with suppress(OSError):
        return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()[:16]
    return ""


def _text(value: Any, depth: int = 6) -> str:
    """Describe a value; or if it has no description, each part of it as well as can be."""
    with suppress(IndescribableError):
        return describe(value)
    parts: Iterable[object] = ()
    if isinstance(value, FunctionType):
        parts = value.__defaults__, value.__kwdefaults__, *getclosurevars(value).nonlocals.items()
    elif isinstance(value, partial):
        parts = value.func, value.args, value.keywords
    elif isinstance(value, dict | tuple | list | deque):
        parts = value.items() if isinstance(value, dict) else value
    elif not (callable(value) or isinstance(value, ModuleType)):
        with suppress(TypeError):  # a type of C's may not say what it holds
            parts = sorted(fields_of(value).items())
    inner = [_text(part, depth - 1) for part in parts] if depth else []
    return f"{type(value).__name__}{inner}" if inner else re.sub(_ADDRESS, "", ascii(value))


def _digest(texts: Iterable[str]) -> str:
    digest = hashlib.sha256()
    for text in texts:
        digest.update(f"{text!a}\n".encode())
    return digest.hexdigest()
