"""``fuzzyseg segment``."""

import warnings
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from .. import io
from ..api import segment
from ..inputs import Image
from ..io import folders
from ..io.outputs import check_names, earlier_settings, output_paths
from ..option_text import method_from_text
from ..result import ConvergenceWarning, Result
from .classes import SharedClasses
from .console import EXPECTED, complain

LARGE = 2e6  # pixels, beyond which the command says what it is working on


def run(args: Namespace) -> int:
    """The status is 1 if any picture failed."""
    given = dict(text.partition("=")[::2] for text in args.set)
    m = str(args.fuzzifier)
    if args.fuzzifier is not None and given.setdefault("m", m) != m:
        raise ValueError("Give the fuzzifier once, by --fuzzifier or by --set m=VALUE.")
    if args.output.is_file():
        raise NotADirectoryError(f"-o must name a folder, but {args.output} is a file.")
    method = method_from_text(args.method, given)
    mask = None if args.mask is None else io.read_mask(args.mask)
    extras = [kind for kind in ("memberships", "cutouts") if getattr(args, kind)]
    kinds = ["labels", "overlay", "settings", *extras]
    files, skipped = folders.find_pictures(args.images, but=args.mask)
    if skipped:
        print(f"Files passed over, as masks, outputs or of no known picture type: {skipped}")
    inputs = {path.resolve() for path in [*files, args.mask] if path is not None}

    failures, classes = 0, SharedClasses()
    stems = folders.output_stems(files, args.output)
    for stem in () if args.overwrite else stems:  # a batch that is resumed keeps its classes
        with suppress(KeyError, TypeError, ValueError):
            classes.add(np.array(earlier_settings(stem)["centers"], dtype=float, ndmin=2))
    for at, (file, stem) in enumerate(zip(files, stems, strict=True)):
        if len(files) > 1:
            print(f"[{at + 1}/{len(files)}] {file}", flush=True)
        try:
            if file.is_dir():
                raise FileNotFoundError(f"The folder {file} holds no pictures.")
            image = io.read_image(file, level=args.level)
            paths = output_paths(stem, kinds, image, args.clusters or 2)
            _check_outputs(stem, paths, inputs, args.overwrite)
            args.output.mkdir(parents=True, exist_ok=True)
            result = _fit(image, args, method=method, mask=mask)
            result = result if args.clusters is None else classes.matched(result)
            files_used = {
                "source": folders.source(file, args.output),
                "sha256": folders.checksum(file),
                "mask": args.mask and args.mask.name,
            } | ({"level": args.level} if args.level else {})
            result = replace(result, settings={**result.settings, **files_used})
            saved = io.save(result, stem, kinds, overwrite=args.overwrite)
        except EXPECTED as error:
            complain(error if str(file) in str(error) else f"{file}: {error}")
            failures += 1
        else:
            _report(result, saved)
            del image, result  # before the next picture is read
    if failures and len(files) > 1:
        complain(f"{failures} of {len(files)} pictures failed.")
    return int(failures > 0)


def _check_outputs(stem: Path, paths: list[Path], inputs: set[Path], overwrite: bool) -> None:
    """Refuse now what ``save`` would refuse after the run, and keep it from the inputs."""
    for path in [*paths, *check_names(stem, [], overwrite)]:
        if path.resolve() in inputs:
            raise FileExistsError(f"{path} is an input: choose another folder with -o.")
    check_names(stem, paths, overwrite)


def _fit(image: Image, args: Namespace, **settings: Any) -> Result:
    settings |= {key: getattr(args, key) for key in ("color_space", "init", "max_iter", "tol")}
    size = image.pixels.size if image.channel_axis is None else image.pixels[..., 0].size
    if size > LARGE:
        print(f"Segmenting {size / 1e6:.3g} megapixels with {args.method}...", flush=True)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ConvergenceWarning)
        if args.clusters is None:
            from ..selection import choose_n_clusters

            choice = choose_n_clusters(image, rng=args.seed, progress=True, **settings)
            print(choice.describe())
            result = choice.result
        else:
            result = segment(image, args.clusters, rng=args.seed, progress=True, **settings)
    for warning in caught:
        complain(f"warning: {image.file_name}: {warning.message}")
    return result


def _report(result: Result, saved: Sequence[Path]) -> None:
    print(result.describe())
    sizes = np.bincount(result.labels[result.labels >= 0], minlength=result.n_clusters)
    for i, (share, center) in enumerate(zip(sizes / sizes.sum(), result.centers, strict=True)):
        print(f"  cluster {i}: {share:6.1%} of pixels, centre", *(f"{v:.4g}" for v in center))
    print(f"Wrote {', '.join(map(str, saved))}")
