"""A batch keeps its classes, other people's files, and its nerve."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import PIL.Image
import pytest
import tifffile
from numpy.testing import assert_allclose, assert_array_equal

import fuzzyseg_edu as fz
from fuzzyseg_edu.cli import main

STRIPES = np.indices((30, 30))[1] // 10
SEGMENT = ["segment", "in", "-c", "3", "-o", "out"]


@pytest.fixture(autouse=True)
def _folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    Path("out").mkdir()


def save_stripes(name, red=180, green=180, exposure=1.0):
    tones = np.array([(red, 60, 60), (60, green, 60), (60, 60, 185)]) * exposure
    pixels = fz.datasets.gaussian_noise(tones.astype(np.uint8)[STRIPES], 3)
    PIL.Image.fromarray(pixels).save(Path("in", name))


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("method", ["fcm", "flicm", "it2fcm", "sffcm"])
def test_a_label_is_one_class_in_every_picture(method):
    save_stripes("a.png", 170, 200)
    save_stripes("b.png", 200, 170)
    save_stripes("c.png", 210, 200, exposure=0.4)
    assert main([*SEGMENT, "-m", method, "--memberships"]) == 0
    first = fz.read_labels("out/a_labels.png")
    assert first[0, ::12].tolist() == [0, 2, 1]
    for stem in "bc":
        labels = fz.read_labels(f"out/{stem}_labels.png")
        assert np.mean(labels == first) > 0.97
        maps = [tifffile.imread(f"out/{stem}_membership_{i}.tif") for i in range(3)]
        assert_array_equal(np.argmax(maps, axis=0), labels)
        centers = json.loads(Path(f"out/{stem}_settings.json").read_text())["centers"]
        alone = fz.segment(fz.read_image(f"in/{stem}.png"), 3, method).centers
        assert np.argmax(centers, axis=1).tolist() == [0, 2, 1]
        assert_allclose(np.sort(centers, axis=0), np.sort(alone, axis=0))


@pytest.mark.parametrize("earlier_run", [False, True])
@pytest.mark.parametrize("name", ["settings.json", "labels.png", "membership_2.tif"])
def test_a_file_that_is_not_ours_survives_overwrite(capsys, name, earlier_run):
    save_stripes("cell.png")
    if earlier_run:
        fz.save(fz.segment(STRIPES, 2), "out/cell", ["overlay"])
    if name.endswith("json"):
        Path("out/cell_settings.json").write_text('{"exposure": 20}')
    else:
        PIL.Image.new("L", (3, 3)).save(f"out/cell_{name}")
    before = contents()
    for flag in ([], ["--overwrite"]):
        assert main([*SEGMENT, "--memberships", *flag]) == 1
    assert "did not write it" in capsys.readouterr().err.splitlines()[-1]
    with pytest.raises(FileExistsError, match="did not write it"):
        fz.save(fz.segment(STRIPES, 3), "out/cell", overwrite=True)
    assert contents() == before


@pytest.mark.parametrize("kind", ["labels", "overlay", "memberships", "cutouts"])
def test_our_own_files_are_known_without_their_settings(kind):
    first, second = (
        fz.save(fz.segment(STRIPES, 2), "out/a", [kind], overwrite=True) for _ in range(2)
    )
    assert first == second


def test_a_renamed_folder_replaces_its_own_outputs():
    save_stripes("p.png")
    assert main(SEGMENT) == 0
    Path("in").rename("day 1")
    assert main(["segment", "day 1", "-c", "2", "-o", "out", "--overwrite"]) == 0
    assert [path.name for path in Path("out").glob("*labels*")] == ["p_labels.png"]
    assert fz.read_labels("out/p_labels.png").max() == 1


@pytest.mark.parametrize("files", [None, 3, "p_labels.png", [None], {"a": 1}])
def test_damaged_settings_are_named_before_anything_changes(capsys, files):
    save_stripes("p.png")
    assert main(["segment", "in", "-c", "3", "-o", "in"]) == 0
    record = Path("in/p_settings.json")
    record.write_text(json.dumps(json.loads(record.read_text()) | {"files": files}))
    before = contents()
    assert main(["segment", "in/p.png", "-c", "2", "-o", "in", "--overwrite"]) == 1
    assert "p_settings.json is damaged" in capsys.readouterr().err
    assert contents() == before


def test_settings_remove_no_file_of_another_name():
    fz.save(fz.segment(STRIPES, 2), "out/a")
    Path("out/b_settings.json").write_bytes(Path("out/a_settings.json").read_bytes())
    before = set(Path("out").glob("a_*"))
    fz.save(fz.segment(STRIPES, 2), "out/b", overwrite=True)
    assert set(Path("out").glob("a_*")) == before


def test_no_folder_is_listed_for_each_picture(monkeypatch):
    for number in range(6):
        save_stripes(f"{number}.png")
    listed = []
    for name in ("listdir", "scandir"):
        real = getattr(os, name)
        monkeypatch.setattr(os, name, lambda path, f=real: listed.append(str(path)) or f(path))
    assert main(SEGMENT) == 0
    assert (listed.count("in"), listed.count("out")) == (1, 0)


@pytest.mark.parametrize("console", ["cp1252", "closed"])
@pytest.mark.parametrize("words", [SEGMENT, ["methods"]])
def test_the_console_stops_no_job(console, words):
    for name in ("灰.png", "细胞.png", "z.png"):
        save_stripes(name)
    reading_end, output = os.pipe()
    if console == "closed":
        os.close(reading_end)
    command = [sys.executable, "-m", "fuzzyseg_edu", *words]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    ran = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, env=environment)
    os.close(output)
    assert (ran.returncode, ran.stderr) == (0, b"")
    assert len(list(Path("out").glob("*_labels.png"))) == 3 * (words == SEGMENT)
    if console == "cp1252":
        with os.fdopen(reading_end, "rb") as printed:
            assert (b"\\u7070.png" if words == SEGMENT else b"regions") in printed.read()


def test_a_moved_picture_replaces_only_its_own_outputs():
    for day, red in (("mon", 150), ("tue", 220)):
        Path("in", day).mkdir()
        save_stripes(f"{day}/x.png", red)
        assert main(["segment", f"in/{day}", "-c", "3", "-o", "out"]) == 0
    Path("in").rename("photos")
    assert main(["segment", "photos/tue", "-c", "2", "-o", "out", "--overwrite"]) == 0
    found = {path.name: fz.read_labels(path).max() for path in Path("out").glob("*labels*")}
    assert found == {"x_labels.png": 2, "x_png_labels.png": 1}


def test_a_resumed_batch_keeps_its_classes():
    save_stripes("b.png", 170, 200)
    assert main(SEGMENT) == 0
    save_stripes("a.png", 200, 170)
    assert main(SEGMENT) == 1  # since b's outputs exist
    assert_array_equal(fz.read_labels("out/a_labels.png"), fz.read_labels("out/b_labels.png"))


def test_outputs_that_were_edited_elsewhere_are_kept():
    save_stripes("p.png")
    assert main([*SEGMENT, "--cutouts"]) == 0
    for name, status in (("p_cutout_1.png", 0), ("p_labels.png", 1)):
        PIL.Image.new("L", (30, 30), 7).save(Path("out", name))
        assert main([*SEGMENT, "--overwrite"]) == status
        assert fz.read_labels(Path("out", name)).max() == 7
