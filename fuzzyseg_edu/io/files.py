"""Open files so that every failure is one sentence, and write them whole or not at all."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

FileName = str | os.PathLike[str]

SUFFIXES = {
    *(".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".tif", ".tiff"),
    *(".webp", ".bmp", ".gif", ".heic", ".heif", ".avif"),
}
SOFTWARE = "fuzzyseg_edu"  # every picture that we write says so, in its tag of that name
MAX_PIXELS = 150_000_000
CROP = "Crop it in another program first."


class Unreadable(ValueError):
    """A file that is too large or ambiguous. The message completes "Cannot read this file: "."""


def is_tiff(path: FileName) -> bool:
    return Path(path).suffix.lower() in (".tif", ".tiff")


def check_size(n_pixels: float, way_out: str = "crop it") -> None:
    if n_pixels > MAX_PIXELS:
        raise Unreadable(f"it exceeds the limit of {MAX_PIXELS / 1e6:g} megapixels; {way_out}")


@contextmanager
def reading(path: FileName) -> Iterator[None]:
    """Turn each decoder's own kind of failure into a ``ValueError`` that names the file."""
    if not Path(path).is_file():
        raise FileNotFoundError(
            f"There is no file {path}{', only a folder' * Path(path).is_dir()}."
        )
    try:
        yield
    except (PermissionError, MemoryError):
        raise
    except Unreadable as error:
        raise ValueError(f"Cannot read {path}: {error}.") from None
    except Exception as error:
        raise ValueError(f"Cannot read {path}: it is damaged or no image ({error}).") from None


@contextmanager
def writing(path: FileName, overwrite: bool) -> Iterator[Path]:
    """A temporary name that becomes ``path`` once the file is whole."""
    path = Path(path)
    check_replaceable(path, overwrite, is_ours=Path.is_file)
    with TemporaryDirectory(dir=path.parent, prefix=".") as folder:
        yield Path(folder, path.name)
        Path(folder, path.name).replace(path)


def check_replaceable(path: Path, overwrite: bool, is_ours: Callable[[Path], bool]) -> None:
    """Refuse a name that is taken, unless it is an earlier output and ``overwrite`` allows it."""
    if not (path.exists() or path.is_symlink()):
        return
    if not (path.is_file() and is_ours(path)):
        raise FileExistsError(
            f"{path} exists, and fuzzyseg_edu did not write it: move it, or choose another folder."
        )
    if not overwrite:
        raise FileExistsError(
            f"{path} exists: choose another name or folder, or pass overwrite=True "
            "(--overwrite at the command line)."
        )
