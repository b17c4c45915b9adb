"""Run a paper's page on a reader's pictures, and save what it shows."""

import re
from collections.abc import Sequence
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryFile

import nbformat
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbconvert import HTMLExporter
from nbformat import NotebookNode

from ..io import read_image
from ..io.files import check_replaceable, writing
from ..io.folders import find_pictures
from .book import Book
from .lab import kernel_environment
from .portable import portable
from .sources import papers


def rerun(
    paper: str, images: Sequence[Path], folder: Path, *, overwrite: bool = False
) -> list[Path]:
    """Run every repetition of a paper's experiments. Returns the HTML file and the notebook."""
    if paper not in papers():
        raise ValueError(f"The paper must be one of {', '.join(papers())}, not {paper!r}.")
    outputs = [folder / f"{paper}.html", folder / f"{paper}.ipynb"]
    _check_outputs(outputs, overwrite)
    files = _readable_pictures(images)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        TemporaryFile(dir=folder).close()
    except OSError:
        raise PermissionError(f"Cannot write in {folder}: choose another folder.") from None

    # The other notebooks will not lie beside this one, so links to them become text.
    notebook = portable(Book(), f"paper-{paper}", address=lambda page, heading: None)
    notebook.metadata["title"] = papers()[paper].stem
    (parameters,) = (c for c in notebook.cells if "parameters" in c.metadata.get("tags", ()))
    parameters.source = f"files = {files!r}\nfull = True"
    _execute(notebook)
    hide = {"enabled": True, "remove_input_tags": ["hide-input"]}
    exporter = HTMLExporter(config={"TagRemovePreprocessor": hide})
    texts = exporter.from_notebook_node(notebook)[0], nbformat.writes(notebook)
    _check_outputs(outputs, overwrite)  # minutes may have passed
    for path, text in zip(outputs, texts, strict=True):
        with writing(path, overwrite) as temporary:
            temporary.write_text(text, encoding="utf-8")
    return outputs


def _check_outputs(outputs: list[Path], overwrite: bool) -> None:
    for path in outputs:
        if path.parent.is_file():
            raise NotADirectoryError(f"-o must name a folder, but {path.parent} is a file.")
        check_replaceable(path, overwrite, _is_ours)


def _is_ours(path: Path) -> bool:
    """Both outputs have the page's name as their title."""
    title = re.escape(f"paper-{path.stem}".encode())
    return bool(re.search(b'(<title>|"title": ")' + title, path.read_bytes()))


def _readable_pictures(images: Sequence[Path]) -> list[str]:
    files, skipped = find_pictures(images)
    for file in files:
        if file.is_dir():
            raise FileNotFoundError(f"The folder {file} holds no pictures.")
        read_image(file)
    if skipped:
        print(f"Files passed over, as outputs or of no known picture type: {skipped}")
    return [str(file.absolute()) for file in files]


def _execute(notebook: NotebookNode) -> None:
    steps, section = {}, ""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            steps[cell.id] = section
        elif cell.source.startswith("#"):
            section = cell.source.partition("\n")[0].lstrip("# ")
    started: list[str] = []

    def announce(cell: NotebookNode, cell_index: int) -> None:
        started.append(steps[cell.id])
        print(f"[{len(started)}/{len(steps)}] {started[-1]}", flush=True)

    # With no folders to search, "python3" is this interpreter, whatever else is installed.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(notebook, km=kernel, on_cell_execute=announce, record_timing=False)
    try:
        # That stream is the kernel's log, and not the cells' output.
        client.execute(cleanup_kc=True, env=kernel_environment(), stderr=DEVNULL)
    except CellExecutionError as error:
        cause = ": ".join(filter(None, [error.ename, error.evalue.strip().partition("\n")[0]]))
        raise ValueError(f'The run stopped at "{started[-1]}", with {cause}') from None
    except DeadKernelError:
        raise MemoryError("Python was stopped, perhaps for lack of memory.") from None
