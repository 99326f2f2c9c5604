"""The long mode. In tests/compiler, `python -m programs 0 20000` checks that many programs."""

import argparse
import multiprocessing
import re
import sys
from collections import Counter
from pathlib import Path

from .check import Failure, check_program
from .program import Program, generate
from .reducer import reduce

INVALID = "invalid program"


def serve(connection):
    while True:
        program, optimize = connection.recv()
        try:
            check_program(program, optimize)
            connection.send(None)
        except Failure as failure:
            connection.send(failure)
        except Exception as error:
            connection.send(Failure(INVALID, repr(error), program))


class Checker:
    """Checks in another process, since wrong machine code may crash or never end."""

    def __init__(self, timeout):
        self.timeout = timeout
        self.process = None

    def failure(self, program, optimize):
        if self.process is None:
            self.connection, theirs = multiprocessing.Pipe()
            self.process = multiprocessing.Process(target=serve, args=(theirs,), daemon=True)
            self.process.start()
            theirs.close()
        self.connection.send((program, optimize))
        try:
            if self.connection.poll(self.timeout):
                return self.connection.recv()
            kind = "timed out"
        except EOFError:
            kind = "process died"
        return Failure(kind, f"exit code {self.stop()}, optimize={optimize}", program)

    def stop(self):
        process, self.process = self.process, None
        if process is None:
            return None
        process.kill()
        process.join()
        return process.exitcode

    def reduced(self, failure, optimize):
        def still_fails(program):
            nonlocal failure
            found = self.failure(program, optimize)
            if same := found is not None and signature(found) == signature(failure):
                failure = found
            return same

        reduce(failure.program, still_fails)
        return failure


def signature(failure):
    """The kind, and for refusals and crashes the message without what varies between programs."""
    if "Python:" in failure.details:
        return failure.kind
    message = failure.details.strip().rpartition("\n")[2]
    return f"{failure.kind}: {re.sub(r'[0-9]+', 'N', message).strip()[:100]}"


def parse_options():
    parser = argparse.ArgumentParser(prog="python -m programs", description=__doc__)
    add = parser.add_argument
    add("first_seed", type=int, nargs="?", default=0)
    add("count", type=int, nargs="?", default=1)
    add("--optimize-every", type=int, default=0, metavar="N", help="seeds that N divides")
    add("--failures", type=Path, metavar="FOLDER", help="write each failing program there")
    add("--reduce", action="store_true", help="shrink each failing program")
    add("--file", type=Path, help="check a saved program instead; its seed counts as 0")
    add("--show", action="store_true", help="only print the programs")
    add("--timeout", type=float, default=60, help="seconds for each program")
    return parser.parse_args()


def main():
    options = parse_options()
    checker, tally, examples = Checker(options.timeout), Counter(), {}
    for seed in range(options.first_seed, options.first_seed + options.count):
        program = Program.from_text(options.file.read_text()) if options.file else generate(seed)
        if options.show:
            print(program)
            continue
        if seed % 500 == 0:
            checker.stop()  # frees the machine code
        optimize = options.optimize_every > 0 and seed % options.optimize_every == 0
        if (failure := checker.failure(program, optimize)) is None:
            continue
        if options.reduce and failure.kind not in (INVALID, "timed out"):
            failure = checker.reduced(failure, optimize)
        kind = signature(failure)
        tally[kind] += 1
        examples.setdefault(kind, []).append(seed)
        print(f"seed {seed}: {kind if options.failures else failure}", flush=True)
        if options.failures:
            options.failures.mkdir(parents=True, exist_ok=True)
            lines = f"{failure.kind}\n{failure.details}".splitlines()
            comments = "".join(f"# {line}\n" for line in lines)
            name = f"{options.file.stem}_again" if options.file else f"seed_{seed}"
            (options.failures / f"{name}.py").write_text(f"{failure.program}\n{comments}")
    checker.stop()
    if not options.show:
        print(f"{tally.total()} of {options.count} programs failed")
    for kind, count in tally.most_common():
        print(f"{count:6}  {kind}  (seeds {', '.join(map(str, examples[kind][:3]))})")
    return 1 if tally else 0


if __name__ == "__main__":
    sys.exit(main())
