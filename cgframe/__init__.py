"""Exact solvers for two-player scoring games, including those where a move earns another turn."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cgframe.errors import (
    CgframeError,
    DisagreementError,
    GameError,
    InputError,
    LimitError,
    PluginError,
    UnsupportedGameError,
)

if TYPE_CHECKING:
    from cgframe.analysis import analyze
    from cgframe.comparison.run import compare
    from cgframe.display.picture import Picture
    from cgframe.game.cases import Case, Example, Result
    from cgframe.game.claims import subset_sums
    from cgframe.game.model import ExtraTurnGame, Step, replace_item
    from cgframe.game.solutions import Solution, Stats
    from cgframe.loading.case_files import read_cases
    from cgframe.loading.input_text import Source, Words
    from cgframe.loading.registry import load_game, load_solver
    from cgframe.runtime.limits import Limits
    from cgframe.solvers.support.base import Solver
    from cgframe.solving.all_values import all_values, grundy_value
    from cgframe.solving.solve import solve
    from cgframe.trees.tree_builder import search_tree
    from cgframe.validation import cross_validate

__version__ = "0.1.0"

__all__ = [
    "Case",
    "CgframeError",
    "DisagreementError",
    "Example",
    "ExtraTurnGame",
    "GameError",
    "InputError",
    "LimitError",
    "Limits",
    "Picture",
    "PluginError",
    "Result",
    "Solution",
    "Solver",
    "Source",
    "Stats",
    "Step",
    "UnsupportedGameError",
    "Words",
    "all_values",
    "analyze",
    "compare",
    "cross_validate",
    "grundy_value",
    "load_game",
    "load_solver",
    "read_cases",
    "replace_item",
    "search_tree",
    "solve",
    "subset_sums",
]

# Imported on first use, so that a small job starts quickly, and soon handles Ctrl-C.
_MODULES = {
    "analysis": "analyze",
    "comparison.run": "compare",
    "display.picture": "Picture",
    "game.cases": "Case Example Result",
    "game.claims": "subset_sums",
    "game.model": "ExtraTurnGame Step replace_item",
    "game.solutions": "Solution Stats",
    "loading.case_files": "read_cases",
    "loading.input_text": "Source Words",
    "loading.registry": "load_game load_solver",
    "runtime.limits": "Limits",
    "solvers.support.base": "Solver",
    "solving.all_values": "all_values grundy_value",
    "solving.solve": "solve",
    "trees.tree_builder": "search_tree",
    "validation": "cross_validate",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name == "protocol":
            return import_module("cgframe.protocol")
        if name not in _HOMES:
            raise AttributeError(f"module 'cgframe' has no attribute {name!r}")
        globals()[name] = found = getattr(import_module(f"cgframe.{_HOMES[name]}"), name)
        return found

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
