"""Solve the cases of a file, on all cores."""
