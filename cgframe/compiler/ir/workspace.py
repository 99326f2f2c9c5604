"""Lay out the words of memory that one thread's compiled code works in.

The module's constants follow these, and then the variables that its functions share.
"""

# The arena holds the tuples, strings and containers of one call. The cache arena holds what
# cached functions remember; `TOP` and `END` are those of whichever is in use.
TOP, END, START, CALL_END, CACHE_TOP, CACHE_END, CACHE_START = range(7)
ORIGINALS = 7  # the address of a list of the constant containers
NEW_COVERAGE = 8  # set when a call has taken a branch that no call before it took
COVERAGE = 9  # a bit for each branch taken so far
COVERAGE_WORDS = 64
COVERAGE_BITS = 64 * COVERAGE_WORDS

# The header of a container that can change. A list has only the first four.
ORIGIN, DATA, LENGTH, CAPACITY, VERSION, INDEX, INDEX_MASK = range(7)
HEADER_WORDS = 7

# An instance has an origin too, then a bit for each field that is set, and then the fields.
PRESENT, FIELDS = 1, 2
MAX_FIELDS = 63

# Only what is new in this call may change. A constant's origin is its number, from 1.
NEW, GIVEN, CACHED = 0, -1, -2

CACHES = COVERAGE + COVERAGE_WORDS  # the header of each cached function's dict
MAX_CACHES = 32
CONSTANTS = CACHES + MAX_CACHES * HEADER_WORDS

ARENA_WORDS = CACHE_WORDS = 8 << 20
MAX_DEPTH = 1000  # of recursion, as in Python
