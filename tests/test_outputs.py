"""Colour spaces, applying a result, and saving it."""

import json
import pickle

import numpy as np
import PIL.Image
import pytest
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from skimage.color import rgb2lab
from sklearn.datasets import load_iris

import fuzzyseg_edu as fz
from fuzzyseg_edu.io import outputs

APPLICABLE = [name for name, make in fz.METHODS.items() if make().transfers]
GEO = [
    (33550, "d", 3, (30.0, 30.0, 0.0)),
    (33922, "d", 6, (0, 0, 0, 5e5, 4e6, 0)),
    (34735, "H", 8, (1, 1, 0, 1, 3072, 0, 1, 32618)),
    (34737, "s", 0, "Réseau|".encode()),
]


@pytest.mark.parametrize("name", ["fcm", "flicm"])
def test_a_colour_space_is_a_conversion(colour, name):
    unit = (colour - colour.min()) / np.ptp(colour)
    start, fixed = colour[20, [5, 25, 40]], {"max_iter": 5, "tol": 0}
    for space, converted in (("lab", rgb2lab(unit)), ("grey", colour @ [0.299, 0.587, 0.114])):
        result = fz.segment(colour, 3, name, color_space=space, init=start, **fixed)
        plain = fz.segment(converted, 3, name, init=converted[20, [5, 25, 40]], **fixed)
        assert_allclose(np.sort(result.memberships, 0), np.sort(plain.memberships, 0), atol=1e-9)
        A = result.memberships.reshape(3, -1) ** 2
        assert_allclose(result.centers, A @ colour.reshape(-1, 3) / A.sum(axis=1, keepdims=True))


@pytest.mark.filterwarnings("ignore:Centres merged")  # as those of pcm do
@pytest.mark.parametrize("space", ["lab", "gray"])
@pytest.mark.parametrize("name", fz.METHODS)
def test_every_method_takes_a_colour_space(colour, name, space):
    mask = colour[..., 0] > 20
    result = fz.segment(colour, 2, name, color_space=space, mask=mask)
    wide = fz.segment(colour.astype(np.uint16) * 16, 2, name, color_space=space, mask=mask)
    assert_array_equal(wide.labels, result.labels)
    assert_allclose(wide.centers, 16 * result.centers, rtol=1e-3)
    assert result.centers.shape == (2, 3)
    assert_array_equal(pickle.loads(pickle.dumps(result)).labels, result.labels)


def test_colour_spaces_and_their_neighbours(colour, grey):
    assert_array_equal(fz.segment(grey, 2, color_space="lab").labels, fz.segment(grey, 2).labels)
    in_lab = fz.segment(colour, 2, "sffcm", color_space="lab")
    assert_array_equal(in_lab.labels, fz.segment(colour, 2, "sffcm").labels)
    assert fz.segment(colour, 2, "isa_amfr", color_space="lab").details.names[0] == "L*"
    corners = 255 * np.indices((2, 2, 2)).reshape(3, 2, 4).T
    for space in ("lab", "grey"):
        fz.segment(corners, 2, fz.methods.ifcm(value_range=(0, 255)), color_space=space)
        choice = fz.choose_n_clusters(colour, (2, 3), color_space=space)
        assert choice.result.settings["color_space"] == space
        assert fz.explore(choice.result).still()
    with pytest.raises(ValueError, match="not 2 channels"):
        fz.segment(colour[..., :2], 2, color_space="lab")
    with pytest.raises(ValueError, match="one of rgb"):
        fz.segment(colour, 2, color_space="hsv")


@pytest.mark.parametrize("space", ["rgb", "lab"])
@pytest.mark.parametrize("name", APPLICABLE)
def test_applying_a_result_to_its_own_image(colour, name, space):
    result = fz.segment(colour, 3, name, color_space=space)
    again = result.apply(colour)
    assert_allclose(again.memberships, result.memberships, atol=1e-9)
    assert again.objective == pytest.approx(result.objective)
    if "window" not in result.method.options:  # a darker part must not get a scale of its own
        dark = result.labels == 0
        part = result.apply(colour[dark][None])
        assert_allclose(part.memberships[:, 0], result.memberships[:, dark], atol=1e-9)
        assert_array_equal(part.centers, result.centers)


def test_applying_refuses_what_it_cannot_mean(colour, grey):
    result = fz.segment(colour, 2)
    assert_array_equal(result.apply(colour.astype(float)).labels, result.labels)
    for other, message in (
        (grey, "3 channels"),
        (colour / 255, "same units"),
        (colour * 257.0, "same units"),
    ):
        with pytest.raises(ValueError, match=message):
            result.apply(other)
    with pytest.raises(ValueError, match=r"init=result\.centers"):
        fz.segment(grey, 2, "flicm").apply(grey)
    with pytest.raises(ValueError, match="no run to replay"):
        fz.explore(result.apply(colour))
    flowers = load_iris(as_frame=True).data
    fitted = fz.cluster(flowers, 3, "feature_reduction")
    assert_array_equal(fitted.apply(flowers[::7]).labels, fitted.labels[::7])
    with pytest.raises(ValueError, match="petal"):
        fitted.apply(flowers[flowers.columns[::-1]])


def test_everything_is_saved_at_full_size(tmp_path, colour):
    mask = colour[..., 0] > 20
    result = fz.segment(
        colour, 2, fz.methods.sapsofcm(temperature=np.inf), mask=mask, max_iter=np.int64(3)
    )
    saved = fz.save(result, tmp_path / "new" / "写真.v2")
    assert sorted(saved) == sorted((tmp_path / "new").iterdir())
    labels, overlay, *maps, dark, _, record = saved
    assert_array_equal(fz.read_labels(labels), result.labels)
    assert fz.read_image(overlay).pixels.shape == colour.shape
    assert_allclose([tifffile.imread(path) for path in maps], result.memberships, atol=1e-7)
    cutout = np.asarray(PIL.Image.open(dark))
    assert_array_equal(cutout[mask, :3], colour[mask])
    assert_allclose(cutout[..., 3], 255 * result.memberships[0], atol=0.5)
    settings = json.loads(record.read_text(), parse_constant=pytest.fail)
    assert settings["fuzzyseg_edu"] == fz.__version__
    assert (settings["options"]["temperature"], settings["max_iter"]) == ("inf", 3)


@pytest.mark.parametrize("name", fz.METHODS)
def test_the_settings_repeat_the_run(tmp_path, colour, name):
    result = fz.segment(colour, 2, name, init="random", rng=4, max_iter=2, tol=0, color_space="lab")
    (path,) = fz.save(result, tmp_path / "a", "settings")
    s = json.loads(path.read_text())
    keywords = {key: s[key] for key in ("color_space", "init", "max_iter", "tol", "rng")}
    again = fz.segment(colour, s["n_clusters"], fz.METHODS[s["method"]](**s["options"]), **keywords)
    assert again.centers.tolist() == s["centers"]


def test_saving_replaces_only_when_asked_and_only_when_whole(tmp_path, grey, monkeypatch):
    (tmp_path / "a_labels_notes.png").write_text("mine")
    fz.save(fz.segment(grey, 3), tmp_path / "a")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(FileExistsError):
        fz.save(fz.segment(grey, 2), tmp_path / "a", ["cutouts"])
    with monkeypatch.context() as patch:
        patch.setattr(outputs, "settings", lambda result: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            fz.save(fz.segment(grey, 2), tmp_path / "a", overwrite=True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    saved = fz.save(fz.segment(grey, 2), tmp_path / "a", overwrite=True)
    assert set(tmp_path.iterdir()) == {*saved, tmp_path / "a_labels_notes.png"}


@pytest.mark.parametrize("byteorder", "<>")
def test_a_geotiffs_outputs_stay_on_the_map(tmp_path, colour, byteorder):
    colour[:5] = 0
    tags = [*GEO, (42113, "s", 0, "0")]
    tifffile.imwrite(tmp_path / "map.tif", colour, extratags=tags, byteorder=byteorder)
    result = fz.segment(fz.read_image(tmp_path / "map.tif"), 2, color_space="lab")
    *pictures, _ = fz.save(result, tmp_path / "map")
    for path in pictures:
        with tifffile.TiffFile(path) as tiff:
            found = [tiff.pages.first.tags[code].value for code, *_ in GEO]
            assert found == [value for *_, value in GEO[:3]] + ["Réseau|"]
    assert_array_equal(fz.read_labels(pictures[0]), result.labels)
    for path in pictures[:4]:
        assert_array_equal(fz.read_image(path).mask, result.labels >= 0)


def test_a_volume_is_saved_whole(tmp_path, grey):
    result = fz.segment(grey.reshape(4, 64, 4)[..., :3], 2, channel_axis=None)
    labels, _, first, *_ = fz.save(result, tmp_path / "a")
    assert_array_equal(fz.read_labels(labels), result.labels)
    assert_allclose(tifffile.imread(first), result.memberships[0], atol=1e-7)


def test_a_brighter_image_keeps_its_hues_in_lab():
    dim = np.array([[[90, 10, 10], [10, 10, 90], [90, 90, 90]]], dtype=np.uint8)
    result = fz.segment(dim, 3, color_space="lab")
    bright = result.apply(np.array([[[200, 95, 95], [95, 95, 200]]], dtype=np.uint8))
    assert bright.labels.tolist() == result.labels[:, :2].tolist()


def test_overwriting_removes_only_what_the_earlier_run_wrote(tmp_path, grey):
    fz.save(fz.segment(grey, 4), tmp_path / "a")
    (tmp_path / "a_overlay.tif").write_text("mine")
    saved = fz.save(
        fz.segment(grey, 2), tmp_path / "a", ["labels", "overlay", "settings"], overwrite=True
    )
    assert set(tmp_path.iterdir()) == {*saved, tmp_path / "a_overlay.tif"}


def test_a_hot_pixel_does_not_blacken_the_picture(colour):
    deep = 16 * colour.astype(np.uint16)
    deep[0, 0] = 65535
    assert fz.pictures.to_rgb(deep).mean() > 0.4 * colour.mean()


def test_a_part_of_an_image_keeps_its_mask(colour):
    image = fz.Image(np.moveaxis(colour, -1, 0), colour[..., 0] > 50, channel_axis=0)
    part = image[::2, 5:]
    assert_array_equal(part.pixels, colour[::2, 5:])
    assert_array_equal(fz.segment(part, 2).labels >= 0, image.mask[::2, 5:])
    assert fz.Image(colour, channel_axis=None)[3].shape == (60, 3)
    with pytest.raises(IndexError, match="its pixels"):
        image[..., 0]
