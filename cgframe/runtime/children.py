"""Other Python processes, none of which outlives this one.

A child takes its orders from a pipe that only its parent writes to. The system closes that pipe
however the parent ends, and the child then ends too. A fork of the parent lets go of those pipes.
"""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from queue import SimpleQueue
from typing import IO, Any, NoReturn

from cgframe.runtime import memory_cap
from cgframe.runtime.forks import after_fork, fork_safe

_REPLY_FOLLOWS = b"\0reply\0\n"  # since a `sitecustomize`, or LLVM, may print before it
_open: dict["Child", tuple[int, int]] = {}  # each child's pipes
_changing_pipes = fork_safe(threading.RLock())  # so that a fork inherits none that is not listed


class Child:
    """The parent's end of the pipes. One thread talks through them, and any may call `end`.

    Attributes:
        last_words: The last line that it printed among its replies.
    """

    def __init__(self, orders: IO[bytes], replies: IO[bytes], kill: Callable[[], int]) -> None:
        self._orders, self._replies, self._kill = orders, replies, kill
        self._status: int | None = None
        self._lock = threading.Lock()
        self.last_words = ""
        _open[self] = orders.fileno(), replies.fileno()

    def send(self, order: object) -> None:
        """Send an order. If the child has ended, `receive` will say so."""
        with suppress(OSError):
            pickle.dump(order, self._orders)
            self._orders.flush()

    def receive(self) -> Any:
        """Return the next reply. Raise `EOFError` if the child ends before it is complete."""
        while line := self._replies.readline():
            if line.endswith(_REPLY_FOLLOWS):
                with suppress(pickle.UnpicklingError):
                    return pickle.load(self._replies)
                break
            self.last_words = line.decode(errors="replace").strip() or self.last_words
        raise EOFError

    def end(self) -> int:
        """Kill it if it still runs, and give its exit status."""
        with self._lock:
            if self._status is None:
                self._status = self._kill()
            return self._status

    def close(self) -> None:
        """End the child and close the pipes. Only the thread that talks may call it."""
        self.end()
        with _changing_pipes, suppress(OSError), self._replies:
            _open.pop(self, None)
            self._orders.close()

    def _disown(self) -> None:
        """Make a fork's copy of this object unable to reach the child, or to keep it alive."""
        self._status, self._lock = 0, threading.Lock()
        # Closing the files would send what is buffered, or wait for a thread that is not here.
        nothing = os.open(os.devnull, os.O_RDWR)
        for pipe in _open[self]:
            os.dup2(nothing, pipe, inheritable=False)
        os.close(nothing)


def _disown_all() -> None:
    for child in _open:
        child._disown()


after_fork(_disown_all)


class Parent:
    """The child's end of the pipes."""

    def __init__(self, orders: int, replies: int) -> None:
        self._orders: SimpleQueue[Any] = SimpleQueue()
        self._replies = os.fdopen(replies, "wb")
        threading.Thread(target=self._listen, args=(os.fdopen(orders, "rb"),), daemon=True).start()

    def receive(self) -> Any:
        return self._orders.get()

    def send(self, reply: object) -> None:
        data = pickle.dumps(reply)
        try:
            self._replies.write(_REPLY_FOLLOWS + data)
            self._replies.flush()
        except OSError:
            os._exit(1)

    def _listen(self, orders: IO[bytes]) -> NoReturn:
        try:
            while True:
                self._orders.put(pickle.load(orders))
        finally:
            os._exit(1)


def start_python(module: str, *, captures_errors: bool = False) -> Child:
    """Call a module's `main` with a `Parent`, in a process that finds the same modules."""
    import subprocess

    def kill() -> int:
        process.kill()
        return process.wait()

    with _changing_pipes:
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve({module!r})"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT if captures_errors else None,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            # Ctrl-C is the parent's to handle. POSIX takes the first of these, Windows the second.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        memory_cap.lift_from(process.pid)
        assert process.stdin and process.stdout
        return Child(process.stdin, process.stdout, kill)


def fork(main: Callable[[Parent], object]) -> Child:
    """Call `main` in a copy of this process, which must have only one thread."""
    if sys.platform == "win32":
        raise OSError("Windows cannot fork")
    (their_orders, orders), (replies, their_replies) = os.pipe(), os.pipe()
    if not (pid := os.fork()):
        try:
            os.close(orders)
            os.close(replies)
            main(Parent(their_orders, their_replies))
        finally:
            os._exit(0)
    os.close(their_orders)
    os.close(their_replies)

    def kill() -> int:
        with suppress(OSError):  # the caller's process may collect its children itself
            os.kill(pid, signal.SIGKILL)
            return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        return 0

    return Child(os.fdopen(orders, "wb"), os.fdopen(replies, "rb"), kill)


def _serve(module: str) -> NoReturn:
    # The rules must not read the orders, nor print among the replies. And on Windows, a library
    # cannot load while another thread waits on standard input.
    orders, replies = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    parent = Parent(orders, replies)
    try:
        import_module(module).main(parent)
        sys.stdout.flush()
    except BaseException:
        sys.excepthook(*sys.exc_info())
        os._exit(1)
    os._exit(0)  # without freeing the tables
