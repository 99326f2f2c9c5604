"""Records of the rules that a table is known to fit, so that it need not be proved each time."""

import hashlib

from cgframe.runtime import disk_cache
from cgframe.tables.store import Stamp, Store

_MOST_ITEMS_ALWAYS_PROVED = 14  # so quick to prove that no record is worth trusting


class Provenance:
    """Knows whether this code built a table (from its stamp) or proved it (from the cache)."""

    def __init__(self, store: Store, code: str | None) -> None:
        self._store, self.stamp = store, Stamp(code, store.checksums_digest())
        self.is_traceable = code is not None and store.manifest.items > _MOST_ITEMS_ALWAYS_PROVED

    def vouches_for(self, block: int) -> bool:
        """Return whether this code built or proved a block, and all that play reaches from it."""
        if not self.is_traceable or self._store.stamp == self.stamp:
            return self.is_traceable
        return any(disk_cache.read(self._name(each)) for each in {0, block})

    def note_proof(self, block: int) -> None:
        if self.is_traceable:
            disk_cache.write(self._name(block), b"proved")

    def _name(self, block: int) -> str:
        text = f"{self._store.manifest.identity()}:{self.stamp}:{block}"
        return hashlib.sha256(text.encode()).hexdigest()[:40]
