"""Format 2: the table of any game, as its states in the order of their keys."""
