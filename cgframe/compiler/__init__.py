"""Compile Python functions to machine code that means what CPython means, or else stops.

    objects/   describes Python objects: their source, fields, types and words in memory
    front/     translates a syntax tree into the IR, and infers its types
    library/   implements Python's built-ins and containers, in the Python that compiles
    order/     decides whether the order of a set can reach a result
    ir/        defines the typed intermediate representation, and writes it as LLVM text

`translation` joins them into a `module`, `specialization` writes constants into one, `running`
gives it memory, and `functions` runs a single function. Running a module needs only `objects` and
`ir`. Nothing here knows of games.
"""
