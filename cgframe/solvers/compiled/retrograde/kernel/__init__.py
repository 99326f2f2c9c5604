"""The kernel that values every reachable state, in the Python that compiles. It starts at `tasks`.

Without repetition, `depth_first` values each state as it leaves it. With it, `exploring` lists all
states and moves, `reversing` sorts the moves by where they lead, and `settling` works backwards.
"""
