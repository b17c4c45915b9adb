"""Save a segmentation: its labels, pictures of it, and the settings that made it."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from .. import __version__, pictures
from ..inputs import Data, Image, some_of
from ..result import Result
from .encoding import has_our_mark, write_picture, write_tiff
from .files import FileName, check_replaceable
from .labels import fits_palette, write_labels

OUTPUTS = ("labels", "overlay", "memberships", "cutouts", "settings")
OUTPUT_NAME = re.compile(
    r"(.+)_(?:(?:labels|overlay|cutout_\d+)\.(?:png|tif)|membership_\d+\.tif|settings\.json)",
    re.DOTALL,
)


def save(
    result: Result, stem: FileName, outputs: Iterable[str] = OUTPUTS, *, overwrite: bool = False
) -> list[Path]:
    """Write a result's files at full size, and return their paths.

    For ``stem="out/photo"`` they are ``out/photo_labels.png`` and so on; the folder is made if need
    be. A GeoTIFF's pictures are GeoTIFFs. Nothing appears until every file has been written whole.

    Args:
        result: A segmentation of an image or a volume.
        stem: The start of each file's path.
        outputs: Which of ``"labels"``, ``"overlay"``, ``"memberships"`` (a floating-point TIFF for
            each cluster), ``"cutouts"`` (the picture, as opaque as each membership) and
            ``"settings"`` to write. A volume's overlay and cut-outs are of its middle slice.
        overwrite: Replace earlier outputs; otherwise they are an error. New labels also remove
            the other files that the earlier settings list, since those no longer match. A file
            that this package did not write is never replaced.
    """
    if not isinstance(result, Result) or result.labels.ndim == 1:
        raise ValueError("save takes the result of segment; save a table's labels with NumPy.")
    if str(stem).endswith(("/", "\\")) or Path(stem).name in ("", ".."):
        raise ValueError(f"Give a name as well as a folder, such as {str(Path(stem, 'photo'))!r}.")
    stem, kinds = Path(stem), some_of(outputs, "outputs", OUTPUTS)
    saved = output_paths(stem, kinds, result.data, result.n_clusters)
    check_names(stem, saved, overwrite)
    stem.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=stem.parent, prefix=".") as folder:
        for kind in kinds:
            drafts = output_paths(Path(folder, stem.name), [kind], result.data, result.n_clusters)
            if kind == "settings":
                record = settings(result) | {"files": [path.name for path in saved[:-1]]}
                text = json.dumps(record, indent=2, default=lambda array: array.tolist())
                drafts[0].write_text(text + "\n", encoding="utf-8")
            else:
                _write_pictures(result, kind, drafts)
        earlier = check_names(stem, saved, overwrite)  # again, since writing takes time
        for path in saved:
            Path(folder, path.name).replace(path)
    if overwrite and "labels" in kinds:
        for path in earlier:
            if path.exists() and not any(map(path.samefile, saved)):
                path.unlink()
    return saved


def earlier_settings(stem: Path) -> dict[str, Any]:
    """The settings that were saved under a stem; empty if there are none of ours."""
    with suppress(OSError, ValueError):
        record = json.loads(Path(f"{stem}_settings.json").read_bytes())
        if isinstance(record, dict) and "fuzzyseg_edu" in record:
            return record
    return {}


def output_paths(stem: Path, kinds: Iterable[str], image: Image | Data, c: int) -> list[Path]:
    """The names of the files that ``save`` writes for these kinds, in order."""
    n_axes = len(image.shape) - (isinstance(image, Image) and image.channel_axis is not None)
    picture = ".tif" if image.georeference else ".png"
    endings: dict[str, Iterable[str]] = {
        "labels": [f"labels{picture if fits_palette(n_axes, c) else '.tif'}"],
        "overlay": [f"overlay{picture}"],
        "memberships": (f"membership_{i}.tif" for i in range(c)),
        "cutouts": (f"cutout_{i}{picture}" for i in range(c)),
        "settings": ["settings.json"],
    }
    return [Path(f"{stem}_{ending}") for kind in kinds for ending in endings[kind]]


def check_names(stem: Path, paths: Iterable[Path], overwrite: bool) -> list[Path]:
    """Refuse to save over what must be kept. Returns the earlier run's listed files."""
    record, record_path = earlier_settings(stem), Path(f"{stem}_settings.json")
    listed = record.get("files", [])
    if not isinstance(listed, list) or not all(isinstance(name, str) for name in listed):
        raise ValueError(
            f'{record_path} is damaged, since its "files" is no list of names: delete it and its '
            "outputs, or choose another folder."
        )
    # Settings that were copied or renamed list another picture's files, which must stay.
    earlier = [
        stem.parent / name
        for name in listed
        if (match := OUTPUT_NAME.fullmatch(name)) and match[1].casefold() == stem.name.casefold()
    ]

    def is_ours(path: Path) -> bool:
        if path == record_path:
            return bool(record)
        # Version 0.1.0 marked no file. A later one that has lost its mark was edited or replaced.
        return has_our_mark(path) or (path in earlier and record["fuzzyseg_edu"] == "0.1.0")

    for path in paths:
        check_replaceable(path, overwrite, is_ours)
    return [path for path in earlier if path.is_file() and is_ours(path)]


def settings(result: Result) -> dict[str, Any]:
    """What is needed to repeat a run, and how it ended."""
    return {
        "fuzzyseg_edu": __version__,
        "input": result.data.file_name,
        "shape": result.labels.shape,
        "masked_pixels": int(np.count_nonzero(result.labels < 0)),
        "wild_pixels": result.n_wild,
        "method": result.method.name,
        "options": {key: "inf" if v == np.inf else v for key, v in result.method.options.items()},
        "n_clusters": result.n_clusters,
        **result.settings,
        "centers": result.centers,
        "objective": result.objective,
        "n_iter": result.n_iter,
        "stop_reason": result.stop_reason,
    }


def _write_pictures(result: Result, kind: str, paths: list[Path]) -> None:
    labels, place, size = result.labels, result.data.georeference, result.data.pixel_size
    shown = pictures.view(labels.shape)
    if kind == "labels":
        write_labels(paths[0], labels, georeference=place, pixel_size=size)
    elif kind == "overlay":
        drawn = pictures.overlay(pictures.photo(result.data), labels[shown])
        if place and result.data.mask is not None:
            drawn = np.dstack([drawn, result.data.mask[shown] * np.uint8(255)])
        write_picture(paths[0], drawn, georeference=place)
    elif kind == "memberships":
        for path, u in zip(paths, result.sample_memberships, strict=True):
            shares = result.samples.expand(u.astype(np.float32), fill=np.nan if place else 0)
            write_tiff(path, shares, place, size, nodata="nan")
    else:
        photo = pictures.photo(result.data)
        for path, u in zip(paths, result.sample_memberships, strict=True):
            opacity = result.samples.expand((255 * u + 0.5).astype(np.uint8), fill=0)
            write_picture(path, np.dstack([photo, opacity[shown]]), georeference=place)
