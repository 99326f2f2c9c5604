"""Listen on loopback, and serve the page until Ctrl-C."""

import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

import uvicorn

from cgframe.errors import InputError
from cgframe.web.origin_check import LOOPBACK, OwnPageOnly
from cgframe.web.query_runner import QueryRunner
from cgframe.web.routes import make_app
from cgframe.web.served_game import ServedGame

_USUAL_PORT = 8642  # the same each time, so that a bookmark works tomorrow
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def serve(
    game: ServedGame,
    runner: QueryRunner,
    port: int | None,
    secret: str,
    announce: Callable[[str], None],
) -> NoReturn:
    """Serve the page, from the main thread. `announce` gets the address once it can be visited."""
    listener = _listen(port)
    port = int(listener.getsockname()[1])
    config = uvicorn.Config(
        OwnPageOnly(make_app(game, runner), port, secret),
        headers=[*_HEADERS.items()],
        log_level="error",
        lifespan="off",
        ws="none",
        proxy_headers=False,
    )
    sys.setswitchinterval(0.001)  # or else a solver in Python keeps each request waiting
    threading.Thread(target=uvicorn.Server(config).run, args=([listener],), daemon=True).start()
    announce(f"http://{LOOPBACK}:{port}/{secret}/")
    runner.run()


def _listen(port: int | None) -> socket.socket:
    if port is None:
        with suppress(InputError):
            return _listen(_USUAL_PORT)
    try:
        listener = socket.create_server((LOOPBACK, port or 0))
    except OSError:
        raise InputError(f"port {port} is taken or not allowed; try --port 0") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # answers come in small parts
    return listener
