"""FCS, which the DFLICM paper discusses: it pushes the centres apart."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from ...arrays import Floats, Rng, Rows
from ...core import Method, Samples, State, States, distinct_samples
from ...inputs import AUTO, Data, Fuzzifier, NonNegative, at_most
from ..foundations.fcm import fcm


def separation_cost(D: Floats, V: Floats, mean: Floats, eta: float) -> Floats:
    """FCS's d_ik² − η ‖v_i − x̄‖², for D of shape (c, n) and the data's mean x̄."""
    return D - eta * ((V - mean) ** 2).sum(axis=1, keepdims=True)


def pushed_centers(means: Floats, mean: Floats, eta: float) -> Floats:
    """FCS's v_i = (FCM's weighted mean − η x̄) / (1 − η), of shape (c, p)."""
    return (means - eta * mean) / (1 - eta)


@dataclass(frozen=True)
class fcs(Method):
    """Fuzzy compactness and separation: centres are rewarded for lying far from the data's mean.

    It stands in for RBI-FCM, whose equations we could not obtain, and is not that method. It uses
    no neighbours, so it takes tables too.

    Args:
        eta: The reward's weight, from 0 (FCM) to below 1. One value serves all clusters.
        m: The fuzzifier.
    """

    eta: Annotated[NonNegative, at_most(1, strict=True)] = 0.1
    m: Fuzzifier = AUTO

    start, objective_at, details = fcm.converged_start, fcm.objective_at, fcm.details
    # It is not accelerated: its negative costs give J many minima side by side.
    transfers = True
    footprint = fcm.footprint

    def costs(self, samples: Samples, V: Floats, k: Rows) -> Floats:
        return separation_cost(samples.distances(V, k), V, samples.mean, self.eta)

    def iterate(self, samples: Samples, V: Floats, rng: Rng | None = None) -> States:
        """FCM's iteration with these costs, whose next centres are then pushed outwards."""
        for state in fcm.iterate(self, samples, V):
            means, mass = np.asarray(state.next_centers), state.details
            np.copyto(means, pushed_centers(means, samples.mean, self.eta), where=mass > 0)
            yield state

    def transfer(self, state: State, data: Data) -> State:
        samples = distinct_samples(data)
        samples.mean = state.samples.mean  # x̄ stays that of the fitted data
        return next(self.iterate(samples, state.centers))
