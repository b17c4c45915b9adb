"""Public data sets that we may not ship. Nothing is downloaded until ``fetch`` is called."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pooch
from numpy.typing import NDArray

from ..arrays import Array
from ..io import read_image
from ..io.files import Unreadable, reading
from .scenes import Scene


@dataclass(frozen=True)
class Download:
    """An archive, and where its images end up.

    Attributes:
        urls: Addresses to try in turn.
        sha256: The archive's checksum.
        member: The folder to keep from the archive. Its last part is the folder's name on disk.
        images: A pattern for the image files within that folder.
        terms: The size, credit and terms of use.
    """

    urls: tuple[str, ...]
    sha256: str
    member: str
    images: str
    terms: str


DOWNLOADS = {
    "bsds500": Download(
        (
            "https://www2.eecs.berkeley.edu/Research/Projects/CS/vision/grouping/BSR/"
            "BSR_bsds500.tgz",
        ),
        "97e49d31764f3912f0c4122707d53062ac9e783ba0f095e447a4d53c1a41af8e",
        "BSR/BSDS500",
        "data/images/*/*.jpg",
        "71 MB. Arbeláez, Maire, Fowlkes and Malik (2011). For non-commercial research and "
        "education; do not redistribute.",
    ),
    "ucmerced": Download(
        (
            "http://weegee.vision.ucmerced.edu/datasets/UCMerced_LandUse.zip",
            "https://hf.co/datasets/torchgeo/ucmerced/resolve/"
            "7c5ef3454d9b1cccfa7ccde0c01fc8f00a45909a/UCMerced_LandUse.zip",
        ),
        "06c539ef28703a58fb07bd2837991ac7c48b813b00bb12ac197efd813a18daeb",
        "UCMerced_LandUse",
        "Images/*/*.tif",
        "332 MB. Yang and Newsam (2010), from USGS imagery.",
    ),
}


def data_home() -> Path:
    """The folder that holds the data sets: ``FUZZYSEG_DATA`` if set, else the user's cache."""
    return Path(os.environ.get("FUZZYSEG_DATA") or pooch.os_cache("fuzzyseg_edu")).expanduser()


def fetch(dataset: str, *, progress: bool = True) -> Path:
    """Download, check and unpack ``"bsds500"`` or ``"ucmerced"``, unless it is on disk already.

    Returns its folder. An interrupted or damaged download leaves nothing behind.
    """
    folder = _folder(dataset)
    if names(dataset):
        return folder
    if folder.exists() and any(folder.iterdir()):
        raise FileExistsError(f"{folder} exists but holds no images of {dataset}; move it away.")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent) as work:
        archive = _download(dataset, work, progress)
        shutil.unpack_archive(archive, work)  # the checksum vouches for the members' paths
        if folder.exists():
            folder.rmdir()
        Path(work, DOWNLOADS[dataset].member).rename(folder)
    return folder


def names(dataset: str) -> list[str]:
    """The names of a data set's images that are on disk; empty if it has not been fetched."""
    return sorted(_files(dataset))


def bsds500(name: str | int) -> Scene:
    """A Berkeley photograph, such as ``3096``, with one truth for each of its labellers."""
    file = _file("bsds500", str(name))
    truths = berkeley_truths(file.parents[2] / "groundTruth" / file.parent.name / f"{name}.mat")
    return Scene(read_image(file).pixels, truths)


def berkeley_truths(path: Path) -> NDArray[np.int32]:
    """The stack of the labellers' truths in one of BSDS500's ``.mat`` files."""
    from scipy.io import loadmat

    with reading(path):
        if "groundTruth" not in (contents := loadmat(path)):
            raise Unreadable("it has no groundTruth, as Berkeley's files do; save it as a PNG")
        truths = [labeller["Segmentation"][0, 0] for labeller in contents["groundTruth"][0]]
    return np.array(truths, dtype=np.int32)


def uc_merced(name: str) -> Array:
    """A UC Merced aerial image, such as ``"river09"``. The set has no pixel-wise truth."""
    return read_image(_file("ucmerced", name)).pixels


def _folder(dataset: str) -> Path:
    if dataset not in DOWNLOADS:
        raise ValueError(f"There is no data set {dataset!r}; choose from {', '.join(DOWNLOADS)}.")
    return data_home() / Path(DOWNLOADS[dataset].member).name


def _files(dataset: str) -> dict[str, Path]:
    return {file.stem: file for file in _folder(dataset).glob(DOWNLOADS[dataset].images)}


def _file(dataset: str, name: str) -> Path:
    files = _files(dataset)
    if not files:
        raise FileNotFoundError(
            f"{dataset} is not in {data_home()}: run `fuzzyseg fetch {dataset}`, "
            "or set FUZZYSEG_DATA to the folder that holds it."
        )
    if name not in files:
        raise FileNotFoundError(f"{_folder(dataset)} has no image {name!r}.")
    return files[name]


def _download(dataset: str, folder: str, progress: bool) -> str:
    source, failures = DOWNLOADS[dataset], []
    for url in source.urls:
        try:
            return pooch.retrieve(url, f"sha256:{source.sha256}", path=folder, progressbar=progress)
        except ValueError:
            failures.append(f"{url} sent a file with the wrong checksum")
        except OSError as error:
            failures.append(f"{url} failed ({type(error).__name__})")
    raise OSError(f"Could not download {dataset}: {'; '.join(failures)}.")
