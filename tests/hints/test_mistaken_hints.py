"""The default solver against games whose hints hold an everyday mistake.

The games in `mistaken/` were written from the manual alone. Each `TRUTH` was found by `memo`.
"""

import warnings
from importlib import import_module

import pytest

from cgframe import UnsupportedGameError, load_solver, solve
from cgframe.errors import HintWarning

HINTS = {
    "keys": "table_key",
    "bounds": "value_bounds",
    "candidates": "candidate_moves",
    "parts": "independent_parts",
    "claims": "subset_points",
}
GAMES = {
    name: (hint, cls)
    for kind, hint in HINTS.items()
    for name, cls in vars(import_module(f"hints.mistaken.{kind}")).items()
    if hasattr(cls, "TRUTH")
}
SOLVERS = {"subset_points": "sweep", "independent_parts": "grundy"}
# These need a whole search, or two, before their mistake shows.
DEAR = "GreedyBoxes", "BestFewCards", "CornerOpening", "Chomp"


@pytest.mark.parametrize("name", [name for name in GAMES if name not in DEAR])
def test_the_hint_is_named_before_it_can_mislead(name):
    hint, cls = GAMES[name]
    for options, _ in cls.TRUTH:
        with warnings.catch_warnings(), pytest.raises(HintWarning, match=f"without {hint}, which"):
            warnings.simplefilter("error", HintWarning)
            load_solver("auto")(game := cls(**options)).solve(game.initial_state())


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_every_value_is_right(name, recwarn):
    _, cls = GAMES[name]
    for options, value in cls.TRUTH:
        recwarn.clear()
        assert solve(cls(**options)).value == value
        assert len(recwarn) <= 1


@pytest.mark.parametrize("name", [name for name, (hint, _) in GAMES.items() if hint in SOLVERS])
def test_a_named_solver_declines(name):
    hint, cls = GAMES[name]
    for options, _ in cls.TRUTH:
        with pytest.raises(UnsupportedGameError):
            solve(cls(**options), solver=SOLVERS[hint])
