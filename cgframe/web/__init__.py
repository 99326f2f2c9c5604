"""The page of `cgframe explore`, and the local server behind it."""

from cgframe.errors import missing_extra

try:
    import starlette  # noqa: F401
    import uvicorn  # noqa: F401
except ImportError:
    raise missing_extra("web", "exploring a game") from None
