"""A reader's own files, in each chapter's last cell."""

import jupytext
import numpy as np
import PIL.Image
import pytest
import tifffile

import fuzzyseg_edu as fz
from fuzzyseg_edu.course import chapters


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """A turned phone photograph, and a 12-bit map with five bands and missing pixels."""
    folder, photo = tmp_path_factory.mktemp("own"), fz.datasets.photo("coffee")[::8, ::8]
    exif = PIL.Image.Exif()
    exif[274] = 6
    PIL.Image.fromarray(photo).save(folder / "IMG_1.JPG", exif=exif)
    bands = 1 + 16 * np.dstack([photo, 255 - photo[..., :2]]).astype(np.uint16)
    bands[:9, :20] = 0
    layout = {"photometric": "minisblack", "planarconfig": "contig"}
    tifffile.imwrite(folder / "map.tif", bands, extratags=[(42113, "s", 0, "0")], **layout)
    return sorted(folder.iterdir())


@pytest.mark.filterwarnings("ignore::fuzzyseg_edu.ConvergenceWarning")
@pytest.mark.parametrize("chapter", chapters(), ids=lambda path: path.stem)
def test_the_last_cell_takes_a_readers_file(chapter, files):
    first, *_, last = (c.source for c in jupytext.read(chapter).cells if c.cell_type == "code")
    line, *rest = last.splitlines()
    assert line.startswith("picture = ")
    imports = first.partition("fz.plots.use_style()")[0]
    for file in files:
        space = {"picture": fz.read_image(file)}
        exec("\n".join([imports, *rest[:-1], f"shown = {rest[-1]}"]), space)
        if isinstance(space["shown"], fz.widgets.LiveFigure):
            assert "view" in space["shown"].figure.respond()
