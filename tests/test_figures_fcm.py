"""The figures of plain FCM, and the replay of any method."""

from io import BytesIO

import numpy as np
import oracles
import PIL.Image
import pytest
from figures import played, shown, work_controls

import fuzzyseg_edu as fz
from fuzzyseg_edu import widgets
from fuzzyseg_edu.widgets.iterations import Iterations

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


def is_png(data):
    return PIL.Image.open(BytesIO(data)).format == "PNG"


@pytest.mark.parametrize("kind", IMAGES)
def test_every_figure_takes_unusual_images(kind):
    result = IMAGES[kind]()
    assert is_png(result._repr_png_())
    for widget in (
        widgets.iteration_player(result, half_steps=1),
        widgets.fuzzifier_explorer(result, [1.5]),
        widgets.pixel_inspector(result),
        widgets.variant_player(result),
    ):
        assert is_png(widget.still())
        assert not any(" nan" in view["caption"] for view in work_controls(widget.figure))


@pytest.mark.parametrize("p", [1, 2, 3])
@pytest.mark.parametrize("method", ["fcm", "pcm"])
def test_tables_have_a_figure(p, method):
    result = fz.cluster(NOISE[..., :p].reshape(-1, p), 2, method, max_iter=2, tol=0)
    assert len({view["caption"] for view in work_controls(fz.explore(result).figure)}) > 2
    assert is_png(result._repr_png_())


def test_each_half_step_is_one_update():
    X, w = np.array([[0.0], [2], [4], [5]]), np.ones(4)
    figure = fz.explore(fz.cluster(X, 2, init=[[1.0], [3]])).figure
    shown(figure)
    shown(figure, "Centre 1", 4.5, 0)
    shown(figure, "Fuzzifier m", 3)
    U = oracles.memberships(X, np.array([[1], [4.5]]), 3)
    V = oracles.centers(X, U, w, 3)
    for memberships in (U, oracles.memberships(X, V, 3)):
        caption = shown(figure, "Half step")["caption"]
        assert f"J = {oracles.objective(X, memberships, V, w, 3):.6g}." in caption
    assert "The start" in shown(figure, "Restart")["caption"]
    assert figure.V.tolist() == [[1], [4.5]]


@pytest.mark.parametrize("options", [{}, {"color_space": "lab"}, {"method": "enfcm"}])
def test_play_ends_where_the_result_did(colour, options):
    result = fz.segment(colour, 3, **options)
    figure = fz.explore(result).figure
    assert "has converged" in played(figure)[-1]["caption"]
    np.testing.assert_allclose(figure.V, result.history.centers[-1], atol=0.01)
    assert (np.diff([moment.objective for moment in figure.path]) < 1e-6).all()


def test_a_large_picture_is_summarised_and_says_so():
    result = fz.segment(fz.datasets.photo("coffee"), 4)
    figure = fz.explore(result).figure
    assert "For speed" in played(figure)[-1]["caption"]
    np.testing.assert_allclose(figure.V, result.centers, atol=2)


def test_a_centre_is_dragged_within_the_plane_of_the_cloud(colour):
    figure = Iterations(fz.segment(colour, 3))
    before = figure.V[0]
    shown(figure)
    view = shown(figure, "Centre 0", 10, -5)
    handle = view["rows"][1][0]["handles"][0]
    assert (handle["x"], handle["y"]) == pytest.approx((10, -5))
    assert (figure.V[0] - before) @ np.cross(*figure.cloud.basis.T) == pytest.approx(0, abs=1e-9)


def test_a_picture_that_cannot_be_segmented_leaves_the_figure_as_it_was(grey):
    figure = Iterations(fz.segment(grey, 3))
    before = shown(figure)
    reply = figure.respond("Your own picture…", fz.Image(np.zeros((4, 4))))
    assert "Cannot make 3 clusters" in reply["problem"]
    assert shown(figure) == before


def test_the_inspector_shows_the_arithmetic_and_reaches_any_pixel():
    result = fz.segment([[0, 2], [4, 5]], 2, init=[1, 3], max_iter=0, tol=0)
    figure = widgets.pixel_inspector(result, {"corner": (0, 0)}).figure
    assert shown(figure)["table"][1:3] == [
        ["0", "1", "1", "1", "0.900"],
        ["1", "3", "9", "0.1111", "0.100"],
    ]
    assert shown(figure, "Choose a pixel: Image", 1.2, 0.9)["table"][2][-1] == "0.800"
    large = np.arange(500 * 3).reshape(500, 3)  # of which the picture shows every third row
    figure = widgets.pixel_inspector(fz.segment(large, 2), {"top": (0, 0)}).figure
    shown(figure)
    assert "x = 1203," in shown(figure, "Row", 401)["caption"]
    with pytest.raises(ValueError, match="not in an image"):
        widgets.pixel_inspector(result, {"far": (0, 2)})


def test_the_fuzzifier_figure_reruns_fcm(grey):
    result = fz.segment(grey, 3)
    figure = widgets.fuzzifier_explorer(result).figure
    shown(figure)
    rerun = fz.segment(grey, 3, fz.methods.fcm(m=4.35), init=result.centers)
    caption = shown(figure, "Fuzzifier m", 4.35)["caption"]
    assert f"averages {rerun.memberships.max(axis=0).mean():.3f}" in caption
    assert f"{np.mean(rerun.labels != result.labels):.2%} of the labels" in caption
    with pytest.raises(ValueError, match="use explore"):
        widgets.fuzzifier_explorer(fz.segment(grey, 3, "flicm"))


def test_a_replay_ends_with_the_results_labels_and_memberships(grey):
    result = fz.segment(grey, 3, "flicm")
    figure = fz.explore(result).figure
    played(figure)
    shares = ", ".join(f"{u:.2f}" for u in result.memberships[:, 9, 3])
    assert shares in shown(figure, "Choose a pixel: Labels", 3, 9)["caption"]
    assert (figure.labels[result.n_iter] == result.labels).all()


@pytest.mark.filterwarnings("ignore::fuzzyseg_edu.ConvergenceWarning")
@pytest.mark.parametrize("name", fz.METHODS)
def test_every_method_can_be_explored(grey, colour, name):
    cases = [(colour, {"mask": colour[..., 0] < 230}), (grey, {})]
    if name not in ("sffcm", "isa_amfr", "regions"):
        cases.append((np.stack([grey] * 3), {"channel_axis": None}))
    for image, options in cases:
        result = fz.segment(image, 2, name, max_iter=2, tol=0, **options)
        assert is_png(result._repr_png_())
        assert len({view["caption"] for view in played(fz.explore(result).figure)}) >= 2
