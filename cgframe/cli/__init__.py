"""The `cgframe` command."""

import sys
from typing import NoReturn


def main() -> NoReturn:
    try:
        from cgframe.runtime.resources import tune_own_process

        tune_own_process()  # first, since it makes the imports quicker too
        from cgframe.cli.app import main as run_and_exit

        run_and_exit()
    except KeyboardInterrupt:  # while the command is starting or ending
        print("cgframe: interrupted", file=sys.stderr)
        sys.exit(130)
