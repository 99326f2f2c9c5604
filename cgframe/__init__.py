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
from cgframe.game.cases import Case, Example, Result
from cgframe.game.model import ExtraTurnGame, Step, replace_item
from cgframe.game.solutions import Solution, Stats
from cgframe.loading.case_files import read_cases
from cgframe.loading.input_text import Source, Words
from cgframe.loading.registry import load_game, load_solver
from cgframe.runtime.limits import Limits
from cgframe.solvers.base import Solver
from cgframe.solvers.running import solve

if TYPE_CHECKING:
    from cgframe.analysis import analyze
    from cgframe.comparison.run import compare
    from cgframe.display.picture import Picture
    from cgframe.game.claims import subset_sums
    from cgframe.solvers.everything import all_values, grundy_value
    from cgframe.trees.recording import search_tree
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

# Imported on first use, so that a small job starts quickly.
_DEFERRED = {
    "Picture": "display.picture",
    "all_values": "solvers.everything",
    "analyze": "analysis",
    "compare": "comparison.run",
    "cross_validate": "validation",
    "grundy_value": "solvers.everything",
    "search_tree": "trees.recording",
    "subset_sums": "game.claims",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name == "protocol":
            return import_module("cgframe.protocol")
        if name not in _DEFERRED:
            raise AttributeError(f"module 'cgframe' has no attribute {name!r}")
        return getattr(import_module(f"cgframe.{_DEFERRED[name]}"), name)
