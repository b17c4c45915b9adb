"""The window inspector, the outlier figure and the noise figure."""

import numpy as np
import pytest
from figures import panels, played, shown, work_controls

import fuzzyseg_edu as fz
from fuzzyseg_edu import outliers
from fuzzyseg_edu.widgets.noise import Noise
from fuzzyseg_edu.widgets.outliers import Outliers
from fuzzyseg_edu.widgets.window import Window

NOISE = np.random.default_rng(0).random((12, 16, 6))


def row(view, name):
    return next([float(cell) for cell in cells] for first, *cells in view["table"] if first == name)


@pytest.mark.parametrize("space", ["rgb", "lab"])
@pytest.mark.parametrize("method", ["flicm", fz.methods.dflicm(beta=0.5, window=5)])
def test_a_window_reproduces_the_memberships(colour, method, space):
    mask = colour[..., 0] > 15
    result = fz.segment(colour, 3, method, mask=mask, color_space=space, tol=1e-8)
    figure = Window(result)
    shown(figure)
    for y, x in np.argwhere(mask)[::97].tolist():
        view = shown(figure, "Choose a pixel: Pick a pixel", x, y)
        expected = result.memberships[:, y, x]
        assert row(view, "with its neighbours") == pytest.approx(expected, abs=6e-4)
    y, x = np.argwhere(~mask)[0].tolist()
    assert "no memberships" in shown(figure, "Choose a pixel: Pick a pixel", x, y)["caption"]


def test_a_large_image_keeps_whole_windows_and_its_presets():
    result = fz.segment(fz.datasets.cells(520, noise=30).image[:, :40], 2, "flicm")
    figure = Window(result, {"between": (257, 13), "corner": (519, 39)})
    assert figure.values.size < result.labels.size / 2
    for event in [(), ("Pixel", 1), ("Choose a pixel: Pick a pixel", 21, 301)]:
        view = shown(figure, *event)
        expected = result.memberships[:, *figure.pixel]
        assert row(view, "with its neighbours") == pytest.approx(expected, abs=6e-4)
    assert "One row and column in 5" in view["caption"]


def test_the_presets_lie_inside_a_mask_that_thinning_misses():
    image = np.random.default_rng(0).random((300, 3))
    for mask in (np.indices(image.shape)[1] == 1, image > 0.5):
        result = fz.segment(image, 2, "flicm", mask=mask, max_iter=1, tol=0)
        assert all(mask[pixel] for pixel in Window(result).presets.values())


@pytest.mark.parametrize(
    ("method", "bright", "costs"),
    [
        ("flicm", [1], [81, 290]),
        ("flicm", [0, 1, 2], [160, 211]),
        ("dflicm", [0, 1, 2], [223, 212]),
    ],
)
def test_painting_gives_the_speck_and_the_line_of_the_chapters(method, bright, costs):
    result = fz.segment(10 * np.eye(3), 2, method, init=[1, 9], max_iter=0, tol=0)
    figure = Window(result, {"middle": (1, 1)})
    opening = shown(figure)
    for y, x in np.ndindex(3, 3):
        shown(figure, "Brush", 10 * (y == 1 and x in bright))
        view = shown(figure, "Paint a square", x, y)
    assert row(view, "cost") == costs
    assert row(view, "membership alone") == [0.012, 0.988]
    assert shown(figure, "Pixel", 0)["table"] == opening["table"]


@pytest.mark.parametrize(
    ("image", "c", "options"),
    [
        (NOISE[..., :2], 2, {}),
        (NOISE, 5, {"channel_axis": -1, "init": NOISE[0, :5]}),
        (np.ma.masked_greater(NOISE[..., 0], 0.8), 2, {}),
        ((60000 * NOISE[..., 0]).astype(np.uint16), 2, {}),
        (NOISE[:1, :, 0], 2, {}),
        (NOISE[..., 0] > 0.5, 2, {}),
        (np.ones((5, 5)), 1, {}),
    ],
)
@pytest.mark.parametrize("method", ["flicm", fz.methods.dflicm(window=7)])
def test_the_window_takes_unusual_images(image, c, options, method):
    work_controls(Window(fz.segment(image, c, method, max_iter=1, tol=0, **options)))


def test_the_window_refuses_what_it_cannot_show(grey):
    volume = fz.segment(NOISE, 2, "flicm", channel_axis=None, max_iter=1, tol=0)
    for result in (fz.segment(grey, 2), volume):
        with pytest.raises(ValueError, match="flicm or dflicm on a 2-D image"):
            Window(result)
    with pytest.raises(ValueError, match="not in an image"):
        Window(fz.segment(grey, 3, "flicm"), {"outside": (32, 0)})


def test_a_dragged_outlier_gets_the_scores_worked_by_hand():
    figure = Outliers([0, 1, 3, 4], [False, False, False, True], [2])
    shown(figure)
    caption = shown(figure, "The outlier", 10, 0.3)["caption"]
    assert "APD finds 1 of 1, with 0 false alarms, and gives the large point 2.93" in caption
    assert caption.endswith("3.30.")
    assert shown(figure, "Threshold", 3)["caption"].startswith("With K = 2: APD finds 0 of 1")


def test_thinning_keeps_a_rare_outlier_and_needs_no_tree():
    X = np.random.default_rng(0).normal(size=(3000, 3))
    figure = Outliers(X, np.arange(3000) == 7)
    assert np.array_equal(figure.X[-1], X[7])
    assert len(figure.X) <= outliers.MOST_WITHOUT_TREE
    assert "one sample in 10" in shown(figure)["caption"]


@pytest.mark.parametrize(
    "X", [np.arange(9), np.ones((9, 2)), NOISE[0, :9], np.ma.masked_equal(np.arange(9), 2)]
)
@pytest.mark.parametrize("n_outliers", [0, 2])
def test_the_outlier_figure_takes_unusual_tables(X, n_outliers):
    assert len(work_controls(Outliers(X, np.arange(9) < n_outliers, thresholds=[2]))) >= 2


@pytest.mark.parametrize(("n_known", "n_neighbors"), [(8, [2]), (9, [9])])
def test_the_outlier_figure_refuses_what_does_not_fit(n_known, n_neighbors):
    with pytest.raises(ValueError, match="one True or False for each sample"):
        Outliers(np.arange(9), np.ones(n_known), n_neighbors)


def test_sorting_finds_the_same_neighbours_as_the_tree(monkeypatch):
    X = NOISE.reshape(-1, 6)
    by_sorting = fz.outlier_scores(X)
    monkeypatch.setattr(outliers, "MOST_WITHOUT_TREE", 0)
    np.testing.assert_allclose(by_sorting, fz.outlier_scores(X))


@pytest.mark.parametrize("mixed", [False, True])
def test_the_noise_figure_gives_the_librarys_pixels_and_scores(mixed):
    figure = Noise("fcm", "fcm_s2", noise=12.5, mixed=mixed)
    spoil, level = (fz.datasets.mixed_noise, 0.125) if mixed else (fz.datasets.gaussian_noise, 12.5)
    image = spoil(figure.clean, level)
    assert np.array_equal(figure.noisy_image(), image)
    shown(figure)
    caption = shown(figure, "α", 1.3)["caption"]
    labels = fz.segment(image, 2, fz.methods.fcm_s2(1.3)).labels
    right, thin = (f(figure.truth, labels) for f in (fz.metrics.accuracy, fz.metrics.thin_accuracy))
    assert f"FCM_S2 gets {right:.1%} right, and {thin:.1%} on thin lines." in caption


def test_a_curve_holds_only_the_runs_at_the_present_noise():
    figure = Noise("fcm_s1", noise=45, alpha=0)
    work_controls(figure)
    assert len(panels(played(figure)[-1])[-1]["data"][-1]["x"]) == 10
    assert panels(shown(figure, "Noise σ", 20))[-1]["data"][-1]["x"] == [16]


@pytest.mark.parametrize("methods", [(), ("flicn",), ("fcm",) * 4])
def test_the_noise_figure_needs_one_to_three_known_methods(methods):
    with pytest.raises(ValueError, match="one to three"):
        Noise(*methods)
