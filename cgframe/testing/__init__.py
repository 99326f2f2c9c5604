"""The checks of `cgframe check`, and Hypothesis strategies, for a plugin's own tests."""

from cgframe.testing.findings import Outcome, Report
from cgframe.testing.runner import assert_sound, check_game
from cgframe.testing.strategies import reachable_cases, reachable_states

__all__ = ["Outcome", "Report", "assert_sound", "check_game", "reachable_cases", "reachable_states"]
