"""The words of memory that one thread's compiled code works in.

The module's constants follow these, and then the variables that its functions share.
"""

# The arena holds the tuples, strings and containers of one call. The lasting arena holds what
# cached functions remember; `TOP` and `END` are those of whichever is in use.
TOP, END, START, OWN_END, LASTING_TOP, LASTING_END, LASTING_START = range(7)
NEWS = 7  # set when a call has taken a branch that no call before it took
MARKS = 8  # a bit for each branch taken so far
MARK_WORDS = 64

# The header of a container that can change. A list has only the first three.
DATA, LENGTH, CAPACITY, VERSION, INDEX, INDEX_MASK = range(6)
HEADER_WORDS = 6

CACHES = MARKS + MARK_WORDS  # the header of each cached function's dict
MOST_CACHES = 32
CONSTANTS = CACHES + MOST_CACHES * HEADER_WORDS

ARENA_WORDS = LASTING_WORDS = 8 << 20
MOST_DEPTH = 1000  # of recursion, as in Python
