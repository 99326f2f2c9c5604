"""Services that are built on any solver: solving a state or a file, ties, distances, all values."""
