"""OpenSpiel's games."""

from cgframe_openspiel.rules import OpenSpiel

__all__ = ["OpenSpiel"]
