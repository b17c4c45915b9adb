"""Find the pictures that the command line names, and give each its own name for its outputs."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import file_digest, sha256
from itertools import count, islice
from pathlib import Path

from .files import SUFFIXES
from .outputs import OUTPUT_NAME, earlier_settings


def find_pictures(given: Sequence[Path], but: Path | None = None) -> tuple[list[Path], int]:
    """The files and the pictures directly inside the folders, and how many files were passed over.

    A folder without pictures stands for itself, so that it fails in its turn.
    """
    found: list[Path] = []
    skipped = 0
    for path in given:
        files = [p for p in path.iterdir() if p.is_file()] if path.is_dir() else []
        inside = [p for p in files if _is_picture(p) and not (but and p.samefile(but))]
        found, skipped = found + (sorted(inside) or [path]), skipped + len(files) - len(inside)
    return list({path.resolve(): path for path in found}.values()), skipped


def source(picture: Path, folder: Path) -> str:
    """Where a picture lies, as seen from its outputs, so that both can be moved together."""
    try:
        return Path(os.path.relpath(picture.resolve(), folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return picture.resolve().as_posix()


def output_stems(pictures: Sequence[Path], folder: Path) -> list[Path]:
    """Each picture's stem, lengthened by its suffix and its folders until it is its own."""
    offers = [_offers(path, folder) for path in pictures]
    names = [next(offer) for offer in offers]
    # Many file systems ignore case.
    while max((uses := Counter(name.casefold() for name in names)).values()) > 1:
        for at, name in enumerate(names):
            if uses[name.casefold()] > 1:
                names[at] = next(offers[at])
    return [folder / name for name in names]


def checksum(picture: Path) -> str:
    """By which a picture is known again after it has been moved."""
    with picture.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def _offers(picture: Path, folder: Path) -> Iterator[str]:
    """The stems that are free, starting with any that an earlier run gave this picture."""
    own = [_is_own(folder, picture, name) for name in islice(_names(picture), 4)]
    names = islice(_names(picture), own.index(True) if any(own) else 0, None)
    return (name for name in names if _is_own(folder, picture, name) is not False)


def _names(path: Path) -> Iterator[str]:
    yield path.stem
    typed = f"{path.stem}_{path.suffix[1:]}"
    yield typed
    yield f"{path.resolve().parent.name}_{typed}"
    for length in count(1):
        yield f"{typed}_{sha256(bytes(path.resolve())).hexdigest()[: 4 * length]}"


def _is_own(folder: Path, picture: Path, stem: str) -> bool | None:
    """Whether the outputs under a stem are this picture's; None if nothing says whose they are."""
    earlier = earlier_settings(folder / stem)
    if earlier.get("input") is None or not os.access(picture, os.R_OK) or picture.is_dir():
        return None
    if isinstance(place := earlier.get("source"), str) and (folder / place).is_file():
        return picture.samefile(folder / place)
    # That file has moved. Settings from version 0.1.0, or from save, have only its name.
    is_same = "sha256" not in earlier or earlier["sha256"] == checksum(picture)
    return is_same and earlier["input"] == picture.name


def _is_picture(path: Path) -> bool:
    if path.name.startswith(".") or path.suffix.lower() not in SUFFIXES:
        return False
    match = OUTPUT_NAME.fullmatch(path.name)
    listed = earlier_settings(path.with_name(match[1])).get("files") if match else None
    return not (isinstance(listed, list) and path.name in listed)
