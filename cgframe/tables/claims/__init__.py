"""Format 1: the table of a claim game, in which a state is its own index."""
