"""No band is dropped, no missing pixel is clustered, and no calibration is lost."""

import sys

import imagecodecs
import numpy as np
import PIL.Image
import pytest
import tifffile
from numpy.testing import assert_allclose, assert_array_equal

import fuzzyseg_edu as fz
from fuzzyseg_edu import io
from fuzzyseg_edu.cli import main

RNG = np.random.default_rng(0)
RAMP = np.tile(np.linspace(0, 255, 60).round().astype(np.uint8), (40, 1))


@pytest.mark.parametrize("channels", [2, 3, 5])
def test_imagejs_display_colours_hide_no_channel(tmp_path, channels):
    stack = RNG.integers(256, size=(channels, 12, 20), dtype=np.uint8)
    red = np.outer([257, 0, 0], np.arange(256)).astype(np.uint16)
    notes = tifffile.imagej_description(stack.shape, "CYX", mode="color")
    tifffile.imwrite(tmp_path / "a.tif", stack, colormap=red, description=notes, metadata=None)
    assert_array_equal(fz.read_image(tmp_path / "a.tif").pixels, np.moveaxis(stack, 0, -1))


BANDS = {
    "12 bits": RNG.integers(800, 3200, (40, 60), dtype=np.uint16),
    "8 bits, both ends reached": RNG.normal(RAMP, 20).clip(0, 255).astype(np.uint8),
    "flat regions": RAMP // 100 * 90,
    "mostly water": (RNG.integers(256, size=(40, 60)) * (RAMP > 200)).astype(np.uint8),
    "a smooth sky": np.maximum(
        fz.datasets.photo("rocket")[:40, :60, 1], 255 * np.eye(40, 60, 59, "u1")
    ),
    "reflectance": RNG.random((40, 60), dtype=np.float32),
}
ALPHAS = {
    "opaque": np.full((40, 60), 255, dtype=np.uint8),
    "specks": 255 * RNG.integers(2, size=(40, 60), dtype=np.uint8),
    "a ramp": RAMP,
    "a soft edge": (RAMP * 9.0 - 999).clip(0, 255).astype(np.uint8),
    "16 bits": 257 * RAMP.astype(np.uint16),
    "floats": (RAMP > 99).astype(np.float32),
}


@pytest.mark.parametrize("name", BANDS | ALPHAS)
def test_a_fourth_band_is_alpha_only_if_it_was_drawn(tmp_path, colour, name):
    last = (BANDS | ALPHAS)[name]
    pixels = np.dstack([colour.astype(last.dtype), last])
    tifffile.imwrite(tmp_path / "a.tif", pixels, photometric="rgb")  # which tags it as alpha
    image = fz.read_image(tmp_path / "a.tif")
    assert_array_equal(image.pixels, pixels if name in BANDS else pixels[..., :3])
    assert_array_equal(True if image.mask is None else image.mask, (name in BANDS) | (last > 0))


@pytest.mark.parametrize(("dtype", "opaque"), [("u1", 255), ("u2", 65535), ("f4", 1)])
def test_premultiplied_colours_are_restored(tmp_path, dtype, opaque):
    stored = np.dstack([RAMP / 255 * share * opaque for share in (200 / 255,) * 3 + (1,)])
    stored = (stored.round() if opaque > 1 else stored).astype(dtype)
    tifffile.imwrite(tmp_path / "a.tif", stored, photometric="rgb", extrasamples=["assocalpha"])
    image = fz.read_image(tmp_path / "a.tif")
    assert_array_equal(image.mask, RAMP > 0)
    assert_allclose(image.pixels[image.mask] * (255 / opaque), 200, atol=1)


@pytest.mark.parametrize("marker", ["-3.4028234663852886e+38", "nan", "-9999"])
@pytest.mark.parametrize("planes", [(), (2,)])
def test_the_tiles_that_a_sparse_file_leaves_out(tmp_path, marker, planes):
    tiles = [np.ones((16, 16), "f4"), None, None, np.zeros((16, 16), "f4")] * (1 + len(planes))
    options = {"planarconfig": "separate"} if planes else {}
    options |= {
        "photometric": "minisblack",
        "tile": (16, 16),
        "extratags": [(42113, "s", 0, marker)],
    }
    tifffile.imwrite(
        tmp_path / "a.tif", iter(tiles), shape=(*planes, 30, 25), dtype="f4", **options
    )
    y, x = np.indices((30, 25))
    assert_array_equal(fz.read_image(tmp_path / "a.tif").mask, (y < 16) == (x < 16))


@pytest.mark.parametrize("packing", [0, 1, 2])
def test_the_pixels_that_lerc_masks(tmp_path, packing):
    values, valid = RNG.normal(1000, 9, (24, 30)).astype("f4"), RNG.random((24, 30)) < 0.7
    pack = (bytes, imagecodecs.zlib_encode, imagecodecs.zstd_encode)[packing]
    strips = (
        pack(imagecodecs.lerc_encode(values[top : top + 8], masks=valid[top : top + 8]))
        for top in range(0, 24, 8)
    )
    options = {"compressionargs": {"compression": (None, "deflate", "zstd")[packing]}}
    options |= {"shape": values.shape, "dtype": "f4", "rowsperstrip": 8}
    tifffile.imwrite(tmp_path / "a.tif", strips, compression="lerc", **options)
    image = fz.read_image(tmp_path / "a.tif")
    assert_array_equal(image.mask, valid)
    assert_array_equal(image.pixels[valid], values[valid])


@pytest.mark.parametrize("kind", ["a mask for each band", "alpha as the mask"])
def test_lerc_with_several_bands(tmp_path, colour, kind):
    valid = colour[..., 0] > 60
    if kind == "alpha as the mask":
        strip, shape = imagecodecs.lerc_encode(colour, masks=valid), (40, 60, 4)
    else:
        masks, shape = np.array([valid, valid | True, valid | True]), colour.shape
        strip = imagecodecs.lerc_encode(np.moveaxis(colour, -1, 0).copy(), masks=masks, planar=True)
    options = {"shape": shape, "dtype": "u1", "photometric": "rgb", "compression": "lerc"}
    tifffile.imwrite(tmp_path / "a.tif", iter([strip]), **options)
    image = fz.read_image(tmp_path / "a.tif")
    assert_array_equal(image.mask, valid)
    assert_array_equal(image.pixels[valid], colour[valid])


@pytest.mark.parametrize("subifds", [0, 1])
def test_a_level_of_a_pyramid(tmp_path, monkeypatch, capsys, subifds):
    full = fz.datasets.photo("camera")
    place = [(33550, "d", 3, (10.0, 10.0, 0.0)), (33922, "d", 6, (8, 8, 0, 5e5, 4e6, 0))]
    with tifffile.TiffWriter(path := tmp_path / "a.tif") as tiff:
        sizes = {"resolution": (400, 400), "resolutionunit": "CENTIMETER"}
        tiff.write(full, subifds=subifds, tile=(64, 64), extratags=place, metadata=None, **sizes)
        tiff.write(full[::4, ::4], subfiletype=1, tile=(64, 64), metadata=None)
    monkeypatch.setattr(io.files, "MAX_PIXELS", 20_000)
    command = ["segment", str(path), "-c", "2", "-o", str(tmp_path)]
    assert main(command) == 1
    assert "--level 1" in capsys.readouterr().err
    assert_array_equal(fz.read_image(path, level=1).pixels, full[::4, ::4])
    assert main([*command, "--level", "1"]) == 0
    labels = fz.read_image(tmp_path / "a_labels.tif")
    assert [tag[3] for tag in labels.georeference] == [(40, 40, 0), (2, 2, 0, 5e5, 4e6, 0)]
    assert labels.pixel_size == ((0.01, 0.01), "cm")
    with pytest.raises(ValueError, match="no level 2"):
        fz.read_image(path, level=2)


@pytest.mark.parametrize(
    "options",
    [
        {"imagej": True, "resolution": (4, 2), "metadata": {"spacing": 3, "unit": "um"}},
        {"imagej": True, "resolution": (4, 2), "metadata": {"spacing": 3, "unit": "\\u00B5m"}},
        {
            "ome": True,
            "metadata": {"PhysicalSizeX": 0.25, "PhysicalSizeY": 0.5, "PhysicalSizeZ": 3},
        },
    ],
)
def test_a_stacks_outputs_keep_its_pixel_size(tmp_path, grey, options):
    options = options | {"metadata": options["metadata"] | {"axes": "ZYX"}}
    tifffile.imwrite(tmp_path / "a.tif", np.stack([grey] * 5), **options)
    result = fz.segment(fz.read_image(tmp_path / "a.tif"), 2)
    for path in fz.save(result, tmp_path / "a", ["labels", "memberships"]):
        with tifffile.TiffFile(path) as tiff:
            assert tiff.pages.first.get_resolution() == (4, 2)
            assert (tiff.imagej_metadata["spacing"], tiff.imagej_metadata["unit"]) == (3, "um")
    assert_array_equal(fz.read_labels(tmp_path / "a_labels.tif"), result.labels)


def test_a_scans_labels_keep_its_resolution(tmp_path, grey):
    PIL.Image.fromarray(grey).save(tmp_path / "a.tif", dpi=(600, 300))
    (path,) = fz.save(fz.segment(fz.read_image(tmp_path / "a.tif"), 2), tmp_path / "a", "labels")
    assert_allclose(PIL.Image.open(path).info["dpi"], (600, 300), rtol=1e-4)


@pytest.mark.parametrize("exif", [b"garbage", b"II*\0\xff\xff", b"MM\0*\0\0\0\x08\0\x09\x01"])
@pytest.mark.parametrize("suffix", ["png", "jpg", "webp"])
@pytest.mark.filterwarnings("ignore:.*EXIF")
def test_a_broken_exif_block_spoils_no_picture(tmp_path, colour, suffix, exif):
    PIL.Image.fromarray(colour).save(tmp_path / f"a.{suffix}", exif=b"Exif\0\0" + exif)
    assert fz.read_image(tmp_path / f"a.{suffix}").shape == colour.shape


def test_a_format_that_we_do_not_read_is_not_called_damaged(tmp_path, colour, monkeypatch):
    np.save(tmp_path / "a.npy", colour)
    (tmp_path / "a.heic").write_bytes(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic")
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    for name, cause in (("a.npy", "do not read its format"), ("a.heic", "pip install pillow-heif")):
        with pytest.raises(ValueError, match=cause):
            fz.read_image(tmp_path / name)


def test_avif_needs_nothing_more(tmp_path, colour):
    PIL.Image.fromarray(colour).save(tmp_path / "a.avif", quality=95)
    assert abs(fz.read_image(tmp_path / "a.avif").pixels - colour.astype(int)).mean() < 6
