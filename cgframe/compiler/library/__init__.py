"""Implement Python's functions and containers, in the Python that compiles.

`isinstance`, `is None` and the length of a fixed tuple are worked out while compiling, so a branch
for other types costs nothing. `NotImplementedError` stops the code with its text as the reason.
"""
