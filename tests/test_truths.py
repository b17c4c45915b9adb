"""Masks and truths, as people paint, shrink and save them."""

import numpy as np
import PIL.Image
import pytest
import tifffile
from numpy.testing import assert_array_equal
from scipy.io import savemat
from scipy.ndimage import binary_dilation, gaussian_filter

import fuzzyseg_edu as fz
from fuzzyseg_edu.cli import main

GREYS = {2: [0, 255], 3: [0, 128, 255]}
COLOURS = {2: [(0, 0, 0), (200, 30, 30)], 3: [(0, 0, 0), (255, 255, 255), (0, 0, 128)]}


def classes(c, zoom=1):
    """A disc and a square on a background. They touch each other."""
    y, x = (np.indices((96 * zoom, 128 * zoom)) + 0.5) / zoom
    truth = (np.hypot(y - 45.3, x - 44.6) < 27).astype(np.uint8)
    truth[(abs(y - 56.25) < 21) & (abs(x - 85.25) < 22)] = c - 1
    return truth


def painted(palette, c, zoom=1):
    return PIL.Image.fromarray(np.array(palette[c], dtype=np.uint8)[classes(c, zoom)])


def shrunk(zoom, resampling):
    return lambda palette, c: painted(palette, c, zoom).resize((128, 96), resampling)


def blurred(sigma):
    def blur(palette, c):
        pixels = gaussian_filter(np.array(painted(palette, c), float), sigma, axes=(0, 1))
        return PIL.Image.fromarray(pixels.round().astype(np.uint8))

    return blur


def speckled(palette, c):
    pixels = np.array(painted(palette, c))
    pixels[3, 70], pixels[45, 44], pixels[80:82, 9:11], pixels[20:90:9, 120] = 1, 254, 77, 200
    return PIL.Image.fromarray(pixels)


Resampling = PIL.Image.Resampling
WAYS = {
    "strays": (speckled, "png", {}),
    "halved": (shrunk(2, Resampling.BOX), "png", {}),
    "bilinear": (shrunk(3, Resampling.BILINEAR), "png", {}),
    "lanczos": (shrunk(4, Resampling.LANCZOS), "bmp", {}),
    "shrunk to a palette": (shrunk(4, Resampling.BICUBIC), "gif", {}),
    "feathered": (blurred(1), "tif", {}),
    "much feathered": (blurred(2), "png", {}),
    "good jpeg": (painted, "jpg", {"quality": 95}),
    "usual jpeg": (painted, "jpg", {}),
    "shrunk jpeg": (shrunk(2, Resampling.BICUBIC), "jpg", {"quality": 85}),
    "jpeg in a png's name": (painted, "png", {"format": "jpeg"}),
    "lossy webp": (painted, "webp", {}),
    "lossless webp": (painted, "webp", {"lossless": True}),
}
every_way = pytest.mark.parametrize("way", WAYS)
every_palette = pytest.mark.parametrize("palette", [GREYS, COLOURS], ids=["grey", "colour"])


@pytest.fixture
def load(tmp_path):
    """Put a picture beside the masks folder, and read back the truth that the test saves there."""
    (tmp_path / "images").mkdir()
    (tmp_path / "masks").mkdir()

    def read(image, **keywords):
        PIL.Image.fromarray(image).save(tmp_path / "images/a.png")
        return fz.load_cases(tmp_path, **keywords)["a"].truth[0]

    return read


def photograph(truth):
    return fz.datasets.gaussian_noise((40 + 70 * truth).astype(np.uint8), 12)


@every_way
@every_palette
@pytest.mark.parametrize("c", [2, 3])
def test_a_truth_scores_as_a_clean_one_does(tmp_path, load, way, palette, c):
    make, suffix, options = WAYS[way]
    make(palette, c).save(tmp_path / f"masks/a.{suffix}", **options)
    image = photograph(classes(c))
    truth = load(image)
    assert len(np.unique(truth[truth >= 0])) == c
    assert np.mean(truth < 0) < 0.025
    labels = fz.segment(image, c).labels
    clean, found = (fz.metrics.adjusted_rand_index(one, labels) for one in (classes(c), truth))
    assert found == pytest.approx(clean, abs=0.01)


@every_way
@every_palette
@pytest.mark.parametrize("c", [2, 3])
def test_a_mask_keeps_every_region(tmp_path, way, palette, c):
    make, suffix, options = WAYS[way]
    make(palette, c).save(tmp_path / f"a.{suffix}", **options)
    assert np.mean(fz.read_mask(tmp_path / f"a.{suffix}") != (classes(c) > 0)) < 0.008


def test_a_wide_soft_brush_is_cut_halfway(tmp_path, load):
    disc = np.hypot(*np.ogrid[-128:128, -128:128]) < 70
    soft = gaussian_filter(255.0 * disc, 8).round().astype(np.uint8)
    PIL.Image.fromarray(soft).save(tmp_path / "masks/a.png")
    assert_array_equal(fz.read_mask(tmp_path / "masks/a.png"), soft > 127)
    truth = load(photograph(disc))
    assert_array_equal(truth[truth >= 0], 255 * (soft > 127)[truth >= 0])


def test_a_map_of_memberships_is_cut_halfway(tmp_path):
    U = fz.segment(fz.datasets.photo("camera"), 2).memberships[1]
    tifffile.imwrite(tmp_path / "a.tif", U)
    assert np.mean(fz.read_mask(tmp_path / "a.tif") != (U > 0.5)) < 0.001


def test_stray_pixels_join_their_surroundings(tmp_path, load):
    pixels = np.array(speckled(GREYS, 2))
    pixels[0, 20:110] = 90  # as resampling leaves along a frame
    PIL.Image.fromarray(pixels).save(tmp_path / "masks/a.png")
    assert_array_equal(load(photograph(classes(2))), 255 * classes(2))


@pytest.mark.parametrize("values", [(0, 1, 2), (0, 128, 255), (0, 1, 255)])
def test_thin_and_small_classes_are_kept(tmp_path, load, values):
    thin, small = (np.where(classes(2), values[2], values[0]).astype(np.uint8) for _ in range(2))
    thin[85, 10:110], small[5:10, 100:105] = values[1], values[1]
    for truth in (thin, small):
        PIL.Image.fromarray(truth).save(tmp_path / "masks/a.png")
        assert_array_equal(load(photograph(classes(2))), truth)


def test_a_thin_class_between_two_numbers_is_no_blend(tmp_path, load):
    truth = np.digitize(np.indices((96, 128))[1], [60, 61]).astype(np.uint8)
    PIL.Image.fromarray(truth).save(tmp_path / "masks/a.png")
    assert_array_equal(load(photograph(truth)), truth)


@pytest.mark.parametrize("orientation", range(2, 9))
@pytest.mark.parametrize(("suffix", "mode"), [("png", "L"), ("png", "P"), ("tif", "L")])
def test_every_reader_turns_a_file_alike(tmp_path, load, orientation, suffix, mode):
    path, exif = tmp_path / f"masks/a.{suffix}", PIL.Image.Exif()
    exif[274] = orientation
    painted(GREYS, 2).convert(mode).save(path, exif=exif)
    shown = np.atleast_3d(fz.read_image(path).pixels)[..., 0]
    assert not np.array_equal(shown, 255 * classes(2))
    for found in (fz.read_mask(path), fz.read_labels(path), load(shown)):
        assert_array_equal(found > 0, shown > 0)


@pytest.mark.parametrize("way", ["nodata", "nan", "mask page", "alpha", "palette"])
def test_every_reader_leaves_out_the_same_pixels(tmp_path, load, way):
    truth, valid, path = classes(3), np.indices((96, 128))[1] > 30, tmp_path / "masks/a.tif"
    if way == "nodata":
        tifffile.imwrite(path, np.where(valid, truth, 255), extratags=[(42113, "s", 0, "255")])
    elif way == "nan":
        tifffile.imwrite(path, np.where(valid, truth, np.nan))
    elif way == "mask page":
        with tifffile.TiffWriter(path) as tiff:
            tiff.write(truth, metadata=None)
            tiff.write(valid, photometric="mask", subfiletype=4, metadata=None)
    elif way == "alpha":
        path = path.with_suffix(".png")
        PIL.Image.fromarray(np.dstack([truth, np.uint8(255) * valid])).save(path)
    else:
        path, picture = path.with_suffix(".png"), PIL.Image.fromarray(np.where(valid, truth, 3))
        picture.putpalette(np.ravel([*COLOURS[3], (9, 9, 9)]).tolist())
        picture.save(path, transparency=3)
    assert_array_equal(fz.read_image(path).mask, valid)
    assert_array_equal(fz.read_mask(path), valid & (truth > 0))
    for labels in (fz.read_labels(path), load(photograph(truth))):
        assert_array_equal(labels, np.where(valid, truth, np.int32(-1)))


@pytest.mark.parametrize("paint", ["cut-out", "black", "soft brush", "faint brush"])
def test_paint_on_a_transparent_ground(tmp_path, load, paint):
    inside = np.hypot(*np.ogrid[-48:48, -64:64]) < 30
    rgb, alpha = np.zeros((96, 128, 3), dtype=np.uint8), 255.0 * inside
    if paint == "cut-out":
        rgb = fz.datasets.photo("coffee")[:96, :128].copy()
        rgb[40:50] = 0
    elif paint == "black":
        rgb[48, 64] = 1
    else:
        rgb, alpha = rgb + 255, gaussian_filter(alpha, 3) * (0.4 if paint == "faint brush" else 1)
    path = tmp_path / "masks/a.png"
    PIL.Image.fromarray(np.dstack([rgb, alpha.round().astype(np.uint8)])).save(path)
    assert np.sum(fz.read_mask(path) != inside) < 0.02 * inside.sum()
    if paint != "cut-out":
        assert_array_equal(load(photograph(inside)), fz.read_mask(path))


def test_a_class_that_soft_edges_have_swallowed_is_not_passed_over(tmp_path, load):
    pixels = np.array(painted(COLOURS, 2))
    pixels[85, 10:110] = 0, 255, 0
    PIL.Image.fromarray(pixels).save(tmp_path / "masks/a.jpg", quality=95, subsampling=0)
    with pytest.raises(ValueError, match="hard edges"):
        load(photograph(classes(2)))


def test_a_photograph_is_no_truth(tmp_path, load):
    picture = fz.datasets.photo("coffee")[::4, ::4]
    PIL.Image.fromarray(picture).save(tmp_path / "masks/a.png")
    with pytest.raises(ValueError, match="flat colours"):
        load(picture)


@pytest.mark.parametrize("step", [12, 40])
def test_a_mask_that_numbers_objects(tmp_path, load, capsys, step):
    y, x = np.indices((96, 120))
    is_object = np.hypot(y % step - 6, x % step - 6) < 5
    numbers = ((1 + y // step * (120 // step) + x // step) * is_object).astype(np.uint16)
    tifffile.imwrite(tmp_path / "masks/a.tif", numbers)
    image = photograph(2 * is_object)
    assert_array_equal(load(image, foreground=True), is_object)
    assert_array_equal(load(image, n_clusters=int(numbers.max()) + 1), numbers)
    assert main(["compare", str(tmp_path), "-m", "fcm", "--no-cache"]) == 1
    assert f"numbers {numbers.max()} objects" in (message := capsys.readouterr().err)
    assert "--foreground" in message


def test_a_few_unlike_objects_are_classes(tmp_path, load):
    truth = np.zeros((40, 100), dtype=np.uint8)
    truth[10:30] = np.arange(100) // 20 * (np.arange(100) % 20 > 4)
    PIL.Image.fromarray(truth).save(tmp_path / "masks/a.png")
    assert_array_equal(load(fz.datasets.gaussian_noise(50 * truth, 5)), truth)


@pytest.mark.parametrize("value", [155, "#9B9b9b"])
@pytest.mark.parametrize(("suffix", "mode"), [("png", "RGB"), ("png", "P"), ("jpg", "RGB")])
def test_a_colour_is_ignored_however_it_is_stored(tmp_path, load, suffix, mode, value):
    picture = painted({3: [(132, 41, 246), (226, 169, 41), (155, 155, 155)]}, 3)
    (picture.quantize() if mode == "P" else picture).save(tmp_path / f"masks/a.{suffix}")
    truth = load(photograph(classes(3)), ignore=value)
    assert np.mean((truth < 0) != (classes(3) == 2)) < 0.015 * (suffix == "jpg") + 1e-9


def test_berkeleys_files_hold_several_labellers(tmp_path, load):
    labellers = np.array([[{"Segmentation": 1 + classes(c)} for c in (3, 2)]], dtype=object)
    savemat(tmp_path / "masks/a.mat", {"groundTruth": labellers})
    assert_array_equal(load(photograph(classes(3))), 1 + classes(3))
    assert len(fz.load_cases(tmp_path)["a"].truth) == 2


@pytest.mark.parametrize("resampling", [Resampling.BILINEAR, Resampling.LANCZOS])
@pytest.mark.parametrize("paint", [(200, 80, 30), (128, 0, 0), (0, 0, 0), (20, 20, 25)])
def test_a_layer_of_one_colour_that_was_shrunk(tmp_path, load, paint, resampling):
    layer = shrunk(3, resampling)({2: [(0, 0, 0, 0), (*paint, 255)]}, 2)
    layer.save(tmp_path / "masks/a.png")
    for found in (load(photograph(classes(2))), fz.read_mask(tmp_path / "masks/a.png")):
        assert np.mean(found != classes(2)) < 0.003


@pytest.mark.parametrize("ground", [0, 255])
def test_translucent_paint_is_paint(tmp_path, load, ground):
    layer = painted({3: [(0, 0, 0, ground), (255, 0, 0, 255), (0, 255, 0, 100)]}, 3)
    layer.save(tmp_path / "masks/a.png")
    assert fz.metrics.accuracy(load(photograph(classes(3))), classes(3)) == 1
    assert_array_equal(fz.read_mask(tmp_path / "masks/a.png"), classes(3) > 0)


@pytest.mark.parametrize("kind", ["class numbers", "a grey road"])
def test_a_jpeg_whose_classes_are_in_doubt_is_refused(tmp_path, load, kind):
    pixels = classes(2) * np.uint8(1 if kind == "class numbers" else 255)
    pixels[88:90] = 128 * (kind == "a grey road")
    PIL.Image.fromarray(pixels).save(tmp_path / "masks/a.jpg")
    with pytest.raises(ValueError, match="as a PNG"):
        load(photograph(classes(2)))


def test_an_outline_and_a_signed_truth(tmp_path, load):
    disc = classes(2)
    outlined = np.where(disc, 255, 128 * binary_dilation(disc)).astype(np.uint8)
    for stored, meant in ((outlined, outlined), (2 * disc.astype(np.int16) - 1, disc)):
        tifffile.imwrite(tmp_path / "masks/a.tif", stored)
        assert_array_equal(load(photograph(disc)), meant)


def test_class_numbers_stay_apart_beside_a_soft_edged_255(tmp_path, load):
    void = gaussian_filter(255.0 * (np.hypot(*np.ogrid[:96, :128]) < 20), 1).round()
    PIL.Image.fromarray(np.maximum(classes(3), void).astype(np.uint8)).save(
        tmp_path / "masks/a.png"
    )
    truth = load(photograph(classes(3)), ignore=255)
    assert_array_equal(truth[void == 0], classes(3)[void == 0])
    assert set(np.unique(truth)) == {-1, 0, 1, 2}
