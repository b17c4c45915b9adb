from io import BytesIO

import ipywidgets as W
import numpy as np
import oracles
import PIL.Image
import pytest

import fuzzyseg_edu as fz
from fuzzyseg_edu import display, pictures, widgets
from fuzzyseg_edu.widgets.iterations import moments

RNG = np.random.default_rng(0)
NOISE = RNG.random((12, 16, 6))
IMAGES = {
    "two bands": lambda: fz.segment(NOISE[..., :2], 2),
    "six bands": lambda: fz.segment(NOISE, 2, fz.methods.fcm(1.1), channel_axis=-1),
    "masked": lambda: fz.segment(np.ma.masked_greater(NOISE[..., 0], 0.8), 2),
    "volume": lambda: fz.segment(NOISE, 2, channel_axis=None),
    "one row": lambda: fz.segment(NOISE[:1, :, 0], 2),
    "one column": lambda: fz.segment(NOISE[:, :1, 0], 2),
    "binary": lambda: fz.segment(NOISE[..., 0] > 0.5, 2),
    "constant": lambda: fz.segment(np.ones((5, 5)), 1),
    "huge constant": lambda: fz.segment(np.full((4, 4), 1e20), 1),
    "subnormal": lambda: fz.segment([[0, 5e-324], [0.5, 1]], 2),
    "wide, three clusters": lambda: fz.segment(NOISE[:6, :, 0], 3, max_iter=1, tol=0),
    "no iterations": lambda: fz.segment(NOISE[..., 0], 2, max_iter=0, tol=0),
    "twelve clusters": lambda: fz.segment(NOISE[..., 0], 12, max_iter=1, tol=0),
}


def descendants(widget):
    for child in getattr(widget, "children", ()):
        yield child
        yield from descendants(child)


def is_png(data):
    return PIL.Image.open(BytesIO(data)).format == "PNG"


@pytest.mark.parametrize("kind", IMAGES)
def test_every_view_takes_unusual_images(kind):
    result = IMAGES[kind]()
    assert is_png(result._repr_png_())
    for player in (
        widgets.iteration_player(result, half_steps=1),
        widgets.fuzzifier_explorer(result, [1.5]),
        widgets.pixel_inspector(result),
    ):
        assert is_png(player._repr_mimebundle_()["image/png"])
        assert not any(" nan" in " ".join(frame.words) for frame in player.frames)


@pytest.mark.parametrize("p", [1, 2, 3])
def test_tables_have_a_player(p):
    result = fz.cluster(NOISE[..., :p].reshape(-1, p), 2, max_iter=2, tol=0)
    assert [frame.words.label for frame in fz.explore(result).frames] == ["0", "½", "1", "1½", "2"]
    assert is_png(result._repr_png_())


def test_half_steps_show_the_objective_between_the_two_updates():
    X, start = np.array([[0.0], [2], [4], [5]]), np.array([[1.0], [3]])
    result = fz.cluster(X, 2, init=start)
    shown = moments(result, half_steps=2)
    U, w = oracles.memberships(X, start, 2), np.ones(4)
    halfway = oracles.objective(X, U, oracles.centers(X, U, w, 2), w, 2)
    assert shown[1].objective == pytest.approx(halfway)
    assert (np.diff([moment.objective for moment in shown]) < 0).all()
    assert shown[-1].t == result.n_iter


def test_every_frame_is_a_new_picture(grey):
    result = fz.segment(grey, 3, init=[20, 35, 60])
    truth = fz.datasets.shapes(32).truth
    for player in (
        fz.explore(result),
        widgets.fuzzifier_explorer(result),
        widgets.pixel_inspector(result),
        widgets.score_explorer(
            truth.astype(float).tolist(), {"right": truth, "FCM": result.labels}
        ),
        widgets.validity_explorer([fz.segment(grey, c) for c in (2, 3)]),
    ):
        assert len({frame.picture for frame in player.frames}) == len(player.frames) > 1


def test_the_inspector_shows_the_arithmetic_and_reaches_any_pixel():
    result = fz.segment([[0, 2], [4, 5]], 2, init=[1, 3], max_iter=0, tol=0)
    player = widgets.pixel_inspector(result, {"corner": (0, 0)})
    assert "1 / 1.111 = 0.900" in player.frames[0].html()
    row, column = (w for w in descendants(player) if isinstance(w, W.IntSlider))
    *_, page = (w for w in descendants(player) if isinstance(w, W.HTML))
    assert "= 0.800" in page.value
    row.value, column.value = 0, 0
    assert page.value == player.frames[0].html()


def test_the_site_gets_no_control_that_needs_a_kernel(grey, monkeypatch):
    monkeypatch.setenv("FUZZYSEG_STATIC", "1")
    player = widgets.pixel_inspector(fz.segment(grey, 3))
    assert not any(isinstance(w, W.IntSlider) for w in descendants(player))


def test_names_stay_text():
    name, truth = '<b>"&', np.eye(4, dtype=int)
    page = widgets.score_explorer(truth, {name: truth}).frames[0].html()
    for html in (page, display.html_table([name], [[name]])):
        assert "<b>" not in html
        assert "&lt;b&gt;&quot;&amp;" in html


def test_classes_keep_distinct_colours():
    colours = pictures.class_colors(255)
    assert len(np.unique(colours, axis=0)) == 255
    assert (pictures.class_colors(3) == colours[:3]).all()


@pytest.mark.filterwarnings("ignore::fuzzyseg_edu.ConvergenceWarning")
@pytest.mark.parametrize("name", fz.METHODS)
def test_every_method_can_be_explored(grey, colour, name):
    cases = [(colour, {"mask": colour[..., 0] < 230}), (grey, {})]
    if name not in ("sffcm", "isa_amfr", "regions"):
        cases.append((np.stack([grey] * 3), {"channel_axis": None}))
    for image, options in cases:
        result = fz.segment(image, 2, name, max_iter=1, tol=0, **options)
        assert is_png(result._repr_png_())
        assert len({frame.picture for frame in fz.explore(result).frames}) >= 2


@pytest.mark.parametrize("method", ["flicm", fz.methods.dflicm(beta=0.5, window=5)])
def test_the_window_inspector_reproduces_the_memberships(grey, method):
    result = fz.segment(grey, 3, method, mask=grey > 35, tol=1e-9)
    pixels = {"corner": (0, 0), "edge": (3, 9)}
    for frame, pixel in zip(
        widgets.window_inspector(result, pixels).frames, pixels.values(), strict=True
    ):
        for u in result.memberships[:, *pixel]:
            assert f">{u:.3f}<" in frame.words.markup
    assert len(widgets.window_inspector(result).frames) == 3


def test_the_sweep_reports_each_results_scores():
    scene = fz.datasets.cloth(size=64, wear=0)
    steps = {
        str(a): {"Image": scene.image, "S2": fz.segment(scene.image, 2, fz.methods.fcm_s2(a))}
        for a in (0, 9)
    }
    kept, lost = (
        frame.words.caption for frame in widgets.sweep_explorer(scene.truth, "α", steps).frames
    )
    assert kept == "Accuracy: 100.0% for S2. Accuracy on thin lines: 100.0% for S2."
    assert "100.0" not in lost


def test_the_outlier_explorers_count_what_they_flag(colour):
    x = [*range(20), 100]
    frames = widgets.outlier_explorer(x, np.arange(21) == 20, [3], [2, 1000]).frames
    assert "APD finds 1 of 1, with 0 false alarms" in frames[0].words.caption
    assert "APD finds 0 of 1" in frames[1].words.caption
    (frame,) = widgets.outlier_map_explorer(colour, [4], [1.5]).frames
    assert f" {np.sum(fz.outlier_map(colour, 4) > 1.5)} of 2,400" in frame.words.caption


def test_the_explorers_adapt_to_small_or_masked_input():
    assert len(widgets.outlier_explorer(np.arange(9), np.arange(9) > 7, thresholds=[2]).frames) == 3
    assert len(widgets.outlier_map_explorer(NOISE[:5, :5, 0], thresholds=[2]).frames) == 2
    scene = fz.datasets.cloth(size=64)
    broad = fz.segment(scene.image, 2, mask=~fz.metrics.thin_pixels(scene.truth))
    (frame,) = widgets.sweep_explorer(scene.truth, "x", {"0": {"FCM": broad}}).frames
    assert "thin" not in frame.words.caption
    with pytest.raises(ValueError, match="same titles"):
        widgets.sweep_explorer(scene.truth, "x", {"0": {"FCM": broad}, "1": {"FCM": scene.image}})


@pytest.mark.parametrize("raised", ["", "1"])
def test_the_playground_says_when_its_server_may_refuse_a_large_upload(grey, monkeypatch, raised):
    monkeypatch.setenv("FUZZYSEG_LARGE_UPLOADS", raised)
    texts = [str(getattr(child, "value", "")) for child in fz.widgets.playground(grey).children]
    assert any("10 MB" in text for text in texts) == (not raised)
