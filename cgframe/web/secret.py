"""The secret in the page's address, which keeps out the computer's other users."""

import os
import re
import secrets
import sys
from contextlib import suppress
from pathlib import Path

import platformdirs

from cgframe.runtime.files import write_atomically

_SECRET = re.compile(rb"[0-9a-f]{32}")


def new_secret() -> str:
    return secrets.token_hex(16)


def kept_secret() -> str:
    """Return the user's secret, made on first use. Raise `OSError` if it cannot be kept."""
    folder = os.environ.get("CGFRAME_STATE_DIR") or platformdirs.user_state_dir("cgframe", False)
    path = Path(folder, "explore-secret")
    with suppress(OSError):
        if path.is_file() and _is_private(path.lstat()):
            secret = path.read_bytes().strip()
            if _SECRET.fullmatch(secret):
                return secret.decode()
    # It is missing or damaged, or others may have seen it.
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_atomically(path, (renewed := new_secret()).encode(), private=True)
    if not _is_private(path.lstat()):  # some disks have no permissions
        path.unlink()
        raise PermissionError(f"other users can read the files in {path.parent}")
    return renewed


def _is_private(status: os.stat_result) -> bool:
    """Return whether only this user can read a file. On Windows, the user's folder sees to it."""
    return sys.platform == "win32" or (status.st_uid == os.getuid() and not status.st_mode & 0o077)
