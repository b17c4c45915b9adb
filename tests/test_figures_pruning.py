"""The figures of feature pruning and of ``robust``'s templates."""

import numpy as np
import pytest
from figures import panels, played, shown, work_controls
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_iris

import fuzzyseg_edu as fz
from fuzzyseg_edu.methods import feature_reduction, isa_amfr, robust

IRIS = load_iris().data
RANDOM = np.random.default_rng(0).random


def assert_shows(figure, result):
    """The same weights at each iteration, and the same labels, whatever the clusters' numbers."""
    run, used = figure.run, figure.run.dropped_at > 0
    offered = np.array([note.offered for note in result.history.notes])
    assert_allclose(np.sort(run.offered[..., used], axis=1), np.sort(offered, axis=1), atol=1e-9)
    assert fz.metrics.accuracy(result.labels, run.labels(run.last)[figure.index]) == 1


@pytest.mark.parametrize(
    ("event", "options"),
    [
        ((), {}),
        (("Scaling", 1), {"scaling": "0-1"}),
        (("Threshold factor", 2), {"threshold_factor": 2}),
        (("Threshold factor", 0), {"prune": False}),
        (("Use texture", False), {"groups": ["colour", "edge", "position"]}),
        (("Leave out", 12), {"groups": ["colour", "texture", "position"]}),
    ],
)
def test_each_control_gives_the_librarys_run(colour, event, options):
    figure = fz.widgets.pruning_explorer(colour, 3, seeds=60).figure
    shown(figure)
    shown(figure, *event)
    assert_shows(figure, fz.segment(colour, 3, isa_amfr(seeds=60, **options)))


def test_buttons_for_groups_and_noise(colour):
    groups = {"Colour": ["colour"], "All": fz.features.GROUPS}
    figure = fz.widgets.pruning_explorer(colour, 3, groups, noise=(2, 0), seeds=60).figure
    assert "The start. Features left: 5 of 16" in shown(figure)["caption"]
    assert panels(shown(figure, "Choose a feature", 0.1, -15.5))[2]["title"] == "“noise 2”"
    shown(figure, "Noise features", 1)
    assert_shows(figure, fz.segment(colour, 3, isa_amfr(seeds=60, groups=["colour"])))


def test_a_tables_scalings_and_noise_give_the_librarys_runs():
    figure = fz.explore(fz.cluster(IRIS, 3, "feature_reduction")).figure
    shown(figure)
    for at, scaling in enumerate([None, "1-2", "0-1"]):
        shown(figure, "Scaling", at)
        assert_shows(figure, fz.cluster(IRIS, 3, feature_reduction(scaling=scaling)))
    shown(figure, "Noise features", 1)
    padded = np.column_stack([IRIS, np.random.default_rng(0).normal(size=150)])
    assert_shows(figure, fz.cluster(padded, 3, feature_reduction(scaling="0-1")))


def test_it_opens_on_the_results_own_run_and_returns_to_it():
    frame = load_iris(as_frame=True).data.rename(columns={"sepal width (cm)": "<b>$\\x$</b>"})
    result = fz.cluster(frame, 3, isa_amfr(random_weights=True), init="random", rng=3)
    figure = fz.explore(result).figure
    captions = [view["caption"] for view in played(figure)]
    assert any("Dropped now" in text and "<b>$\\x$</b>" in text for text in captions)
    assert "2 of 4. The run has converged." in captions[-1]
    shown(figure, "Scaling", 2)
    assert np.mean(figure.run.labels(-1) == result.labels) > 0.8  # the classes keep their colours
    shown(figure, "Scaling", 0)
    assert_array_equal(figure.run.labels(-1), result.labels)


def test_with_no_feature_left_it_says_so():
    figure = fz.explore(fz.cluster(IRIS[:, 2:], 3, "isa_amfr")).figure
    shown(figure)
    shown(figure, "Use feature 0", False)
    assert "switch one on" in figure.respond("Use feature 1", False)["problem"]
    assert "1 of 2" in shown(figure, "Use feature 0", True)["caption"]


@pytest.mark.filterwarnings("ignore::fuzzyseg_edu.ConvergenceWarning")
@pytest.mark.parametrize(
    "make",
    [
        lambda x: fz.segment(x, 2, isa_amfr(seeds=30), mask=x[..., 0] > 60),
        lambda x: fz.segment(x[..., 0] / 255, 1, isa_amfr(seeds=30, scaling="0-1")),
        lambda x: fz.segment(x, 9, isa_amfr(seeds=30, select_first=True)),
        lambda x: fz.segment(x, 2, "feature_reduction", sample_weight=x[..., 1], max_iter=0),
        lambda x: fz.segment(x.astype("u2") * 200, 2, "feature_reduction", channel_axis=None),
        lambda x: fz.segment(
            x, 2, "feature_reduction", channel_axis=None, mask=np.indices(x.shape)[0] < 5
        ),
        lambda x: fz.cluster(IRIS[:, 2], 2, "isa_amfr"),
        lambda x: fz.cluster(IRIS, 2, "isa_amfr", mask=IRIS[:, 0] > 5),
        lambda x: fz.cluster(RANDOM((60, 50)), 2, feature_reduction(m=1.2)),
    ],
)
def test_awkward_results(colour, make):
    work_controls(fz.explore(make(colour)).figure)


def test_a_rerun_of_many_rows_is_thinned_and_keeps_the_threshold():
    figure = fz.explore(fz.cluster(IRIS.repeat(100, axis=0), 3, "feature_reduction")).figure
    assert "reruns use a sample of 5,000" in shown(figure)["caption"]
    shown(figure, "Threshold factor", 2)
    assert figure.run.thresholds[0] == pytest.approx(2 / np.sqrt(15_000 * 4))


def test_refusals(colour):
    for call, message in [
        (lambda: fz.widgets.pruning_player(fz.segment(colour, 2)), "does not weigh"),
        (lambda: fz.widgets.template_player(fz.segment(colour, 2)), "has no templates"),
        (lambda: fz.widgets.pruning_explorer(colour, 2, ["colour"]), "must name each button"),
        (lambda: fz.widgets.pruning_explorer(colour, 2, {"A": ["smell"]}), "groups must be"),
        (lambda: fz.widgets.pruning_explorer(colour, 2, noise=[-1]), "noise"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()


@pytest.mark.parametrize("c", [2, 3])
def test_the_templates_end_as_the_results_commonest(grey, c):
    result = fz.segment(grey, c, robust(window=5, templates=12))
    figure = fz.explore(result).figure
    assert panels(work_controls(figure)[0])[-2]["title"] == "The commonest templates"
    commonest = result.details.templates[result.details.shares.argmax()]
    assert_array_equal(figure.shapes[result.n_iter][0, 0], commonest)
