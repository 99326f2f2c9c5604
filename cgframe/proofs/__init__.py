"""Proofs of a position's value: a strategy for each player, which the rules alone can check."""
