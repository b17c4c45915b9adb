"""Write the course into a reader's folder, and keep solutions out of a student's."""

import json
import re
from contextlib import suppress
from pathlib import Path

import nbformat

from ..io.files import writing
from .book import Book
from .portable import portable

# Files are searched as bytes, so that a renamed or damaged copy counts too. Copies that earlier
# versions wrote have their solutions in admonitions.
_SOLUTION = re.compile(rb"\{(admonition|dropdown)\} Solution")
_STUDENT = re.compile(rb'"fuzzyseg_edu":\s*\{\s*"student":\s*true')


def write_course(folder: Path, *, student: bool = False) -> dict[Path, bool]:
    """Write the notebooks that are missing from ``folder``. Returns whether each file is new.

    Copies for students have no solutions, and never share a folder with copies that do. So a
    folder that holds such copies gets only more of them.
    """
    if folder.is_file():
        raise NotADirectoryError(f"Give a folder for the notebooks: {folder} is a file.")
    book = Book()
    paths = [folder / f"{name}.ipynb" for name in book.pages]
    is_new = {path: not path.exists() for path in paths}
    # Hidden checkpoints and subfolders would be handed out with the rest.
    if student and (full := _holding(_SOLUTION, sorted(folder.rglob("*.ipynb")))):
        raise FileExistsError(f"{full} holds solutions: choose another folder for --student.")
    student = student or is_handout(folder)
    new = {path: portable(book, path.stem, student=student) for path in paths if is_new[path]}
    folder.mkdir(parents=True, exist_ok=True)
    for path, notebook in new.items():
        with writing(path, overwrite=False) as temporary:
            nbformat.write(notebook, temporary)
    return is_new


def is_handout(folder: Path) -> bool:
    """Whether a folder holds students' copies."""
    return _holding(_STUDENT, sorted(folder.glob("*.ipynb"))) is not None


def is_whole(notebook: Path) -> bool:
    """False for a file that was cut short, or is no JSON at all."""
    with suppress(OSError, ValueError):
        return bool(json.loads(notebook.read_bytes()))
    return False


def _holding(pattern: re.Pattern[bytes], paths: list[Path]) -> Path | None:
    return next((p for p in paths if p.is_file() and pattern.search(p.read_bytes())), None)
