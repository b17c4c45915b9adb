"""The figures of sweeps, validity indices and scores, and the playground."""

import pickle
import subprocess
import sys
from base64 import b64decode
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pytest
from figures import played, shown, work_controls
from numpy.testing import assert_array_equal

import fuzzyseg_edu as fz
from fuzzyseg_edu import metrics, widgets
from fuzzyseg_edu.widgets.playing import NEED_SCIPY

METHODS = [*fz.METHODS]
WITHOUT_SCIPY = """
import pickle, sys
sys.modules |= dict.fromkeys(["scipy", "skimage", "PIL", "matplotlib", "ipywidgets"])
board, scores = pickle.load(sys.stdin.buffer)
scores.respond()
assert "use a notebook" in scores.respond("Paint", 3, 3)["view"]["caption"]
(menu,) = (c for c in board.respond()["view"]["controls"] if c["label"] == "Method")
for at, name in enumerate(menu["options"]):
    reply = board.respond("Method", at)
    assert reply["view"]["caption"].startswith(name) and not reply["problem"], reply["problem"]
"""


def controls(view):
    return {control["label"]: control for control in view["controls"]}


def opened(image):
    board = widgets.playground(image).figure
    shown(board)
    return board


def test_the_sweep_reports_each_results_scores():
    scene = fz.datasets.cloth(size=64, wear=0)
    steps = {
        str(a): {"Image": scene.image, "S2": fz.segment(scene.image, 2, fz.methods.fcm_s2(a))}
        for a in (0, 9)
    }
    figure = widgets.sweep_explorer(scene.truth, "α", steps, first=1).figure
    lost, kept = (view["caption"] for view in work_controls(figure))
    assert kept == "α: 0. Accuracy: 100.0% for S2. Accuracy on thin lines: 100.0% for S2."
    assert f"{metrics.accuracy(scene.truth, steps['9']['S2'].labels):.1%}" in lost
    shown(figure)
    assert shown(figure, "Choose a value: Accuracy", 0.3, 50)["caption"] == kept


def test_the_sweep_adapts_to_a_mask_and_refuses_unlike_steps():
    scene = fz.datasets.cloth(size=64)
    broad = fz.segment(scene.image, 2, mask=~metrics.thin_pixels(scene.truth))
    steps = {"0": {"FCM": broad}}
    assert "thin" not in shown(widgets.sweep_explorer(scene.truth, "x", steps).figure)["caption"]
    with pytest.raises(ValueError, match="same titles"):
        widgets.sweep_explorer(scene.truth, "x", steps | {"1": {"FCM": scene.image}})
    with pytest.raises(ValueError, match="first must be"):
        widgets.sweep_explorer(scene.truth, "x", steps, first=1)


def test_the_indices_are_the_librarys(colour):
    results = [fz.segment(colour, c, mask=colour[..., 0] < 230) for c in (2, 3, 5)]
    values = [metrics.validity_indices(result) for result in results]
    views = work_controls(widgets.validity_explorer(results).figure)
    for view, own in zip(views, values, strict=True):
        assert {row[0]: row[1] for row in view["table"][1:]} == {
            name: f"{value:.4g}" for name, value in own.items()
        }
    for name, at in metrics.preferred(values).items():
        assert name in views[at]["caption"]
    with pytest.raises(ValueError, match="at least one"):
        widgets.validity_explorer([])


def test_the_indices_take_infinite_values_one_count_and_volumes(grey):
    clean = fz.choose_n_clusters(fz.datasets.five_regions(32).image)
    assert np.isinf(clean.curves["PBM"][-1])
    assert "PBM" in work_controls(fz.explore(clean).figure)[-1]["caption"]
    work_controls(fz.explore(fz.choose_n_clusters(np.eye(4))).figure)
    volume = fz.choose_n_clusters(np.stack([grey] * 3), (2, 3), channel_axis=None)
    assert work_controls(fz.explore(volume).figure)[0]["rows"][0][0]["title"] == "Middle slice"


def test_painting_changes_a_copy_and_its_scores():
    truth = np.repeat([[0, 0, 1, 1, 1]], 4, axis=0)
    figure = widgets.score_explorer(truth.astype(float).tolist(), {"<b>": 1 - truth}).figure
    perfect = work_controls(figure)[0]["caption"]
    assert perfect.startswith("<b>: accuracy 1.00, IoU 1.00")
    shown(figure)
    shown(figure, "Brush", 2)
    caption = shown(figure, "Paint", 0.2, 2.9)["caption"]
    assert caption.startswith("Your painting: accuracy 0.95, IoU 0.94")  # 19/20, and (7/8 + 1)/2
    expected = 1 - truth
    expected[3, 0] = 2
    assert figure.scores["Your painting"] == metrics.scores(truth, expected)
    assert shown(figure, "Segmentation", 0)["caption"] == perfect


def test_scores_take_large_and_masked_labels():
    truth = fz.datasets.shapes(420).truth.astype(int)
    truth[:50] = -1
    labels = np.roll(truth, 7, axis=1)
    figure = widgets.score_explorer(truth, {"shifted": labels}).figure
    assert figure.scores["shifted"] == metrics.scores(truth, labels)
    shown(figure)
    assert "thinned copy" in shown(figure, "Paint", 0, 0)["caption"]
    with pytest.raises(ValueError, match="one 2-D truth"):
        widgets.score_explorer(truth, {})


def test_the_playground_previews_an_upload_and_downloads_it_whole(grey, tmp_path):
    board, photo = opened(grey), fz.datasets.photo("coffee")
    shown(board, "Upload a picture", fz.Image(photo, file_name="<b>cup.png"))
    for event in ("Method", METHODS.index("fcm_s1")), ("Clusters c", 2), ("Colour space", 1):
        shown(board, *event)
    caption = shown(board, "alpha", "1.5")["caption"]
    assert "A preview of 300 × 200 pixels, from 600 × 400" in caption
    name, url = shown(board, "Run at full size")["download"]
    assert name == "<b>cup_segmented.zip"
    archive = ZipFile(BytesIO(b64decode(url.partition(",")[2])))
    expected = fz.segment(photo, 2, fz.methods.fcm_s1(1.5), color_space="lab").labels
    assert_array_equal(fz.read_labels(archive.extract("<b>cup_labels.png", tmp_path)), expected)
    assert shown(board, "Clusters c", 3)["download"] is None


def test_the_playground_opens_each_method_with_its_defaults(colour):
    board = opened(colour)
    work_controls(board)
    for at, method in enumerate(fz.METHODS.values()):
        shown(board, "Method", at)
        assert board.segmented(board.preview).method.options == method().options


def test_whatever_the_playground_refuses_can_be_mended(colour):
    board = opened(colour)
    before, refused = shown(board), shown(board, "m", "<soft>")
    assert "greater than 1, not '<soft>'" in refused["caption"]
    assert controls(refused)["m"]["value"] == "<soft>"
    assert refused["rows"][0][0] == before["rows"][0][0]
    assert "not '<soft>'" in board.respond("Run at full size")["problem"]
    assert shown(board, "m", "auto") == before
    assert board.respond("Upload a picture", fz.Image(np.zeros((0, 4))))["problem"]
    assert shown(board) == before
    shown(board, "Method", METHODS.index("pcm"))
    assert "Warning: Centres merged" in shown(board, "Clusters c", 12)["caption"]
    shown(board, "Method", 0)
    shown(board, "Colour space", 1)
    bands = shown(board, "Upload a picture", fz.Image(np.dstack([colour, colour]), None, -1))
    assert bands["caption"].startswith("fcm(")
    assert "Colour space" not in controls(bands)


def test_the_playground_previews_a_volume_as_a_volume(grey):
    board = opened(fz.Image(np.stack([grey] * 6), channel_axis=None))
    assert "not a volume" in shown(board, "Method", METHODS.index("sffcm"))["caption"]
    shown(board, "Method", METHODS.index("flicm"))
    caption = shown(board, "spacing", "2, 1, 1")["caption"]
    assert caption.startswith("flicm(")
    assert "32 × 32 × 6 pixels. This is its middle slice" in caption


def test_the_site_gets_only_a_preview_and_what_numpy_can_run(colour, monkeypatch):
    monkeypatch.setenv("FUZZYSEG_STATIC", "1")
    large = opened(np.tile(colour, (40, 40, 1)))
    assert len(pickle.dumps(large)) < 1_500_000 < 1600 * colour.size
    board = opened(colour)
    offered = controls(played(board)[0])
    assert "Run at full size" not in offered
    assert set(offered["Method"]["options"]) == set(METHODS) - set(NEED_SCIPY)
    assert offered["Colour space"]["options"] == ["rgb", "grey"]
    scores = widgets.score_explorer(np.eye(8, dtype=int), {"same": np.eye(8, dtype=int)}).figure
    program = [sys.executable, "-c", WITHOUT_SCIPY]
    subprocess.run(program, input=pickle.dumps((board, scores)), check=True)
