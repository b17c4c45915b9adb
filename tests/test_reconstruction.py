import numpy as np
from hypothesis import given, settings, strategies as st
from numpy.testing import assert_array_equal
from scipy.ndimage import gaussian_filter
from skimage.morphology import reconstruction

from fuzzyseg_edu.core.fast.morphology import reconstruct


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.integers(1, 24), min_size=2, max_size=3), st.integers(0, 99), st.booleans())
def test_it_equals_scikit_image(shape, seed, is_sparse):
    rng = np.random.default_rng(seed)
    ceiling = gaussian_filter(rng.normal(size=shape), seed % 2).round(1 + seed % 3)
    marker = ceiling - rng.random(shape)
    if is_sparse:
        marker = np.where(rng.random(shape) < 0.01, ceiling, ceiling.min())
    assert_array_equal(reconstruct(marker, ceiling), reconstruction(marker, ceiling))


def test_it_follows_a_winding_corridor_to_its_end():
    corridor = np.zeros((61, 40), dtype=np.float32)
    corridor[::2] = corridor[1::4, -1] = corridor[3::4, 0] = 1
    marker = np.zeros_like(corridor)
    marker[0, 0] = 1
    assert_array_equal(reconstruct(marker, corridor), corridor)
