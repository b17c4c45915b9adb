"""Fuzzy c-means as a scikit-learn estimator."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn import exceptions
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted, check_random_state, validate_data

from .arrays import Floats, Integers
from .core import Samples, blocks, equations as eq
from .fitting import Job
from .inputs import table_data, whole_number
from .methods import fcm
from .result import ConvergenceWarning


class EstimatorWarning(ConvergenceWarning, exceptions.ConvergenceWarning):
    """A convergence warning that either library's filter catches."""


class FuzzyCMeans(ClusterMixin, BaseEstimator):
    """Fuzzy c-means for pipelines and model selection.

    The arguments are those of :func:`segment` and :class:`methods.fcm <fuzzyseg_edu.methods.fcm>`;
    ``random_state`` is ``rng``, except that None draws from NumPy's global generator, as it does
    throughout scikit-learn.

    Attributes:
        cluster_centers_: (c, p) centres, ordered by the mean of their features.
        labels_: (n,) labels of the training samples.
        m_: The fuzzifier that was used.
        objective_: The final J.
        n_iter_: How many iterations ran.
        converged_: False if the iterations ran out, centres merged or a cluster is empty.
    """

    def __init__(
        self,
        n_clusters: int = 3,
        *,
        m: float | None = None,
        init: str | ArrayLike | None = None,
        max_iter: int = 1000,
        tol: float = 1e-5,
        random_state: Any = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.m = m
        self.init = init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None, sample_weight: ArrayLike | None = None) -> Self:
        """Find the centres of an (n, p) table."""
        rows = validate_data(self, X, ensure_all_finite=False)  # table_data says where a NaN is
        mask = ~np.ma.getmaskarray(np.ma.asarray(X)).any(axis=1) if np.ma.is_masked(X) else None
        data, seed = table_data(rows, mask, sample_weight), self.random_state
        if isinstance(seed, np.random.RandomState | None):
            seed = check_random_state(seed).randint(2**31 - 1)
        c = whole_number(self.n_clusters, "n_clusters", 1)
        method = fcm() if self.m is None else fcm(self.m)
        job = Job(data, c, method, self.init, self.max_iter, self.tol, seed)
        result = job.fit(c, method, progress=False, warning=EstimatorWarning)
        self.cluster_centers_ = result.centers
        self.labels_ = result.labels
        self.objective_ = result.objective
        self.n_iter_ = result.n_iter
        self.converged_ = result.converged
        self.m_ = result.method.m
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Memberships in the fitted clusters, as (n, c) in scikit-learn's manner."""
        return np.hstack(list(self._memberships(X))).T

    def predict(self, X: ArrayLike) -> Integers:
        """The cluster of largest membership for each row."""
        return np.concatenate([eq.labels(U) for U in self._memberships(X)], dtype=np.int32)

    def score(self, X: ArrayLike, y: None = None, sample_weight: ArrayLike | None = None) -> float:
        """Minus the objective of X at the fitted centres, so that higher is better."""
        samples = self._samples(X, sample_weight)
        return -float(next(fcm(self.m_).iterate(samples, self.cluster_centers_)).objective)

    def _memberships(self, X: ArrayLike) -> Iterator[Floats]:
        samples = self._samples(X)
        for k in blocks(samples.X, len(self.cluster_centers_)):
            yield eq.memberships(samples.distances(self.cluster_centers_, k), self.m_)

    def _samples(self, X: ArrayLike, sample_weight: ArrayLike | None = None) -> Samples:
        check_is_fitted(self)
        if np.ma.is_masked(X):
            raise ValueError("Masked rows have no memberships: leave them out before predicting.")
        rows = validate_data(self, X, reset=False, dtype=np.float64, order="F")
        weights = table_data(rows, sample_weight=sample_weight).valid_weights()
        return Samples(rows, weights, np.arange(len(rows)))
