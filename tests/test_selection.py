"""The WSJ index, and choosing the number of clusters."""

import pickle

import numpy as np
import pandas as pd
import PIL.Image
import pytest
from figures import played, work_controls
from hypothesis import given, strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import fuzzyseg_edu as fz
from fuzzyseg_edu import metrics
from fuzzyseg_edu.cli import main
from fuzzyseg_edu.core import equations as eq

NOISE = np.random.default_rng(0).normal(size=(200, 40))
FIVE = fz.datasets.five_regions(48, noise=3).image


def terms(X, V):
    return metrics.scattering(
        X, eq.memberships(eq.squared_distances(X, V), 2), V
    ), metrics.crowding(V)


def test_wsj_by_hand():
    scat, sep = terms(np.array([[0.0], [1], [4], [5]]), np.array([[0.5], [4.5]]))
    assert (scat, sep) == pytest.approx((0.057877, 0.125), abs=1e-6)
    assert metrics.crowding(np.array([[0.0], [1], [3]])) == pytest.approx(
        9 * (1 / 10 + 1 / 5 + 1 / 13)
    )
    assert metrics.crowding(np.zeros((2, 1))) == np.inf
    assert metrics.wsj([0.5, 0.25], [2, np.inf]).tolist() == [0.5, 1.25]


@given(st.integers(0, 999), st.sampled_from([1e-90, 3, 1e90]))
def test_wsj_ignores_origin_unit_and_numbering(seed, unit):
    rng = np.random.default_rng(seed)
    X, sweep = rng.random((12, 2)), [rng.random((c, 2)) for c in (2, 3, 4)]
    before = metrics.wsj(*np.transpose([terms(X, V) for V in sweep]))
    moved = [terms(unit * (X + 5), unit * (rng.permutation(V) + 5)) for V in sweep]
    assert_allclose(metrics.wsj(*np.transpose(moved)), before, rtol=1e-7)
    assert before[-1] >= 1


def test_every_index_finds_five_distinct_tones():
    choice = fz.choose_n_clusters(FIVE)
    assert set(choice.choices.values()) == {choice.n_clusters} == {5}
    assert choice.counts == tuple(range(2, 9))
    alone = fz.segment(FIVE, 5)
    assert_array_equal(choice.result.memberships, alone.memberships)
    for name, value in metrics.validity_indices(alone).items():
        assert choice.curves[name][3] == value
    assert pickle.loads(pickle.dumps(choice)).n_clusters == 5
    assert "c = 5 is chosen by" in played(fz.explore(choice).figure)[3]["caption"]


def test_the_papers_procedure():
    assert fz.choose_n_clusters(FIVE, range(2, 16), "sapsofcm", "WSJ").n_clusters == 5


@pytest.mark.parametrize("name", fz.METHODS)
def test_any_method_can_choose(name):
    scene = fz.datasets.shapes(64, noise=4)
    mask = np.ones((64, 64), dtype=bool)
    mask[:3] = False
    choice = fz.choose_n_clusters(scene.image, (2, 3, 4), name, mask=mask)
    expected = fz.segment(scene.image, choice.n_clusters, name, mask=mask)
    assert_array_equal(choice.result.labels, expected.labels)
    assert choice.n_clusters == 3 or name in ("isa_amfr", "enfcm", "fgfcm")


def test_a_clean_image_has_as_many_clusters_as_values():
    choice = fz.choose_n_clusters(fz.datasets.five_regions(32).image, range(2, 16))
    assert choice.counts == (2, 3, 4, 5)
    assert set(choice.choices.values()) == {5}


def test_tables_and_generators():
    X = np.random.default_rng(0).normal(size=(90, 2)) + 9 * np.eye(3, 2)[np.arange(90) % 3]
    choice = fz.choose_n_clusters(X, table=True, init="random", rng=np.random.default_rng(1))
    assert (choice.n_clusters, choice.result.labels.shape) == (3, (90,))
    assert len(work_controls(fz.explore(choice).figure)) == 7
    assert fz.choose_n_clusters(pd.DataFrame(X)).result.labels.shape == (90,)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"image": np.ones((5, 5))}, "same value"),
        ({"counts": 5}, "list the numbers"),
        ({"counts": []}, "empty"),
        ({"counts": [1, 2]}, "at least 2"),
        ({"index": "silhouette"}, "one of partition"),
        ({"init": [1, 2]}, "name a start"),
        ({"image": NOISE, "table": True, "method": fz.methods.fcm(2)}, "merged"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(ValueError, match=message):
        fz.choose_n_clusters(**{"image": FIVE} | arguments)


def test_the_command_line_chooses(tmp_path, capsys):
    PIL.Image.fromarray(FIVE).save(tmp_path / "five.png")
    assert main(["segment", str(tmp_path / "five.png"), "-c", "auto", "-o", str(tmp_path)]) == 0
    assert "chose c = 5" in capsys.readouterr().out
    assert fz.read_labels(tmp_path / "five_labels.png").max() == 4
