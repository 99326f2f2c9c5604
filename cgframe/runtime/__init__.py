"""The services that solvers run on: limits, the machine's resources, and machine code."""
