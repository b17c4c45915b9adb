"""Images with their truths, and ways to spoil them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import datasets, io
from ..arrays import Array, Booleans, Integers
from ..datasets.downloads import berkeley_truths
from ..inputs import ChannelAxis, Image, image_data, label_array, whole_number
from ..io.files import SUFFIXES, FileName
from .truths import Value, numbers_objects, read_truth

Noise = Callable[[Array, np.random.Generator], Array]


NOISES: dict[str, Callable[..., Array]] = {
    "gaussian": datasets.gaussian_noise,
    "speckle": datasets.speckle,
    "salt_and_pepper": datasets.salt_and_pepper,
    "mixed": datasets.mixed_noise,
}


@dataclass(frozen=True, eq=False)
class Case:
    """An image to score a method on.

    Attributes:
        image: An array, or what ``read_image`` returns. Masked pixels are not scored.
        truth: Its classes, with −1 for pixels to ignore; or a stack of several labellers' truths.
        n_clusters: The c to ask for. By default it is the number of classes; for several
            labellers, the usual number of those that cover 5% of the image.
    """

    image: ArrayLike | Image
    truth: ArrayLike
    n_clusters: int | None = None


def checked_case(name: str, given: Any) -> tuple[Image, Integers, int]:
    """From a case, a scene or an (image, truth) pair: the image, its truths as a stack, and c."""
    if isinstance(given, tuple) and len(given) in (2, 3):
        given = Case(*given)
    if not (hasattr(given, "image") and hasattr(given, "truth")):
        raise ValueError(f"Case {name!r} must be a Case, a Scene or a pair (image, truth).")
    truth = label_array(given.truth, f"The truth of {name!r}")
    data = image_data(given.image, channel_axis=_channel_axis(given.image, truth))
    if data.shape not in (truth.shape, truth.shape[1:]):
        raise ValueError(f"Case {name!r} has shape {data.shape}, but its truth {truth.shape}.")
    truths = truth.reshape(-1, *data.shape).astype(np.int64)
    if data.mask is not None:
        truths[:, ~data.mask] = -1
    sizes = [np.unique(one[one >= 0], return_counts=True)[1] for one in truths]
    if not all(map(len, sizes)):
        raise ValueError(f"The truth of {name!r} leaves no pixel to score.")
    c = getattr(given, "n_clusters", None)
    if c is None and max(map(len, sizes)) < 2:
        raise ValueError(
            f"The truth of {name!r} has one class, so one label everywhere would be perfect. "
            "Is the other class ignored or masked? If this is intended, give n_clusters."
        )
    if c is None:
        least = 0.05 * (len(truths) > 1)
        c = max(2, int(np.median([np.sum(own > least * own.sum()) for own in sizes])))
    is_grey = data.values.shape[-1] == 1
    image = Image(
        data.values[..., 0] if is_grey else data.values, data.mask, None if is_grey else -1
    )
    return image, truths, whole_number(c, "n_clusters", 1)


def _channel_axis(image: ArrayLike | Image, truth: Integers) -> ChannelAxis:
    """The truth's shape tells a grey volume from an image of many bands, and where those are."""
    shape = image.shape if isinstance(image, Image) else np.shape(image)
    if getattr(image, "channel_axis", "auto") != "auto" or len(shape) < 3 or shape[-1] <= 4:
        return "auto"
    if shape in (truth.shape, truth.shape[1:]):
        return None
    return 0 if shape[1:] == truth.shape != shape[:-1] else -1


def noises(given: Any) -> dict[str, Noise | None]:
    """By name, from None, a text such as ``"gaussian:10"``, a list of those, or a mapping."""
    if not isinstance(given, Mapping):
        each = given if isinstance(given, list | tuple) else [given]
        given = {getattr(one, "__name__", str(one).lower()): one for one in each}
        if len(given) < len(each):
            raise ValueError("Two noises have one name: pass a mapping from titles to noises.")
    found = {str(name): one if callable(one) else _parsed(one) for name, one in given.items()}
    if not found:
        raise ValueError("noise is empty: pass None for clean images.")
    return found


def _parsed(text: Any) -> Noise | None:
    kind, _, level = str(text).lower().partition(":")
    if kind == "none":
        return None
    try:
        return partial(_spoil, NOISES[kind], float(level))
    except (KeyError, ValueError):
        kinds = ", ".join(NOISES)
        raise ValueError(
            f"Write a noise as KIND:LEVEL, with one of {kinds}; not {text!r}."
        ) from None


def _spoil(model: Callable[..., Any], level: float, image: Any, rng: np.random.Generator) -> Any:
    if model is datasets.mixed_noise and image.dtype != np.uint8:
        return model(image, level, value_range=(np.nanmin(image), np.nanmax(image)), rng=rng)
    return model(image, level, rng=rng)


def load_cases(
    images: FileName,
    masks: FileName | None = None,
    *,
    n_clusters: int | None = None,
    ignore: Value | Iterable[Value] = (),
    outside: Value | Iterable[Value] = (),
    foreground: bool = False,
) -> dict[str, Case]:
    """Cases from a folder of pictures, and one of masks with the same stems.

    A mask is a label image, a picture with a colour for each class, or one of Berkeley's ``.mat``
    files. Soft edges and stray pixels make no classes. Transparent and nodata pixels are ignored,
    unless there is only one colour: then they are the background. For several labellers, put
    their masks in a folder with the picture's stem.

    Args:
        images: The pictures' folder; or, if given alone, one that holds ``images`` and ``masks``.
        masks: The masks' folder.
        n_clusters: The c for every case. By default it is the number of classes in each mask.
        ignore: Values that mark unlabelled pixels, which are clustered but not scored. Each is a
            grey level, a palette's index, or a colour such as ``"#9b9b9b"``.
        outside: Values that mark pixels that are neither clustered nor scored, such as air.
        foreground: Score every value but 0 as one class, as masks that number objects need.
    """
    if masks is None:
        images, masks = Path(images, "images"), Path(images, "masks")
    pictures, truths, cases = _pictures(Path(images)), defaultdict(list), {}
    for stem, count in Counter(path.stem for path in pictures).items():
        if count > 1:
            raise ValueError(f"{count} pictures in {images} have the stem {stem!r}: rename them.")
    for file in _pictures(Path(masks), {*SUFFIXES, ".mat"}, needed=False):
        truths[file.stem].append(file)
    values = [np.array(given, dtype=object).ravel().tolist() for given in (ignore, outside)]
    read = partial(read_truth, ignore=values[0], outside=values[1], foreground=foreground)
    for path in pictures:
        own = truths[path.stem]
        if Path(masks, path.stem).is_dir():
            own += _pictures(Path(masks, path.stem))
        if not own:
            raise FileNotFoundError(f"{masks} has no mask with the stem of {path.name}.")
        cases[path.stem] = _loaded_case(path, own, read, n_clusters)
    return cases


def _loaded_case(
    picture: Path,
    masks: list[Path],
    read: Callable[[Path], tuple[Integers, Booleans]],
    n_clusters: int | None,
) -> Case:
    image = io.read_image(picture)
    shape = image.shape if image.channel_axis is None else image.shape[:-1]
    truths, valid = [], np.ones(shape, dtype=bool) if image.mask is None else image.mask
    for mask in masks:
        if mask.suffix.lower() == ".mat":
            truths += list(berkeley_truths(mask))
            continue
        labels, is_outside = read(mask)
        if labels.shape != shape:
            raise ValueError(f"{picture} has the shape {shape}, but {mask} has {labels.shape}.")
        count = len(np.unique(labels[labels >= 0]))
        if n_clusters != count and numbers_objects(labels, image_data(image)):
            raise ValueError(
                f"{mask} numbers {count - 1} objects, and not classes. To score foreground against "
                "background, pass foreground=True (--foreground at the command line). If each "
                f"object is a class, ask for {count} clusters."
            )
        truths, valid = [*truths, labels], valid & ~is_outside
    if not valid.any():
        raise ValueError(f"All of {picture} is outside, so there is nothing to cluster.")
    return Case(replace(image, mask=None if valid.all() else valid), np.array(truths), n_clusters)


def _pictures(folder: Path, suffixes: set[str] = SUFFIXES, needed: bool = True) -> list[Path]:
    if not folder.is_dir():
        raise FileNotFoundError(f"There is no folder {folder}.")
    found = [p for p in folder.iterdir() if p.suffix.lower() in suffixes and p.name[0] != "."]
    if needed and not found:
        raise FileNotFoundError(f"The folder {folder} holds no pictures.")
    return sorted(found)
