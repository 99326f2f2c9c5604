"""The server's addresses: the page's files, a position's view, and the questions for a solver."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TypeAlias

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.requests import Request as HttpRequest
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route
from starlette.types import Receive, Scope, Send
from typing_extensions import override

from cgframe.web.queries import margins, reply, review
from cgframe.web.query_runner import Query, QueryRunner
from cgframe.web.requests import Record, Request, read_request
from cgframe.web.served_game import ServedGame
from cgframe.web.tree_steps import tree_with_steps
from cgframe.web.view import view
from cgframe.web.view_runner import ViewRunner

_Answerer: TypeAlias = Callable[[Request], Iterable[Record]]
_Runner: TypeAlias = QueryRunner | ViewRunner

_FILES = {path.name: path for path in Path(__file__).with_name("page").iterdir()}
# Windows has its own list of these, in which a script may be plain text.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_LINES = "application/x-ndjson"
_MOST_BYTES = 1 << 20
_HEARTBEAT_SECONDS = 0.2


def make_app(game: ServedGame, runner: QueryRunner) -> Starlette:
    answerers: dict[str, _Answerer] = {
        "margins": lambda request: margins(runner, game.line(request)),
        "reply": lambda request: reply(runner, game.line(request)),
        "review": lambda request: review(runner, game.line(request)),
        "tree": lambda request: tree_with_steps(runner, game.line(request).case, request),
    }
    show = partial(_ask, ViewRunner(runner.given_limits), lambda request: [view(game, request)])

    def edition(_: HttpRequest) -> Response:
        return Response(_as_line({"edition": game.files.edition()}), media_type=_LINES)

    return Starlette(
        routes=[
            Route("/", _file),
            Route("/{name}", _file),
            Route("/api/edition", edition, methods=["POST"]),
            Route("/api/view", show, methods=["POST"]),
            *(
                Route(f"/api/{name}", partial(_ask, runner, answerer), methods=["POST"])
                for name, answerer in answerers.items()
            ),
        ],
        exception_handlers={ClientDisconnect: lambda *_: Response()},
    )


async def _ask(runner: _Runner, answerer: _Answerer, http: HttpRequest) -> Response:
    body = await _body(http)

    def answers() -> Iterator[Record]:
        yield from answerer(read_request(body))

    return _Answers(runner, answers(), http)


async def _file(http: HttpRequest) -> Response:
    path = _FILES.get(http.path_params.get("name", "index.html"))
    if path is None or path.suffix not in _TYPES:
        raise HTTPException(404)
    return Response(path.read_bytes(), media_type=_TYPES[path.suffix])


async def _body(http: HttpRequest) -> bytes:
    body = b""
    async for chunk in http.stream():
        if len(body := body + chunk) > _MOST_BYTES:
            raise HTTPException(413)
    return body


class _Answers(StreamingResponse):
    """A response that streams a query's answers, a line each. Hanging up cancels the query."""

    def __init__(self, runner: _Runner, answers: Iterator[Record], http: HttpRequest) -> None:
        super().__init__(self._lines(http), media_type=_LINES)
        self._answers: asyncio.Queue[Record | None] = asyncio.Queue()
        loop, put = asyncio.get_running_loop(), self._answers.put_nowait
        self._query = Query(answers, lambda answer: loop.call_soon_threadsafe(put, answer))
        runner.submit(self._query)

    @override
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            self._query.cancel()

    async def _lines(self, http: HttpRequest) -> AsyncIterator[str]:
        while not await http.is_disconnected():
            try:
                async with asyncio.timeout(_HEARTBEAT_SECONDS):
                    answer = await self._answers.get()
            except TimeoutError:
                answer = {"pulse": "working" if self._query.has_begun else "queued"}
            if answer is None:
                return
            yield _as_line(answer)


def _as_line(record: Record) -> str:
    return json.dumps(record, default=float) + "\n"  # a picture's points may be NumPy's numbers
