"""The solvers that run a game's own methods as machine code.

`alpha_beta` and `retrograde` each hold a kernel, compiled once for all games, and a driver that
runs it. `bridge` holds what they share: it compiles the rules, links them in, and audits them.
"""
