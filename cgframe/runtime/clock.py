"""The one clock for every duration and deadline, so that any two readings can be compared."""

import time

# Before Python 3.13, `time.monotonic` on Windows moves only every 16 ms.
monotonic = time.perf_counter
