"""Read a finished run: its labels, its centres in the input's units, and whether it succeeded."""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats, Integers
from ..inputs import Data
from . import equations as eq
from .loop import State
from .method import Method
from .samples import Block, Samples

MERGED = 1e-3

FAILURES = {
    "merged": (
        "Centres merged, so there are fewer than the {c} clusters asked for. Ask for fewer, or "
        "start from other centres. If you gave the fuzzifier m, lower it or leave it out."
    ),
    "empty": "A cluster won no sample: ask for fewer than {c}, or start from other centres.",
    "max_iter": "The run had not converged after {n_iter} iterations: raise max_iter.",
}


class ConvergenceWarning(UserWarning):
    """A run used up its iterations, or found fewer clusters than it was asked for."""


def centers_merged(samples: Samples, V: Floats) -> bool:
    """Whether two centres are closer than a thousandth of the data's radius."""
    gap = eq.center_gaps(V).min()
    if gap > MERGED * samples.radius:
        return False
    # One remote outlier inflates the radius. Clusters narrower than their gap are still distinct.
    (scatter,) = samples.total(
        lambda block: (eq.squared_distances(block.X, V, block.xx).min(axis=0) @ block.w,), len(V)
    )
    return bool(gap <= 0.1 * np.sqrt(scatter / samples.w.sum()))


def sample_labels(method: Method, samples: Samples, state: State, order: Integers) -> Integers:
    """Each sample's cluster, with the clusters taken in this order."""
    per_block = [eq.labels(method.memberships(b, state)[order]) for b in samples.blocks(len(order))]
    return np.concatenate(per_block, dtype=np.int32)


def pixel_means(
    data: Data,
    samples: Samples,
    state: State,
    memberships: Callable[[Block, State], Floats],
    m: float,
) -> Floats:
    """The centre rule, applied to the input's pixels with their samples' memberships."""
    areas, inputs = data.input_means(samples.index, len(samples.X))

    def sums(block: Block) -> tuple[Floats, Floats]:
        A = eq.pulls(memberships(block, state), areas[block.rows], m)
        return eq.center_sums(A, inputs[block.rows])

    moment, mass = samples.total(sums, state.centers.size)
    return eq.centers(moment, mass, np.tile(areas @ inputs / areas.sum(), (len(mass), 1)))


def label_image(method: Method, samples: Samples, labels: Integers, c: int) -> Integers:
    """The samples' labels as the pixels', after any last pass that the method makes."""
    image = samples.expand(labels, fill=-1)
    return image if method.tidy is None else method.tidy(image, c)
