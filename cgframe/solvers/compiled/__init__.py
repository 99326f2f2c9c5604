"""Alpha-beta with a game's own methods compiled to machine code.

`kernel`, `table` and `entries` are in the Python that compiles. The first two are compiled once
for all games; `entries` is compiled with a game's rules, and the kernel calls it by its address.
"""
