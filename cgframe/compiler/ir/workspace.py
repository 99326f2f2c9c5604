"""Lay out the words of memory that one thread's compiled code works in.

The module's constants follow these, and then the variables that its functions share.
"""

# The arena holds the tuples, strings and containers of one call. The cache arena holds what
# cached functions remember; `TOP` and `END` are those of whichever is in use.
TOP, END, START, CALL_END, CACHE_TOP, CACHE_END, CACHE_START = range(7)
NEW_COVERAGE = 7  # set when a call has taken a branch that no call before it took
COVERAGE = 8  # a bit for each branch taken so far
COVERAGE_WORDS = 64
COVERAGE_BITS = 64 * COVERAGE_WORDS

# The header of a container that can change. A list has only the first three.
DATA, LENGTH, CAPACITY, VERSION, INDEX, INDEX_MASK = range(6)
HEADER_WORDS = 6

CACHES = COVERAGE + COVERAGE_WORDS  # the header of each cached function's dict
MAX_CACHES = 32
CONSTANTS = CACHES + MAX_CACHES * HEADER_WORDS

ARENA_WORDS = CACHE_WORDS = 8 << 20
MAX_DEPTH = 1000  # of recursion, as in Python
