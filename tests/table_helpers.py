"""Build tables with small blocks, so that a small game has many pieces, shards and chunks."""

from pathlib import Path

from cgframe import Case, Limits
from cgframe.tables.build import build


def built(game, folder, *, limits=None, announce=lambda _: None, block_bits=None):
    case = game if isinstance(game, Case) else Case.opening(game)
    return build(case, Path(folder), limits or Limits(), None, announce, block_bits)
