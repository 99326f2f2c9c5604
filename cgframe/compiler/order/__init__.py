"""Decide whether a set's order can reach a result. If it can, the code stops for Python."""
