"""Let in only the user's own page. Other users, and any site visited, can reach loopback."""

from secrets import compare_digest

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
_REFUSAL = (
    "Only cgframe's own page may ask this server. "
    "Paste the whole address that cgframe explore printed into the address bar."
)


class OwnPageOnly:
    """Serves an app under `/SECRET/`. A cookie would be sent to every other port's server too."""

    def __init__(self, app: ASGIApp, port: int, secret: str) -> None:
        self._app, self._root = app, f"/{secret}"
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._has_secret(scope["path"]) and self._allows(Headers(scope=scope)):
            await self._app({**scope, "root_path": self._root}, receive, send)
        else:
            await PlainTextResponse(_REFUSAL, 403)(scope, receive, send)

    def _has_secret(self, path: str) -> bool:
        root = f"{self._root}/"
        return compare_digest(f"{path}/"[: len(root)].encode(), root.encode())

    def _allows(self, headers: Headers) -> bool:
        host = headers.get("host", "").lower()
        return (
            host in self._hosts
            and headers.get("origin") in (None, f"http://{host}")
            and (
                headers.get("sec-fetch-site") in (None, "none", "same-origin")
                # The file that opens the browser counts as another site.
                or headers.get("sec-fetch-mode") == "navigate"
            )
        )
