"""N-FCM, and its clean-up of the labels. There, neighbours share an edge, and −1 has no vote."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...arrays import Integers
from ...core import State
from ...inputs import Label, Whole, label_array, whole_number
from .fcm_s import fcm_s1


@dataclass(frozen=True, kw_only=True)
class nfcm(fcm_s1):
    """N-FCM, which we reconstruct as :class:`fcm_s1`, with its paper's optional clean-up.

    The clean-up changes the labels, and not the memberships. The paper's cell experiment is c = 3
    with ``noise_class=0, min_area=20``. That darkest cluster is seldom noise, so for
    an image of two tones prefer c = 2 with ``min_area`` alone.

    Args:
        alpha: The paper's θ, whose value it does not give.
        window: The window's side.
        m: The fuzzifier, which the paper calls q.
        noise_class: A cluster whose pixels are handed to the others by their neighbours' vote.
        background: The cluster that wins tied votes; by default the darkest that is not noise.
        min_area: Connected regions of fewer pixels are absorbed by their surroundings.
    """

    noise_class: Label = None
    background: Label = None
    min_area: Whole = 0

    def label_image(self, state: State, labels: Integers) -> Integers:
        labels, c = super().label_image(state, labels), len(state.centers)
        background = int(self.noise_class == 0) if self.background is None else self.background
        if (largest := max(background, self.noise_class or 0)) >= c:
            raise ValueError(f"The clean-up names cluster {largest}, but the last is {c - 1}.")
        if self.noise_class is not None:
            labels = vote_out(labels, self.noise_class, background)
        return remove_small_areas(labels, self.min_area, background) if self.min_area else labels


def vote_out(labels: Integers, noise_class: int, background: int) -> Integers:
    """Give each noise pixel the commonest class among its neighbours, all in one pass.

    Other noise pixels do not vote. The background wins its ties, and wins if there are no votes.
    """
    labels = label_array(labels, "labels").astype(np.int32)
    if noise_class == background or min(noise_class, background) < 0:
        raise ValueError("The noise class and the background must be two different clusters.")
    is_noise = labels == noise_class
    ballots = np.stack([neighbour[is_noise] for neighbour in _neighbours(labels)])
    classes = [background, *sorted(set(np.unique(ballots).tolist()) - {-1, noise_class})]
    votes = [np.count_nonzero(ballots == one, axis=0) for one in classes]
    labels[is_noise] = np.take(classes, np.argmax(votes, axis=0))  # a tie goes to the first
    return labels


def remove_small_areas(labels: Integers, min_area: int, background: int = 0) -> Integers:
    """Give each region of under ``min_area`` pixels to the class that it borders most.

    Classes take their turns from the brightest down, and the background last.
    """
    from scipy import ndimage

    labels = label_array(labels, "labels").astype(np.int32)
    min_area, c = whole_number(min_area, "min_area", 0), int(labels.max()) + 1
    for turn in sorted(range(c), key=lambda i: (i == background, -i)):
        regions, count = ndimage.label(labels == turn)
        small = (np.bincount(regions.ravel()) < min_area)[regions] & (regions > 0)
        members = regions[small]
        borders = np.zeros((count + 1, c), dtype=np.int32)
        for neighbour in _neighbours(labels):
            across = neighbour[small]
            differs = (across >= 0) & (across != turn)
            np.add.at(borders, (members[differs], across[differs]), 1)
        labels[small] = np.where(borders.any(axis=1), borders.argmax(axis=1), turn)[members]
    return labels


def _neighbours(labels: Integers) -> Iterator[Integers]:
    """The label image as seen one step away, in each direction; −1 beyond the border."""
    padded = np.pad(labels, 1, constant_values=-1)
    for axis in range(labels.ndim):
        for shift in (slice(None, -2), slice(2, None)):
            yield padded[tuple(shift if a == axis else slice(1, -1) for a in range(labels.ndim))]
