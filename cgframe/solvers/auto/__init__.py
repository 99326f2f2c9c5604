"""The default solver: a policy that chooses among the others, and a schedule that runs them."""
