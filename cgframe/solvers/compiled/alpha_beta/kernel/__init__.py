"""The alpha-beta kernel, written in the Python that compiles."""
