"""Name the reasons for a stop that Python has no exception for, and that callers can mend."""

OVERFLOW = "overflow"
OUT_OF_MEMORY = "memory"
FULL = "the room for kept values is full"
OTHER_SIZE = "a sequence or a number has another size than the samples had"
CHANGES_OLD = "the rules change something that they have not just made"
