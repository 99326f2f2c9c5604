"""The retrograde kernel, written in the Python that compiles. It starts at `phases`.

Without repetition, `depth_first` values each state as it leaves it. With it, `enumeration` lists
the moves, `predecessors` reverses them, and `backward_induction` values the states from the end.
"""
