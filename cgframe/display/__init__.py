"""Show moves, answers and boards as text and pictures."""
