"""What a solver runs on: limits, the machine's resources, and machine code."""
