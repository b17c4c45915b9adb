"""The figures of intuitionistic and interval type-2 clustering."""

import pickle

import numpy as np
import pytest
from figures import played, shown, work_controls
from numpy.testing import assert_allclose

import fuzzyseg_edu as fz
from fuzzyseg_edu.display import vector_text
from fuzzyseg_edu.methods import ait2ifcm, it2fcm
from fuzzyseg_edu.widgets.intervals import Intervals
from fuzzyseg_edu.widgets.peaks import PeakStart
from fuzzyseg_edu.widgets.uncertain import Footprint, Lift, Switch

NOISE = np.random.default_rng(0).random((12, 16, 6))
FIVE = [1, 2, 4, 7, 9], [1, 3, 6, 3, 1], [5, 8, 10, 8, 5]
IMAGES = {
    "colour": NOISE[..., :3],
    "16 bits": (60000 * NOISE[..., 0]).astype(np.uint16),
    "six bands": fz.Image(NOISE, channel_axis=-1),
    "volume": fz.Image(NOISE, channel_axis=None),
    "masked": np.ma.masked_invalid(np.where(NOISE[..., 0] > 0.8, np.nan, NOISE[..., 0])),
    "one row": NOISE[:1, :, 0],
    "binary": NOISE[..., 0] > 0.5,
}


def test_the_lift_gives_the_hand_calculation():
    figure = Lift()
    work_controls(figure)
    shown(figure)
    caption = shown(figure, "Yager's α", 0.5)["caption"]
    assert "t = 0.04 has r = 0.64 and π = 0.32" in caption
    assert f"counts {np.sqrt(13):.2f} times" in caption
    shown(figure, "Value t", 0.7, 0)
    assert (
        "r = 0.30 and π = 0.00. A small step from it counts 1.00"
        in (shown(figure, "Yager's α", 1)["caption"])
    )


def test_the_footprint_is_as_wide_as_the_fuzzifiers_disagree():
    figure, ratio = Footprint([0, 10]), np.linspace(0, 1, 1000)
    widest = (1 / (1 + ratio**2) - 1 / (1 + ratio)).max()
    assert f"is {widest:.2f}." in shown(figure)["caption"]
    assert "no width" in shown(figure, "m₂", 2)["caption"]
    for centers in ([60, 130, 220], [5], [3, 3]):
        work_controls(Footprint(centers))
    with pytest.raises(ValueError, match="finite"):
        Footprint([0, np.nan])


def test_the_switch_gives_the_hand_calculation():
    figure = Switch(*FIVE)
    captions = [view["caption"] for view in work_controls(figure)]
    assert ["lowest" in caption for caption in captions] == [q == 2 for q in range(6)]
    shown(figure)
    assert f"{91 / 27:.4g}. The value 4 lies above" in shown(figure, "Switch", 5, 0)["caption"]
    assert f"{75 / 23:.4g}. This is the lowest" in shown(figure, "Switch", 3, 0)["caption"]
    fixed = Switch([0.1, 0.2, 0.7], [0.3] * 3, [0.3] * 3)
    assert all("lowest" in view["caption"] for view in played(fixed))


@pytest.mark.parametrize(
    "given",
    [
        ([2, 1], [1, 1], [2, 2]),
        ([1, 2], [3, 1], [2, 2]),
        ([1, 2], [0, 1], [2, 2]),
        ([1, 2], [1], [2, 2]),
        ([1, np.inf], [1, 1], [2, 2]),
    ],
)
def test_the_switch_refuses_unsound_pulls(given):
    with pytest.raises(ValueError, match="rising values"):
        Switch(*given)


@pytest.mark.parametrize("value_range", [None, (0, 300)])
def test_the_peak_figure_shows_the_librarys_start(value_range):
    image = fz.datasets.moon().image
    figure = PeakStart(image, 3, value_range=value_range)
    shown(figure)
    for s in (0.5, 3.3, 64):
        start = fz.histogram_peaks(image, 3, s, value_range)
        caption = shown(figure, "Smoothing s", s)["caption"]
        assert f"give {start.n_paired} of" in caption
        assert all(vector_text(center) in caption for center in start.centers)
        assert "sample" not in caption


def test_the_peak_figure_samples_a_large_picture():
    figure = PeakStart(np.random.default_rng(0).integers(256, size=(600, 600, 3), dtype="u1"), 3)
    assert "a sample of the pixels" in shown(figure)["caption"]
    assert len(pickle.dumps(figure)) < 4e6


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_clusters": 3}, "Cannot make 3 clusters"),
        ({"n_clusters": 0}, "n_clusters"),
        ({"n_clusters": 2, "widths": [-1]}, "smoothing"),
        ({"n_clusters": 2, "value_range": (0, 0.5)}, "do not fit"),
    ],
)
def test_the_peak_figure_refuses_what_the_library_does(options, message):
    with pytest.raises(ValueError, match=message):
        PeakStart(np.eye(4), **options)


@pytest.mark.parametrize("kind", IMAGES)
def test_unusual_images(kind):
    work_controls(PeakStart(IMAGES[kind], 2, widths=(0, 4, 4, 100)))
    work_controls(Intervals(fz.segment(IMAGES[kind], 2, ait2ifcm(stop="index"))))


@pytest.mark.parametrize("p", [1, 3])
def test_a_table_has_intervals(p):
    work_controls(Intervals(fz.cluster(NOISE[..., :p].reshape(-1, p), 2, it2fcm(2, 2))))


def test_the_intervals_and_the_refused_step_are_the_librarys(colour):
    stopped = fz.segment(colour, 4, ait2ifcm(stop="index"))
    longer = fz.segment(colour, 4, "ait2ifcm", max_iter=stopped.n_iter + 1, tol=0)
    figure = Intervals(stopped)
    assert_allclose(figure.index, [note.f_api for note in longer.history.notes])
    assert_allclose(figure.centers[-1], longer.centers)
    *_, last, refused = (view["caption"] for view in played(figure))
    widths = (stopped.details.upper - stopped.details.lower).max(axis=0)
    assert f"This is the result. The widest membership interval is {widths.max():.3f}" in last
    assert_allclose(figure.widths[stopped.n_iter], 255 * widths / widths.max(), atol=0.51)
    assert "refused" in refused
    with pytest.raises(ValueError, match="no intervals"):
        Intervals(fz.segment(colour, 2))
