"""The solver `compiled`: alpha-beta as machine code, and the Python that drives it."""
