"""A real notebook, run by a real kernel."""

import sys

import pytest

from helpers import UNDER_WINE

SET_UP = """
import cgframe
from cgframe.testing import check_game

class Pile:
    def initial_state(self): return 4
    def legal_moves(self, left): return [take for take in (1, 2) if take <= left]
    def play(self, left, take): return cgframe.Step(left - take, take)
    def draw_text(self, case): return "<script>" * case.state
    def value_bounds(self, left): raise ValueError("<script>")

comparison = cgframe.compare(Pile(), solvers=["memo", "bottom-up"])
"""
CELLS = {
    "comparison": ("text/html", "The solvers agree"),
    "comparison.plot()": ("image/png", "iVBOR"),
    "check_game(Pile())": ("text/html", "&lt;script&gt;"),
    "cgframe.Case.opening(Pile()).after(1)": ("text/html", "A leads by 1"),
    "cgframe.Case.opening(cgframe.load_game('kalah'))": ("text/html", "<svg"),
    "cgframe.search_tree(Pile(), solver='memo')": ("image/svg+xml", "table hit"),
    "cgframe.analyze(Pile(), solver='memo')": ("image/svg+xml", "With best play"),
}


@pytest.mark.skipif(UNDER_WINE, reason="Jupyter needs bcryptprimitives.dll, which Wine 8 lacks")
@pytest.mark.slow
def test_each_result_displays(tmp_path, monkeypatch):
    import nbformat
    from nbclient import NotebookClient

    for name in ("JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path))
    cells = [nbformat.v4.new_code_cell(text) for text in (SET_UP, *CELLS, "import sys; sys.prefix")]
    notebook = NotebookClient(nbformat.v4.new_notebook(cells=cells), startup_timeout=300).execute()
    _, *shown, last = notebook.cells
    assert last.outputs[0].data["text/plain"] == repr(sys.prefix)
    for cell, (kind, text) in zip(shown, CELLS.values(), strict=True):
        (output,) = (each for each in cell.outputs if each.output_type != "stream")
        assert text in output.data[kind] and "<script>" not in output.data[kind], cell.source
