"""Explain a position: each move's margin, a line of best play, and a review of past moves."""

from cgframe.analysis.analyst import Analysis, analyze
from cgframe.analysis.move_records import MoveMargin, PlayedMove

__all__ = ["Analysis", "MoveMargin", "PlayedMove", "analyze"]
