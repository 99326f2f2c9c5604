"""Stored tables, which hold the value of every state of a game. They are stored with Zarr."""

from importlib.util import find_spec

from cgframe.errors import missing_extra

if not (find_spec("zarr") and find_spec("zstandard")):
    raise missing_extra("tables", "a stored table")

from cgframe.tables.build import build_table
from cgframe.tables.lookup import open_table
from cgframe.tables.table import Table
from cgframe.tables.verify import verify_table

__all__ = ["Table", "build_table", "open_table", "verify_table"]
