"""Find games and solvers: installed ones by entry point, and others by `file.py[:Name]`."""

from __future__ import annotations

import os
import re
import sys
import types
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from math import inf
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from cgframe.errors import InputError, PluginError, brief, suggest
from cgframe.game.faults import explain
from cgframe.game.model import REQUIRED_METHODS, Game
from cgframe.game.solutions import AnySolver
from cgframe.loading import options
from cgframe.runtime.limits import Limits

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint, EntryPoints

DEFAULT_SOLVER = "auto"
FILE_MODULE_PREFIX = "_cgframe_file_"
_IN_FILE = r"(?s)(.*\.py)(?::(\w+))?"
_FOREIGN_WORDS = rb"easyAI|possible_moves|def actions|play_game"  # in a file for another library

Kind: TypeAlias = Literal["game", "solver"]
SolverFactory: TypeAlias = Callable[[Game, Limits], AnySolver]
SolverSpec: TypeAlias = str | SolverFactory


@cache  # one scan serves games and solvers
def _all_entry_points() -> dict[Kind, EntryPoints]:
    from importlib.metadata import entry_points  # slow to import

    select = entry_points().select
    return {"game": select(group="cgframe.games"), "solver": select(group="cgframe.solvers")}


@cache
def installed(kind: Kind) -> dict[str, list[EntryPoint]]:
    """Return the entry points of each installed name. Nothing is imported."""
    found: dict[str, list[EntryPoint]] = {}
    for entry in _all_entry_points()[kind]:
        found.setdefault(entry.name, []).append(entry)
    return found


def installed_name(cls: type) -> str | None:
    """Return the name that a game class is installed under."""
    for name, (entry, *_) in installed("game").items():
        if getattr(sys.modules.get(entry.module), entry.attr or "", None) is cls:
            return name
    return None


@lru_cache(maxsize=64)
def is_bundled(cls: type) -> bool:
    """Return whether a game class was installed with cgframe itself."""
    name = installed_name(cls)
    ours = [entry.dist for entry in _all_entry_points()["solver"] if entry.module[:8] == "cgframe."]
    return name is not None and installed("game")[name][0].dist in ours


def file_of(name: str) -> str | None:
    """Return the path in a name of the form `file.py[:Name]`."""
    return in_file[1] if (in_file := re.fullmatch(_IN_FILE, name)) else None


def find_class(kind: Kind, name: str) -> type:
    if in_file := re.fullmatch(_IN_FILE, name):
        wanted = REQUIRED_METHODS if kind == "game" else ("solve",)
        return _class_in_file(in_file[1], in_file[2], kind, wanted)
    if name not in installed(kind):
        raise PluginError(f"no {kind} is called {brief(name)}. {suggest(name, installed(kind))}")
    entry, *rivals = installed(kind)[name]
    if others := [rival.value for rival in rivals if rival.value != entry.value]:
        raise PluginError(f"two plugins claim the name {name!r}: {entry.value} and {others[0]}")
    try:
        cls = _loaded(entry)
    except (Exception, SystemExit) as error:
        raise PluginError(
            f"the {kind} {name!r} ({entry.value}) failed to load: {explain(error)}"
        ) from error
    if not isinstance(cls, type):
        raise PluginError(f"the {kind} {name!r} ({entry.value}) is not a class")
    return cls


@cache
def _loaded(entry: EntryPoint) -> object:
    return entry.load()


def forget_loaded_classes() -> None:
    _loaded.cache_clear()


def load_game(name: str, /, **given: Any) -> Game:
    """Build an installed game, or the one in `rules.py[:Name]`, with the given options."""
    cls = find_class("game", name)
    game: Game = options.build(cls, options.convert(cls, given))
    return game


def load_solver(solver: SolverSpec, /) -> SolverFactory:
    """Return a solver by name, to be called with a game and `Limits`.

    Options may follow the name, as in `alpha-beta:table=false,hints=false`.
    """
    if not isinstance(solver, str):
        return solver
    name, _, settings = solver.rpartition(":") if "=" in solver else (solver, "", "")
    cls = find_class("solver", name or solver)
    if not settings:
        return cls
    known = [*options.parameters(cls)][2:]  # after the game and the limits
    for key in re.findall(r"(?:^|,)\s*([^,=]*?)\s*=", settings):
        if key not in known:
            raise InputError(f"{name} has no option {brief(key)}. {suggest(key, known)}")
    return partial(cls, **options.parse_settings(cls, settings.split(",")))


def solver_label(solver: SolverSpec) -> str:
    if isinstance(solver, str):
        return solver
    return str(getattr(solver, "__name__", solver))


def runs_other_solvers(solver: object) -> bool:
    """Return whether a solver's class only chooses among the others, as the default one does."""
    return bool(getattr(solver, "_runs_other_solvers", False))


def independent_solvers() -> list[str]:
    """Return every installed solver that does its own solving, with the plainest first."""
    names = installed("solver")
    ours = {n: find_class("solver", n) for n in names if names[n][0].module.startswith("cgframe.")}
    independent = [name for name in names if not runs_other_solvers(ours.get(name))]
    return sorted(independent, key=lambda name: getattr(ours.get(name), "_rank", inf))


def plain_solvers() -> dict[str, type]:
    """Return the solvers that are each a loose file of `solvers/`, and so are quick to import."""
    plain = {
        name: find_class("solver", name)
        for name, (entry, *_) in installed("solver").items()
        if entry.module.rpartition(".")[0] == "cgframe.solvers"
    }
    return dict(sorted(plain.items(), key=lambda item: getattr(item[1], "_rank", inf)))


def _class_in_file(path: str, name: str | None, kind: Kind, wanted: Sequence[str]) -> type:
    module, has_all_run = _run_file(path)
    cut_short = "" if has_all_run else " before it plays a game, asks for input or exits"
    classes = {key: cls for key, cls in vars(module).items() if isinstance(cls, type)}
    if name and name not in classes:
        raise PluginError(f"{path} has no class {name!r}{cut_short}. {suggest(name, classes)}")
    own = {cls for cls in classes.values() if cls.__module__ == module.__name__}
    fit = {cls: sum(hasattr(cls, m) for m in wanted) for cls in ([classes[name]] if name else own)}
    best = [cls for cls in fit if name or 0 < fit[cls] == max(fit.values())]
    if kind == "game" and len(wanted) not in fit.values():
        from cgframe.loading.foreign_classes import adapted, is_foreign_game

        best = [adapted(cls) for cls in fit if is_foreign_game(cls)] or best
    if not best:
        raise PluginError(f"{path} defines no {kind}{cut_short}: a class with {', '.join(wanted)}")
    if len(best) > 1:
        choices = " or ".join(sorted(f"{path}:{cls.__name__}" for cls in best))
        raise PluginError(f"{path} defines several {kind}s; name one: {choices}")
    return best[0]


def _run_file(path: str) -> tuple[types.ModuleType, bool]:
    """Run a file, and say whether it ran to its end. Cached bytecode could miss a fresh edit."""
    file = os.path.abspath(path)
    try:
        with open(file, "rb") as stream:
            text = stream.read()
    except OSError as error:
        raise PluginError(f"{path}: cannot read it: {error.strerror}") from None
    module = types.ModuleType(f"{FILE_MODULE_PREFIX}{abs(hash((file, text))):x}")
    module.__file__ = file
    sys.modules[module.__name__] = module
    if (folder := os.path.dirname(file)) not in sys.path:
        sys.path.append(folder)  # for the modules beside it
    try:
        if b"cgframe" not in text and re.search(_FOREIGN_WORDS, text):
            from cgframe.loading.scripts import run_definitions

            return module, run_definitions(text, file, module)
        exec(compile(text, file, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise PluginError(f"{path} failed to load: {explain(error)}") from error
    return module, True
