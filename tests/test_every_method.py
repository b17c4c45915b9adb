"""What every method promises, on seeded random scenes."""

import pickle
from dataclasses import FrozenInstanceError, replace

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import fuzzyseg_edu as fz

pytestmark = [
    pytest.mark.parametrize("name", fz.METHODS),
    pytest.mark.filterwarnings("ignore::fuzzyseg_edu.ConvergenceWarning"),
]
few = settings(max_examples=5)
cases = given(st.integers(0, 999), st.integers(2, 3), st.sampled_from([1, 2, 3, 5]))


def scene(seed, bands):
    """An 8-bit image with that many bands, and a mask with a hole and stray gaps."""
    rng = np.random.default_rng(seed)
    tones = [
        fz.datasets.shapes(40, rng.permutation([40, 120, 210]), noise=6, rng=rng)
        for _ in range(bands)
    ]
    mask = rng.random((40, 40)) < 0.95
    mask[rng.integers(30) :][:6, :9] = False
    return np.dstack([one.image for one in tones]), mask


def run(image, c, name, **keywords):
    return fz.segment(image, c, name, channel_axis=-1, max_iter=6, **keywords)


@few
@cases
def test_memberships_are_shares_and_inputs_are_untouched(name, seed, c, bands):
    image, mask = scene(seed, bands)
    arrays = {
        "image": image * 1.0,
        "mask": mask,
        "sample_weight": 1.0 + mask,
        "init": image[9, ::14][:c] * 1.0,
    }
    for array in arrays.values():
        array.flags.writeable = False
    result = run(c=c, name=name, **arrays)
    assert result.memberships.min() >= 0
    if result.method.sums_to_one:
        assert_allclose(result.memberships.sum(axis=0), mask)
    assert_array_equal(result.labels >= 0, mask)
    assert np.isfinite([result.objective, *result.centers.ravel()]).all()


@few
@cases
def test_type_and_range_change_nothing(name, seed, c, bands):
    image, mask = scene(seed, bands)
    expected = run(image, c, name, mask=mask)
    for other, unit in ((image.astype(np.uint16) * 16, 16), ((image / 255).astype("f4"), 1 / 255)):
        result = run(other, c, name, mask=mask)
        assert_array_equal(result.labels, expected.labels)
        assert_allclose(result.centers, unit * expected.centers, rtol=1e-3)


@few
@cases
def test_pixels_outside_the_mask_have_no_influence(name, seed, c, bands):
    image, mask = scene(seed, bands)
    first, second = (
        run(
            np.where(mask[..., None], image, fill),
            c,
            name,
            mask=mask,
            init=[None, "peaks"][seed % 2],
        )
        for fill in (np.nan, -1e30)
    )
    assert_array_equal(first.memberships, second.memberships)
    assert_array_equal(first.centers, second.centers)


def test_its_fields_are_what_it_prints_and_computes(name):
    method, (image, _) = fz.METHODS[name](), scene(0, 3)
    key = "m1" if "m1" in method.options else "m"
    changed, made = replace(method, **{key: 1.5}), fz.METHODS[name](**{key: 1.5})
    assert changed == made != method
    assert f"{key}=1.5" in repr(changed)
    assert_array_equal(run(image, 2, changed).memberships, run(image, 2, made).memberships)
    with pytest.raises(ValueError, match="fuzzifier"):
        replace(method, **{key: 0.5})
    with pytest.raises(FrozenInstanceError):
        setattr(method, key, 5)


def test_a_stored_result_replays_its_history(name):
    result = pickle.loads(pickle.dumps(run(scene(1, 1)[0], 3, name)))
    assert_array_equal(
        [one.centers[result.order] for one in result.replay()], result.history.centers
    )
