"""Start another Python process, which finds the same modules as this one."""

import os
import subprocess
import sys


def start_python(module: str, *, captures_errors: bool = False) -> "subprocess.Popen[bytes]":
    """Call a module's `main`, with pipes for its standard input and output."""
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {module} import main; main()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE if captures_errors else None,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        start_new_session=True,  # Ctrl-C is the parent's to handle
    )
