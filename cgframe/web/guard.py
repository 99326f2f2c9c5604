"""Let in only the page itself. Any site that the user visits can send requests to loopback."""

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
_REFUSAL = "Only cgframe's own page may ask this server. Paste its address into the address bar."


class OwnPageOnly:
    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_allowed = self._allows(Headers(scope=scope))
        await (self._app if is_allowed else PlainTextResponse(_REFUSAL, 403))(scope, receive, send)

    def _allows(self, headers: Headers) -> bool:
        host = headers.get("host", "").lower()
        return (
            host in self._hosts
            and headers.get("origin") in (None, f"http://{host}")
            # A link has no origin, and yet can set the game's options.
            and headers.get("sec-fetch-site") in (None, "none", "same-origin")
        )
