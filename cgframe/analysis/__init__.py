"""Answers that explain themselves: every move's margin, a line of best play, and a review."""

from cgframe.analysis.analyst import Analysis, analyze
from cgframe.analysis.move_records import MoveMargin, PlayedMove

__all__ = ["Analysis", "MoveMargin", "PlayedMove", "analyze"]
