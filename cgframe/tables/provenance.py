"""Records of the rules that a table is known to fit, so that it need not be proved each time."""

import hashlib
from pathlib import Path

from cgframe.runtime import disk_cache
from cgframe.tables.description import Description, Stamp, stamp_in


class Provenance:
    """Knows whether this code built a table (from its stamp) or proved it (from the cache).

    A table that `is_small` is so quick to prove that no record is worth trusting.
    """

    def __init__(self, folder: Path, table: Description, stamp: Stamp, *, is_small: bool) -> None:
        self._identity, self.stamp = table.identity(), stamp
        self._is_stamped = stamp_in(folder) == stamp
        self.is_traceable = stamp.code is not None and not is_small

    def vouches_for(self, block: int = 0) -> bool:
        """Return whether this code built or proved a block, and all that play reaches from it."""
        if not self.is_traceable or self._is_stamped:
            return self.is_traceable
        return any(disk_cache.read(self._name(each)) for each in {0, block})

    def note_proof(self, block: int = 0) -> None:
        if self.is_traceable:
            disk_cache.write(self._name(block), b"proved")

    def _name(self, block: int) -> str:
        return hashlib.sha256(f"{self._identity}:{self.stamp}:{block}".encode()).hexdigest()[:40]
