"""Whether the order of a set can reach a result. If it can, compiled code leaves it to Python."""
