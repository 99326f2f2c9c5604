"""Python functions as machine code that means what CPython means, or else stops.

    front/     a syntax tree, with the objects that its names refer to, into the typed form
    library/   Python's built-in functions and containers, written in the Python that compiles
    order/     whether the order of a set can reach a result
    form/      the typed form: types, primitives and blocks; and its LLVM text

`translation` joins them into a `Module`, and `functions` runs one. Nothing here knows of games.
"""
