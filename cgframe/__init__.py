"""Exact solvers for two-player scoring games, including those where a move earns another turn."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cgframe.errors import CgframeError as CgframeError
from cgframe.errors import DisagreementError as DisagreementError
from cgframe.errors import GameError as GameError
from cgframe.errors import InputError as InputError
from cgframe.errors import LimitError as LimitError
from cgframe.errors import PluginError as PluginError
from cgframe.errors import UnsupportedGameError as UnsupportedGameError

if TYPE_CHECKING:
    from cgframe.analysis import analyze as analyze
    from cgframe.comparison.run import compare as compare
    from cgframe.display.picture import Picture as Picture
    from cgframe.game.cases import Case as Case
    from cgframe.game.cases import Example as Example
    from cgframe.game.cases import Result as Result
    from cgframe.game.claims import subset_sums as subset_sums
    from cgframe.game.model import ExtraTurnGame as ExtraTurnGame
    from cgframe.game.model import Step as Step
    from cgframe.game.model import replace_item as replace_item
    from cgframe.game.solutions import Solution as Solution
    from cgframe.game.solutions import Stats as Stats
    from cgframe.loading.case_files import read_cases as read_cases
    from cgframe.loading.registry import load_game as load_game
    from cgframe.loading.registry import load_solver as load_solver
    from cgframe.loading.source import Source as Source
    from cgframe.loading.words import Words as Words
    from cgframe.runtime.limits import Limits as Limits
    from cgframe.solvers.support.base import Solver as Solver
    from cgframe.solving.all_values import all_values as all_values
    from cgframe.solving.all_values import grundy_value as grundy_value
    from cgframe.solving.solve import solve as solve
    from cgframe.trees.tree_builder import search_tree as search_tree
    from cgframe.validation import cross_validate as cross_validate

__version__ = "0.1.0"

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
    "loading.registry": "load_game load_solver",
    "loading.source": "Source",
    "loading.words": "Words",
    "runtime.limits": "Limits",
    "solvers.support.base": "Solver",
    "solving.all_values": "all_values grundy_value",
    "solving.solve": "solve",
    "trees.tree_builder": "search_tree",
    "validation": "cross_validate",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}

if not TYPE_CHECKING:
    __all__ = sorted([*_HOMES, *(name for name in globals() if name.endswith("Error"))])

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'cgframe' has no attribute {name!r}")
        globals()[name] = found = getattr(import_module(f"cgframe.{_HOMES[name]}"), name)
        return found

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
