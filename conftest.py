"""Hand every MyST notebook to nbval, with a last cell that works all of its widgets' controls."""

from pathlib import Path

import jupytext
from nbformat.v4 import new_code_cell
from nbval.plugin import IPyNbFile

ROOT = Path(__file__).parent
NOTEBOOK_FOLDERS = (ROOT / "notebooks", ROOT / "book")

WATCH_WIDGETS = """
import warnings as _warnings
import ipywidgets as _ipywidgets

_warnings.simplefilter("error", RuntimeWarning)
_widgets = []
_ipywidgets.Widget.on_widget_constructed(_widgets.append)
"""

# nbval sees an error in a control only if some cell works it.
WORK_CONTROLS = f"""
import runpy as _runpy

_work_controls = _runpy.run_path({str(ROOT / "tests" / "figures.py")!r})["work_controls"]
for _widget in _widgets:
    if hasattr(_widget, "figure"):
        _work_controls(_widget.figure)
"""


class MystNotebook(IPyNbFile):
    """pytest selects by ``path``, the source, while nbval reads and runs ``fspath``."""

    @property
    def fspath(self):
        # Each notebook gets an empty folder to run in.
        return self.config.rootdir.join("build", "nbval", self.path.stem, f"{self.path.stem}.ipynb")


def pytest_collect_file(file_path, parent):
    if file_path.suffix != ".md" or file_path.parent not in NOTEBOOK_FOLDERS:
        return None
    notebook = jupytext.read(file_path)
    if "kernelspec" not in notebook.metadata:
        assert file_path.parent.name == "book", f"{file_path.name} is a chapter with no kernel"
        return None
    notebook.cells = [new_code_cell(WATCH_WIDGETS), *notebook.cells, new_code_cell(WORK_CONTROLS)]
    collector = MystNotebook.from_parent(parent, path=file_path)
    Path(collector.fspath).parent.mkdir(parents=True, exist_ok=True)
    jupytext.write(notebook, Path(collector.fspath))
    return collector
