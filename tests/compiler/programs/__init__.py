"""Random well-typed programs, to compare the compiler with CPython.

`grammar` explains the notation of the rules in `values`, `containers` and `statements`.
"""
