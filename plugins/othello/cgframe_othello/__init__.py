"""Othello."""

from cgframe_othello.rules import Othello

__all__ = ["Othello"]
