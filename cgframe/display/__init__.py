"""Moves, answers and boards as text and pictures."""
