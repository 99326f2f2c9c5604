"""The solver `compiled-retrograde`: its kernel, and the Python that drives it."""
