"""Write the course into a reader's folder, and keep solutions out of a student's."""

import json
import os
import re
from contextlib import suppress
from hashlib import sha256
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple

import nbformat

from ..io.files import writing
from .blocks import Block, Page
from .book import Book
from .portable import notebook_address, portable

# Files are searched as bytes, so that a renamed or damaged copy counts too. Copies that earlier
# versions wrote have their solutions in admonitions.
_SOLUTION = re.compile(rb"\{(admonition|dropdown)\} Solution")
_STUDENT = re.compile(rb'"fuzzyseg_edu":\s*\{\s*"student":\s*true')


def write_course(folder: Path, *, student: bool = False) -> dict[Path, str]:
    """Bring a folder's notebooks up to date. Returns each page's file, and what happened to it.

    A missing notebook is written, and one that the reader has not edited is refreshed. An edited
    one is never changed: if its page has changed, the new edition goes beside it.

    Copies for students have no solutions, and never share a folder with copies that do. So a
    folder that holds such copies gets only more of them.
    """
    if folder.is_file():
        raise NotADirectoryError(f"Give a folder for the notebooks: {folder} is a file.")
    # Hidden checkpoints and subfolders would be handed out with the rest.
    if student and (full := _holding(_SOLUTION, sorted(folder.rglob("*.ipynb")))):
        raise FileExistsError(f"{full} holds solutions: choose another folder for --student.")
    book, student = Book(), student or is_handout(folder)
    editions = {name: _digest(portable(book, name, student=student)) for name in book.pages}
    paths = {name: _place(folder, name, edition) for name, edition in editions.items()}

    def address(page: Page, heading: Block | None) -> str:
        return paths[page.name].stem + notebook_address(page, heading).removeprefix(page.name)

    folder.mkdir(parents=True, exist_ok=True)
    report = {}
    for name, path in paths.items():
        notebook, old = portable(book, name, student=student, address=address), _copy_in(path)
        is_current = old.edition == editions[name]  # then at most its links would change
        if is_current and (old.is_edited or old.has_outputs or old.cells == _digest(notebook)):
            report[path] = f"Kept {'your ' * old.is_edited}{path}"
            continue
        report[path] = f"{'Refreshed' if path.exists() else 'Wrote'} {path}"
        if path.stem != name:
            report[path] += f", the new edition of your {name}.ipynb"
        written = {"edition": editions[name], "cells": _digest(notebook)}
        notebook.metadata["fuzzyseg_edu"]["written"] = written
        with writing(path, overwrite=True) as temporary:
            nbformat.write(notebook, temporary)
    return report


def is_handout(folder: Path) -> bool:
    """Whether a folder holds students' copies."""
    return _holding(_STUDENT, sorted(folder.glob("*.ipynb"))) is not None


class _Copy(NamedTuple):
    """A reader's file, with digests of its page's edition and of its cells as they were written."""

    edition: str = ""
    cells: str = ""
    is_edited: bool = False
    has_outputs: bool = False


def _copy_in(path: Path) -> _Copy:
    """A missing or damaged file has no edition, and nor has one from before version 0.3.0."""
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        notebook = json.loads(path.read_bytes())
        written = notebook["metadata"]["fuzzyseg_edu"]["written"]
        is_edited = _digest(notebook) != written["cells"]
        has_outputs = any(cell.get("outputs") for cell in notebook["cells"])
        return _Copy(written["edition"], written["cells"], is_edited, has_outputs)
    return _Copy()


def _place(folder: Path, name: str, edition: str) -> Path:
    """A page's file: a copy of this edition, or else an unedited copy, or else a free name."""
    own_name = re.compile(rf"{name}(-new(-\d+)?)?\.ipynb")  # not the copies that a reader made
    copies = sorted(path for path in folder.glob(f"{name}*") if own_name.fullmatch(path.name))
    found = {path: old for path in copies if (old := _copy_in(path)).edition}
    endings = chain(["", "-new"], (f"-new-{number}" for number in count(2)))
    choices = chain(
        (path for path, old in found.items() if old.edition == edition),
        (path for path, old in found.items() if not old.is_edited),
        (path for end in endings if not os.path.lexists(path := folder / f"{name}{end}.ipynb")),
    )
    return next(choices)


def _digest(notebook: dict[str, Any]) -> str:
    """Of what a reader can edit. Running a notebook adds outputs and an empty cell: no edit."""
    cells = [
        (cell["cell_type"], "".join(cell["source"]), *_marks(cell["metadata"]))
        for cell in notebook["cells"]
        if cell["source"]
    ]
    return sha256(json.dumps(cells).encode()).hexdigest()


def _marks(metadata: dict[str, Any]) -> tuple[list[str], str]:
    return sorted(metadata.get("tags", [])), metadata.get("slideshow", {}).get("slide_type", "")


def _holding(pattern: re.Pattern[bytes], paths: list[Path]) -> Path | None:
    return next((p for p in paths if p.is_file() and pattern.search(p.read_bytes())), None)
