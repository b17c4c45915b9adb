"""What version 0.1.0 stored still opens. The files are built here as that version wrote them."""

import json
from pathlib import Path

import nbformat
import numpy as np
import PIL.Image
import pytest
import tifffile
from numpy.testing import assert_array_equal

import fuzzyseg_edu as fz
from fuzzyseg_edu.cli import main

PLACE = [(33550, "d", 3, (30.0, 30.0, 0.0)), (33922, "d", 6, (0, 0, 0, 5e5, 4e6, 0))]
LABELS = np.digitize(np.indices((24, 24))[1], [3, 10, 17]) - 1
U = (np.random.default_rng(0).dirichlet([1, 1, 1], (24, 24)).T * (LABELS >= 0)).astype("f4")
PHOTO = np.dstack([60 + 70 * LABELS.clip(0)] * 3).astype(np.uint8)
OPACITY = (255 * U + 0.5).astype(np.uint8)


def write_tiff(path, pixels, place, nodata=None):
    tags = place + [(42113, "s", 0, nodata)] * bool(place and nodata)
    photometric = "rgb" if pixels.ndim == 3 else "minisblack"
    tifffile.imwrite(path, pixels, photometric=photometric, compression="zlib", extratags=tags)


@pytest.fixture(params=["png", "tif"])
def suffix(request, tmp_path, monkeypatch):
    """The input a.png, or the GeoTIFF a.tif, with all its outputs in the folder out."""
    monkeypatch.chdir(tmp_path)
    Path("out").mkdir()
    suffix, place = request.param, PLACE * (request.param == "tif")
    pictures = {"a": PHOTO, "out/a_overlay": PHOTO}
    pictures |= {f"out/a_cutout_{i}": np.dstack([PHOTO, OPACITY[i]]) for i in range(3)}
    for stem, pixels in pictures.items():
        if place:
            write_tiff(f"{stem}.tif", pixels, place)
        else:
            PIL.Image.fromarray(pixels).save(f"{stem}.png")
    for i, u in enumerate(np.where(LABELS < 0, np.nan, U) if place else U):
        write_tiff(f"out/a_membership_{i}.tif", u, place, "nan")
    if place:
        write_tiff("out/a_labels.tif", LABELS.astype(np.int32), place, "-1")
    else:
        picture = PIL.Image.fromarray(LABELS.astype(np.uint8))
        picture.putpalette(fz.pictures.class_colors(256).tobytes())
        picture.save("out/a_labels.png", transparency=255)
    record = {
        **{"fuzzyseg_edu": "0.1.0", "input": f"a.{suffix}", "shape": [24, 24], "masked_pixels": 72},
        **{"method": "fcm_s1", "options": {"alpha": 4.0, "window": 3, "m": 2.0}, "n_clusters": 3},
        **{"color_space": "rgb", "init": None, "max_iter": 1000, "tol": 1e-05, "rng": 0},
        **{"source": f"../a.{suffix}", "mask": None, "centers": [[60.0] * 3] * 3},
        **{"objective": 1.0, "n_iter": 4, "stop_reason": "tolerance"},
        "files": [path.name for path in Path("out").iterdir()],
    }
    Path("out/a_settings.json").write_text(json.dumps(record))
    return suffix


def test_its_pictures_open_whole(suffix):
    assert_array_equal(fz.read_labels(f"out/a_labels.{suffix}"), LABELS)
    assert bool(fz.read_image(f"out/a_labels.{suffix}").georeference) == (suffix == "tif")
    for i in range(3):
        assert_array_equal(np.nan_to_num(fz.read_image(f"out/a_membership_{i}.tif").pixels), U[i])
        cutout = fz.read_image(f"out/a_cutout_{i}.{suffix}")
        assert_array_equal(cutout.pixels, PHOTO)
        assert_array_equal(cutout.mask, OPACITY[i] > 0)


def test_its_settings_repeat_a_run_and_say_what_may_be_replaced(suffix):
    old = json.loads(Path("out/a_settings.json").read_text())
    method = fz.METHODS[old["method"]](**old["options"])
    keywords = {key: old[key] for key in ("color_space", "init", "max_iter", "tol", "rng")}
    assert fz.segment(fz.read_image(old["input"]), old["n_clusters"], method, **keywords).converged
    assert main(["segment", "out", "-c", "2"]) == 1  # its outputs are not taken for pictures
    command = ["segment", old["input"], "-c", "2", "-o", "out"]
    assert [main(command), main([*command, "--overwrite"])] == [1, 0]
    names = sorted(path.name for path in Path("out").iterdir())
    assert names == [f"a_labels.{suffix}", f"a_overlay.{suffix}", "a_settings.json"]
    assert old.keys() <= json.loads(Path("out/a_settings.json").read_text()).keys()


def test_its_handouts_are_kept_and_gain_no_solutions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    work = nbformat.v4.new_notebook(metadata={"fuzzyseg_edu": {"student": True}})
    work.cells = [nbformat.v4.new_code_cell("my_answer = 42")]
    nbformat.write(work, path := Path("06-flicm.ipynb"))
    before = path.read_bytes()
    assert main(["lab", "--no-launch"]) == 0
    assert path.read_bytes() == before
    added = nbformat.read("01-fuzzy-c-means.ipynb", 4)
    assert added.metadata["fuzzyseg_edu"]["student"]
