"""Alpha-beta with a game's own methods compiled to machine code.

The kernel starts at `tasks`, and is in the Python that compiles. It is compiled once for all games,
and calls `entries`, which is compiled with a game's rules. `linking` joins the two.
"""
